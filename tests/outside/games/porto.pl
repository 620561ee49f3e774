% Written for SICStus. The start needs a size, and move/3 takes the move first.
:- use_module(library(between)).
:- consult(lines).

initial_state(Size, game(Board, 0, x)) :- Cells is Size * Size, findall(e, between(1, Cells, _), Board).

valid_moves(game(Board, _, _), Player, Moves) :- setof(Cell, Next^put(Player, Cell, Board, Next), Moves).

move(Cell, game(Board, Count, Player), game(Next, More, Other)) :-
    put(Player, Cell, Board, Next), More is Count + 1, other(Player, Other).

game_over(game(Board, _, _), Winner) :- line(Board, Winner).
game_over(game(_, 9, _), draw).

value(game(Board, _, _), Player, Value) :- ( nth1(5, Board, Player) -> Value = 1 ; Value = 0 ).
