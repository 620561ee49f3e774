:- module(compiled_retrograde,
          [ solved_positions/3          % +States, +Most, -Rows
          ]).
:- set_module(base(system)).
:- set_prolog_flag(optimise, true).
:- autoload(library(apply), [foldl/4, maplist/2]).
:- autoload(library(lists), [member/2, reverse/2]).
:- autoload(library(pairs), [group_pairs_by_key/2]).
:- use_module('../games/tables', [count_nodes/1]).

/** <module> Retrograde analysis of a game in its plain integer form, with its cycles

```
?- [prolog/compiled/search, prolog/compiled/retrograde].
?- use_program("top(1). canonical(S, S). ending(S, E) :- ( S >= 2 -> E = 1 ; E = none ). \c
                expand(S, _, -3, [0-Wait, 0-Lose]) :- Wait is S xor 1, Lose is Wait + 2."),
   solved_positions([0], inf, Rows).
Rows = [[0, 0, 0], [1, 0, 0]].          % whoever stops loses, so both wait for ever
```

The form is that of search.pl, but its expand/4 lists every move, and
settles only a position that has none. It also has ending(+State, -End):
the value for the player to move, `none`, or trouble(Code).

Each position is node(Key, Moves, Parents, Waiting, Value, Distance), and
they refer to each other by number, negated where the turn passes. For each amount that an end pays, the
greatest first, the positions from which its winner can force it are found
breadth first. Those that are left are draws.
*/

:- multifile form:canonical/2, form:ending/2, form:expand/4.

%!  solved_positions(+States, +Most, -Rows) is semidet.
%
%   Rows has [Key, Value, Distance] for each position that States reach in
%   which no ending holds. Trouble is thrown as stopped(Code, Path), where
%   Path has the keys from one of States on. It fails if there are more
%   than Most positions, which may be `inf`.

solved_positions(States, Most, Rows) :-
    setup_call_cleanup(trie_new(Numbers), listed(States, Most, Numbers, List, Ends), trie_destroy(Numbers)),
    Nodes =.. [nodes|List],
    foldl(link(Nodes), List, 1, _),
    keysort(Ends, Sorted),
    group_pairs_by_key(Sorted, Levels),
    maplist(settle_level(Nodes), Levels),
    foldl(row, List, Rows, []).

row(node(Key, Moves, _, _, Value, Distance), Rows, Rest) :-
    (   Moves == ended
    ->  Rows = Rest
    ;   var(Value)
    ->  Rows = [[Key, 0, 0]|Rest]
    ;   Rows = [[Key, Value, Distance]|Rest]
    ).

% The queue holds the path to each position, backwards.
listed(States, Most, Numbers, Nodes, Ends) :-
    findall(0-State, member(State, States), Starts),
    numbered(Starts, [], Numbers, _, 0, Count, Queue, Tail),
    visit(Queue, Tail, 1, Count, Most, Numbers, Nodes, Ends).

visit(Queue, Tail, _, _, _, _, [], []) :-
    Queue == Tail,
    !.
visit([Path|Queue], Tail0, Number, Count0, Most, Numbers, [Node|Nodes], Ends0) :-
    ( Most == inf -> true ; Count0 =< Most ),
    count_nodes(1),
    Path = [Key|_],
    form:ending(Key, End),
    (   End == none
    ->  form:expand(Key, 1, Settled, Offers),
        untroubled(Offers, Path),
        numbered(Offers, Path, Numbers, Moves, Count0, Count, Tail0, Tail)
    ;   untroubled(End, Path),
        Offers = [], Moves = ended, Settled = End, Count = Count0, Tail = Tail0
    ),
    length(Offers, Waiting),
    Node = node(Key, Moves, [], Waiting, _, _),
    (   Offers == [],
        Settled =\= 0
    ->  Level is -abs(Settled),
        Ends0 = [Level-(Number-Settled)|Ends]
    ;   Ends0 = Ends
    ),
    Next is Number + 1,
    visit(Queue, Tail, Next, Count, Most, Numbers, Nodes, Ends).

untroubled(Found, Backwards) :-
    (   Found = trouble(Code)
    ->  reverse(Backwards, Path),
        throw(stopped(Code, Path))
    ;   true
    ).

numbered([], _, _, [], Count, Count, Tail, Tail).
numbered([_-State|Offers], Path, Numbers, [Move|Moves], Count0, Count, Tail0, Tail) :-
    form:canonical(State, Key),
    (   trie_lookup(Numbers, Key, Number)
    ->  Count1 = Count0, Tail1 = Tail0
    ;   Number is Count0 + 1,
        trie_insert(Numbers, Key, Number),
        Count1 = Number, Tail0 = [[Key|Path]|Tail1]
    ),
    % The key may exchange the players, so it is the state that tells whether the turn passes.
    (   Path = [From|_],
        (From xor State) /\ 1 =:= 1
    ->  Move is -Number
    ;   Move = Number
    ),
    numbered(Offers, Path, Numbers, Moves, Count1, Count, Tail1, Tail).

link(Nodes, node(_, Moves, _, _, _, _), Number, Next) :-
    Next is Number + 1,
    (   Moves == ended
    ->  true
    ;   maplist(add_parent(Nodes, Number), Moves)
    ).

add_parent(Nodes, Number, Move) :-
    Child is abs(Move),
    Parent is Number * sign(Move),
    arg(Child, Nodes, Node),
    arg(3, Node, Parents),
    setarg(3, Node, [Parent|Parents]).

settle_level(Nodes, _-Ends) :-
    foldl(settle_end(Nodes), Ends, Queue, Tail),
    spread(Queue, Tail, Nodes).

settle_end(Nodes, Number-Value, [Number|Tail], Tail) :-
    arg(Number, Nodes, node(_, _, _, _, Value, 0)).

spread(Queue, Tail, _) :-
    Queue == Tail,
    !.
spread([Number|Queue], Tail0, Nodes) :-
    arg(Number, Nodes, node(_, _, Parents, _, Value, Distance)),
    Further is Distance + 1,
    foldl(attract(Nodes, Value, Further), Parents, Tail0, Tail),
    spread(Queue, Tail, Nodes).

% One move that gains settles a position, and moves that lose do so when no other is left.
attract(Nodes, Worth, Further, Move, Tail0, Tail) :-
    Parent is abs(Move),
    arg(Parent, Nodes, Node),
    Node = node(_, _, _, Waiting, Value, Distance),
    Gain is Worth * sign(Move),
    (   nonvar(Value)
    ->  Tail = Tail0
    ;   ( Gain > 0 ; Waiting =:= 1 )
    ->  Value = Gain, Distance = Further, Tail0 = [Parent|Tail]
    ;   Fewer is Waiting - 1,
        setarg(4, Node, Fewer),
        Tail = Tail0
    ).
