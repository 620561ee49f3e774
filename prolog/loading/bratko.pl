:- module(loading_bratko, []).
:- set_module(base(system)).
:- use_module(library(lists), [member/2]).
:- use_module(host, [blame/3, first/2]).
:- use_module(max_min).

/** <module> Bratko's convention

moves(Position, Successors) fails at a leaf, staticval(Position, Value) is
for MAX, and max_to_move/1 or min_to_move/1 says whose turn it is.
*/

players([max, min]).

:- if(has_start).
initial(Position) :- start(Position).
:- endif.

to_move(Position, Player) :- mover(Position, Player).

move(Position, Next) :-
    successors(Position, Successors),
    member(Next, Successors).

ending(Position, Ending) :-
    ( marked_terminal(Position) -> true ; successors(Position, []) ),
    leaf_payoffs(Position, Ending).

estimate(Position, Player, Value) :- worth(Position, Player, Value).

successors(Position, Successors) :-
    (   first(moves(Position, List), List)
    ->  ( is_list(List) -> Successors = List ; blame(moves/2, "moves/2 gives ~s, which is not a list", [List]) )
    ;   Successors = []
    ).

lists_moves(Position, moves(Position, _)).

concern(Visits, Concern) :- max_min_concern(moves/2, Visits, Concern).

confirm(Visits) :- confirm_max_min(moves/2, Visits).
