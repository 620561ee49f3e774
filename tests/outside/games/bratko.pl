% A module that exports only its own search, which is wrong.
:- module(noughts, [minimax/3]).
:- [lines].

moves(Board/Player, Successors) :-
    \+ line(Board, _),
    other(Player, Other),
    bagof(Next/Other, Cell^put(Player, Cell, Board, Next), Successors).

staticval(Board/_, 1) :- line(Board, x).
staticval(Board/_, -1) :- line(Board, o).
staticval(_, 0).

min_to_move(_/o).

minimax(Position, Position, 7).
