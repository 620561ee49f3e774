% moves/3 gives ever shorter lists on backtracking, and the game starts on load.
:- ensure_loaded('lines.pl').

mark(1, x).
mark(2, o).
initialize([e, e, e, e, e, e, e, e, e], 1).

moves(_, Board, Moves) :- free(Board, 1, Moves).

free([], _, []).
free([e|Cells], Here, [Here|Moves]) :- Next is Here + 1, free(Cells, Next, Moves).
free([_|Cells], Here, Moves) :- Next is Here + 1, free(Cells, Next, Moves).
free(_, _, [resign]).

nextState(Player, Cell, Board, Next, Other) :- mark(Player, Mark), put(Mark, Cell, Board, Next), Other is 3 - Player.

winner(Board, Player) :- line(Board, Mark), mark(Player, Mark).
tie(Board) :- full(Board).
terminal(Board) :- winner(Board, _) ; tie(Board).

h(Board, Value) :- nth1(5, Board, Centre), memberchk(Centre-Value, [x-3, e-0, o-(-3)]).
showState(Board) :- format("~w~w~w/~w~w~w/~w~w~w~n", Board).

play :- initialize(Board, _), showState(Board), read(_), play.
:- play.
