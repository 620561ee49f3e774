:- module(bridge_sums,
          [ is_impartial/1,             % -Truth
            declared_answers/3,         % +Texts, +Length, -Answers
            bag_answers/3               % +Texts, +Length, -Answers
          ]).
:- set_module(base(system)).
:- set_prolog_flag(optimise, true).
:- use_module(library(apply), [convlist/3, include/3, maplist/3]).
:- use_module(library(lists), [append/3, member/2, select/3]).
:- use_module('../games/contract', [player/2]).
:- use_module('../games/faults', [refuse/1]).
:- use_module('../games/positions', [ask_rules/2, node/2, position/2]).
:- use_module('../games/sums', [impartial/0, bound_move/3, declared_parts/2, nim_sum/4]).
:- use_module('../games/tables', [nodes_entered/1, table_named/2]).
:- use_module(wire, [text_position/2]).

/** <module> Nim-values and best play in a sum of games, for Python

An answer is [Nim, Peak, Line, Nodes]. Length is `whole` for the line
of best play, `first` for its first move, or `none`.
*/

%!  is_impartial(-Truth) is det.

is_impartial(Truth) :-
    ( impartial -> Truth = true ; Truth = false ).

%!  declared_answers(+Texts, +Length, -Answers) is det.
%
%   For rules that define parts/2.

declared_answers(Texts, Length, Answers) :-
    maplist(counted(declared_answer(Length)), Texts, Answers).

%!  bag_answers(+Texts, +Length, -Answers) is det.
%
%   For a program written from a .game file whose state is one bag,
%   each element being a part.

bag_answers(Texts, Length, Answers) :-
    maplist(counted(bag_answer(Length)), Texts, Answers).

counted(Answer, Text, [Nim, Peak, Line, Nodes]) :-
    text_position(Text, Position),
    nodes_entered(Before),
    call(Answer, Position, Nim, Peak, Line),
    nodes_entered(After),
    Nodes is 1 + After - Before.

declared_answer(Length, at(_, State, _), Nim, Peak, Line) :-
    declared_value(State, Nim, Peak),
    setup_call_cleanup(trie_new(Seen), declared_line(Length, State, Nim, Seen, Line), trie_destroy(Seen)).

declared_value(State, Nim, Peak) :-
    ask_rules(at(0, State, []), findall(Found, declared_parts(State, Found), [Parts])),
    nim_sum(declared_parts, Parts, Nim, Peak).

% A move may have another name in its part, so this line is played in the whole game. That has many
% moves, so they are tried one at a time, and never listed.
declared_line(none, _, _, _, []) :- !.
declared_line(Length, State, Nim, Seen, Line) :-
    findall(step(Move, Next, NextNim), once(best_step(State, Nim, Move, Next, NextNim)), Steps),
    variant_sha1(State, Key),
    (   Steps == [], Nim =:= 0
    ->  Line = []
    ;   Steps = [step(Move, Next, NextNim)],
        Nim + NextNim > 0,
        trie_insert(Seen, Key)
    ->  name_in_play(State, Move, Next, Name),
        Line = [move(Name)|Rest],
        shorter(Length, Left),
        declared_line(Left, Next, NextNim, Seen, Rest)
    ;   refuse(false_parts)
    ).

% A winning move, or in a lost position any move.
best_step(State, Nim, Move, Next, NextNim) :-
    step(State, Move, Next),
    declared_value(Next, NextNim, _),
    ( Nim =:= 0 -> true ; NextNim =:= 0 ).

step(State, Move, Next) :-
    ask_rules(at(0, State, []), bound_move(State, Move, Next)).

% Only the first result under a name keeps it, and the others become nth(N, Move).
name_in_play(State, Move, Next, Name) :-
    (   Move \= nth(_, _),
        findall(Result, once(( step(State, Named, Result), Named == Move )), [First]),
        First =@= Next
    ->  Name = Move
    ;   node(at(0, State, []), turn(_, Moves)),
        member(Name-at(_, Result, _), Moves),
        Result =@= Next
    ->  true
    ;   refuse(false_parts)
    ).

shorter(whole, whole).
shorter(first, none).

bag_answer(Length, at(_, State, _), Nim, Peak, Line) :-
    bag_parts(State, Parts),
    nim_sum(bag_parts, Parts, Nim, Peak),
    bag_line(Length, Parts, Nim, Line).

bag_parts(state(_, Bag), Parts) :-
    player(0, First),
    !,
    singletons(Bag, First, Parts).

singletons([], _, []).
singletons([Element|Bag], First, [state(First, [Element])|Parts]) :-
    singletons(Bag, First, Parts).

% A move has the same name in its part, so this line never lists the moves of the whole game.
bag_line(Length, Parts, Nim, [move(Move)|Line]) :-
    Length \== none,
    select(Part, Parts, Others),
    changes(Part, Changes),
    ( Nim =:= 0 -> Changes = [Change-(Move-Made)|_] ; Change = Nim, memberchk(Change-(Move-Made), Changes) ),
    !,
    shorter(Length, Left),
    (   Left == none
    ->  Line = []
    ;   include(can_move, Made, Live),
        append(Live, Others, Unsorted),
        msort(Unsorted, Next),
        NextNim is Nim xor Change,
        bag_line(Left, Next, NextNim, Line)
    ).
bag_line(_, _, _, []).

can_move(Part) :-
    changes(Part, [_|_]).

% For each way in which a move can change the nim-value, the first such move and the parts that it makes.
changes(Part, Changes) :-
    table_named(nim_changes, Table),
    (   trie_lookup(Table, Part, Known)
    ->  true
    ;   position(Part, Position),
        ( node(Position, turn(_, Moves)) -> true ; Moves = [] ),
        nim_sum(bag_parts, [Part], Nim, _),
        setup_call_cleanup(trie_new(Seen), convlist(new_change(Nim, Seen), Moves, Known), trie_destroy(Seen)),
        trie_insert(Table, Part, Known)
    ),
    Changes = Known.

new_change(Before, Seen, Move-at(_, State, _), Change-(Move-Parts)) :-
    bag_parts(State, Parts),
    nim_sum(bag_parts, Parts, After, _),
    Change is Before xor After,
    trie_insert(Seen, Change).

games_faults:words(false_parts, parts, "the moves of a position do not fit the nim-values of its parts", [], "").
