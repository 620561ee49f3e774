% The board of noughts and crosses, for the files beside this one. An empty cell is `e`.
other(x, o).
other(o, x).

put(Player, Cell, Board, Next) :- nth1(Cell, Board, e, Rest), nth1(Cell, Next, Player, Rest).

line(Board, Player) :-
    member(A-B-C, [1-2-3, 4-5-6, 7-8-9, 1-4-7, 2-5-8, 3-6-9, 1-5-9, 3-5-7]),
    nth1(A, Board, Player), Player \== e,
    nth1(B, Board, Player),
    nth1(C, Board, Player).

full(Board) :- \+ memberchk(e, Board).
