:- module(games_search,
          [ searched_value/3,           % +Position, +Seat, -Value
            searched_choice/3           % +Position, +Seat, -Key
          ]).
:- set_module(base(system)).
:- set_prolog_flag(optimise, true).
:- use_module(library(lists), [member/2, nth0/3]).
:- use_module(contract, [par/1, seats/1, win_lose_draw/0]).
:- use_module(faults, [refuse/1]).
:- use_module(ordering, [block_first/3, by_merit/3, learn_order/3]).
:- use_module(positions, [ended/2, node/2, symmetric_key/2]).
:- use_module(tables, [count_node/0, forget_table/1, note_bounds/4, table_named/2]).

/** <module> The default search: MTD, null windows over a transposition table of bounds

```
?- [prolog/games/session, prolog/games/search, examples/grundy].
?- question([7], Position), searched_value(Position, 0, Value).
Value = -1.
```

The search only ever asks "is the value at least Goal?". Each answer
tightens a bound in the table, and bisection finds the value. An entry
is bounds(Low, High, Choice), where Choice is the key of the result that
proved the mover's bound. Following these choices therefore never goes
round in a circle. Meeting a position that is still being searched
throws `games_cycle`.

A short search tries moves in the rules' order. Once the table has grown
to a certain size, the search learns an order and starts again from what
it has proved. The root keeps the rules' order, which settles ties.
*/

% The size of table at which an order is learned, and the moves of random play that it takes. Tests lower it.
:- dynamic lesson/2.
lesson(5000, 4000).

%!  searched_value(+Position, +Seat, -Value) is det.
%!  searched_choice(+Position, +Seat, -Key) is det.
%
%   What Seat can guarantee, and the symmetric_key/2 of the position to
%   move to when it is Seat's turn. Key is `any` if nothing is at stake.

searched_value(Position, Seat, Value) :-
    solved(Position, Seat, Value, _).

searched_choice(Position, Seat, Key) :-
    solved(Position, Seat, _, Key).

% While every ending met has a constant sum, the first seat's table serves both.
solved(Position, 1, Value, Choice) :-
    seats(2),
    opposed,
    solved_for(Position, 0, Theirs, Choice),
    opposed,
    !,
    constant_sum(Sum),
    Value is Sum - Theirs.
solved(Position, Seat, Value, Choice) :-
    solved_for(Position, Seat, Value, Choice).

opposed :-
    table_named(bounds(0), Table),
    \+ trie_lookup(Table, unopposed, _).

constant_sum(0)   :- win_lose_draw, !.
constant_sum(Sum) :- par(Par), Sum is 2 * Par.

solved_for(Position, Seat, Value, Choice) :-
    table_named(bounds(Seat), Table),
    (   win_lose_draw
    ->  Unknown = bounds(-1, 1, any)
    ;   Unknown = bounds(-1.0Inf, 1.0Inf, any)
    ),
    catch(learning(Table, Seat, Unknown, Position, Value, Choice),
          Error,
          ( forget_table(bounds(Seat)), throw(Error) )).

% The order is `listed`, or learned(Merits, Root, Threat), where Threat is the last win in one that was seen.
learning(Table, Seat, Unknown, Position, Value, Choice) :-
    table_named(merits, Merits),
    (   trie_gen(Merits, _)
    ->  true
    ;   catch(settle(root, search(Table, Seat, Unknown, listed), Position, 1, Value, Choice),
              games_lesson_due,
              learn(Table, Position, Merits))
    ),
    (   nonvar(Value)
    ->  true
    ;   Search = search(Table, Seat, Unknown, learned(Merits, Position, none)),
        settle(root, Search, Position, 1, Value, Choice)
    ).

learn(Table, Position, Merits) :-
    findall(Key-Old, trie_gen(Table, Key, open(Old)), Interrupted),
    forall(member(Key-Old, Interrupted), trie_update(Table, Key, Old)),
    lesson(_, Effort),
    learn_order(Position, Effort, Merits).

settle(Level, Search, Position, Step, Value, Choice) :-
    symmetric_key(Position, Key),
    known(Search, Key, bounds(Low, High, Chosen)),
    (   Level == root, Step > 1
    ->  arg(2, Search, Seat),
        note_bounds(position(Position), Seat, Low, High)
    ;   true
    ),
    (   Low == High
    ->  Value = Low,
        Choice = Chosen
    ;   next_goal(Low, High, Step, Goal),
        test(Search, Position, Goal, _, _),
        Wider is 2 * Step,
        settle(Level, Search, Position, Wider, Value, Choice)
    ).

% The goal lies above Low and at or below High, so either answer makes progress.
next_goal(Low, High, _, Goal)    :- float(Low), float(High), !, par(Goal).
next_goal(Low, High, Step, Goal) :- float(High), !, Goal is Low + Step.
next_goal(Low, High, Step, Goal) :- float(Low), !, Goal is High - Step + 1.
next_goal(Low, High, _, Goal)    :- integer(Low), integer(High), !, Goal is (Low + High + 1) div 2.
next_goal(Low, High, _, Goal)    :- Goal is (Low + High) rdiv 2.

known(search(Table, _, Unknown, _), Key, Bounds) :-
    (   trie_lookup(Table, Key, Entry)
    ->  ( Entry = open(_) -> throw(games_cycle) ; Bounds = Entry )
    ;   Bounds = Unknown
    ).

% Bound is a lower bound if it reaches Goal, and an upper bound if it falls short.
test(Search, Position, Goal, Key, Bound) :-
    count_node,
    symmetric_key(Position, Key),
    known(Search, Key, Old),
    Old = bounds(Low, High, _),
    (   rational(Low), Low >= Goal
    ->  Bound = Low
    ;   rational(High), High < Goal
    ->  Bound = High
    ;   arg(1, Search, Table),
        trie_update(Table, Key, open(Old)),
        node(Position, Node),
        tightened(Node, Position, Search, Goal, Old, New, Bound),
        trie_update(Table, Key, New)
    ).

tightened(end(Payoffs, _), _, search(Table, Seat, _, _), _, _, bounds(Value, Value, any), Value) :-
    nth0(Seat, Payoffs, Value),
    (   Payoffs = [A, B], constant_sum(Sum), A + B =:= Sum
    ->  true
    ;   trie_update(Table, unopposed, true)
    ).
tightened(turn(Mover, Listed), Position, search(_, Seat, _, Order), _, _, bounds(Value, Value, Key), Value) :-
    Order = learned(_, Root, Threat),
    ( Threat = _-Last, \+ same_term(Position, Root) -> block_first(Last, Listed, Moves) ; Moves = Listed ),
    winning_move(Moves, Mover, Name-Next, Payoffs),
    nth0(Seat, Payoffs, Value),
    ( Mover == Seat ; Value =:= -1 ),
    !,
    setarg(3, Order, Position-Name),
    symmetric_key(Next, Key).
tightened(turn(Mover, Listed), Position, Search, Goal, bounds(Low, High, Chosen), New, Bound) :-
    arg(4, Search, Order),
    ordered(Order, Search, Position, Goal, Mover, Listed, Moves),
    (   arg(2, Search, Mover)
    ->  some_reaches(Moves, Search, Goal, none, Bound, Key),
        ( Bound >= Goal -> New = bounds(Bound, High, Key) ; New = bounds(Low, Bound, Chosen) )
    ;   some_falls_short(Moves, Search, Goal, none, Bound, Key),
        ( Bound < Goal -> New = bounds(Low, Bound, Key) ; New = bounds(Bound, High, Chosen) )
    ).
tightened(chance(Outcomes), _, Search, _, _, bounds(Value, Value, any), Value) :-
    expected(Outcomes, Search, 0, Value).
tightened(simultaneous(_, _), _, _, _, _, _, _) :-
    refuse(simultaneous_moves).

ordered(listed, search(Table, _, _, _), _, _, Mover, Listed, Moves) :-
    (   lesson(Size, _), trie_property(Table, value_count(Entries)), Entries > Size
    ->  throw(games_lesson_due)
    ;   winning_move(Listed, Mover, Move, _)
    ->  Moves = [Move|Listed]
    ;   Moves = Listed
    ).
ordered(learned(Merits, Root, _), Search, Position, Goal, Mover, Listed, Moves) :-
    (   same_term(Position, Root)
    ->  Moves = Listed
    ;   member(Move, Listed),
        is_known_to_do(Move, Search, Goal, Mover)
    ->  Moves = [Move|Listed]
    ;   by_merit(Merits, Listed, Moves)
    ).

% Looking one move ahead for a win costs little, and often saves the whole search.
winning_move(Listed, Mover, Move, Payoffs) :-
    win_lose_draw,
    member(Move, Listed),
    Move = _-Next,
    ended(Next, Payoffs),
    nth0(Mover, Payoffs, 1).

% The enhanced transposition cutoff.
is_known_to_do(_-Next, search(Table, Seat, _, _), Goal, Mover) :-
    symmetric_key(Next, Key),
    trie_lookup(Table, Key, bounds(Low, High, _)),
    ( Mover == Seat -> rational(Low), Low >= Goal ; rational(High), High < Goal ).

% The move to Tried has failed, perhaps to a win in one.
after_failure(search(_, _, _, Order), Tried, Moves, Reordered) :-
    (   Order = learned(_, at(_, _, ToRoot), Position-Name),
        same_term(Position, Tried),
        \+ Tried = at(_, _, [_|ToRoot])
    ->  block_first(Name, Moves, Reordered)
    ;   Reordered = Moves
    ).

some_reaches([], _, _, Highest, Highest, any).
some_reaches([_-Next|Moves], Search, Goal, Highest0, Bound, Choice) :-
    test(Search, Next, Goal, Key, Value),
    (   Value >= Goal
    ->  Bound = Value,
        Choice = Key
    ;   ( Highest0 == none -> Highest = Value ; Highest is max(Highest0, Value) ),
        after_failure(Search, Next, Moves, Others),
        some_reaches(Others, Search, Goal, Highest, Bound, Choice)
    ).

some_falls_short([], _, _, Lowest, Lowest, any).
some_falls_short([_-Next|Moves], Search, Goal, Lowest0, Bound, Choice) :-
    test(Search, Next, Goal, Key, Value),
    (   Value < Goal
    ->  Bound = Value,
        Choice = Key
    ;   ( Lowest0 == none -> Lowest = Value ; Lowest is min(Lowest0, Value) ),
        after_failure(Search, Next, Moves, Others),
        some_falls_short(Others, Search, Goal, Lowest, Bound, Choice)
    ).

expected([], _, Sum, Sum).
expected([Probability-(_-Next)|Outcomes], Search, Sum0, Sum) :-
    (   Probability =:= 0
    ->  Sum1 = Sum0
    ;   settle(inner, Search, Next, 1, Value, _),
        Sum1 is Sum0 + Probability * Value
    ),
    expected(Outcomes, Search, Sum1, Sum).
