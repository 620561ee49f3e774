% A state is Player-Marked: who is to move, and the sorted list of the cells that hold an X.
players([first, second]).
initial(first-[]).
to_move(Player-_, Player).

% move(+State, -Move, -Next): one answer for each legal move.
move(_State, mark(_Cell), _Next) :- fail.

% ending(+State, -Ending): win(Player) when the game is over. It fails while play goes on.
ending(_State, win(_Player)) :- fail.
