% Empty cells are unbound, and a full board is called a draw even if it has a line.
player(x).
player(o).
initial_state([_, _, _, _, _, _, _, _, _], x).

legal_move(Board, Player, Cell, Board) :- nth1(Cell, Board, Mark), var(Mark), Mark = Player.

game_over(Board, _, neither) :- ground(Board).
game_over(Board, _, Player) :-
    player(Player),
    member(Cells, [[1, 2, 3], [4, 5, 6], [7, 8, 9], [1, 4, 7], [2, 5, 8], [3, 6, 9], [1, 5, 9], [3, 5, 7]]),
    forall(member(Cell, Cells), ( nth1(Cell, Board, Mark), Mark == Player )).
