:- module(bridge_chaining,
          [ chained_answers/3           % +Texts, +Length, -Answers
          ]).
:- set_module(base(system)).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(assoc), [empty_assoc/1, get_assoc/3, put_assoc/4]).
:- use_module('../games/contract', [player/2, seats/1, win_lose_draw/0]).
:- use_module('../games/positions', [position_key/2]).
:- use_module('../games/tables', [nodes_entered/1]).
:- use_module('../games/winning', [chained/3, chained_move/2]).
:- use_module(wire, [text_position/2]).

/** <module> The rules for winning and losing, as a method for Python
*/

%!  chained_answers(+Texts, +Length, -Answers) is det.
%
%   As exact_answers/4 in solve.pl, for a game that pays 1, 0 or -1.

chained_answers(Texts, Length, Answers) :-
    maplist(chained_answer(Length), Texts, Answers).

chained_answer(Length, Text, [Bounds, Line, Nodes, chaining]) :-
    text_position(Text, Position),
    nodes_entered(Before),
    (   seats(2), win_lose_draw
    ->  value(Position, 0, First),
        Second is -First,
        Bounds = [[First, First], [Second, Second]]
    ;   findall([Value, Value], ( player(Seat, _), value(Position, Seat, Value) ), Bounds)
    ),
    nodes_entered(After),
    Nodes is max(1, After - Before),
    empty_assoc(Seen),
    line(Position, Length, Seen, Line).

value(Position, Seat, Value) :-
    chained(Position, Seat, Outcome),
    memberchk(Outcome-Value, [win-1, draw-0, loss-(-1)]).

line(Position, Length, Seen0, Line) :-
    position_key(Position, Key),
    (   \+ get_assoc(Key, Seen0, _), chained_move(Position, Move-Next)
    ->  Line = [move(Move)|Rest],
        put_assoc(Key, Seen0, true, Seen),
        ( Length == first -> Rest = [] ; line(Next, Length, Seen, Rest) )
    ;   Line = []
    ).
