% Faulty: a diagonal is missing.
players([first, second]).
initial(first-[]).
to_move(Player-_, Player).

move(Player-Marked, mark(Cell), Other-Next) :-
    opponent(Player, Other),
    between(1, 9, Cell),
    \+ memberchk(Cell, Marked),
    sort([Cell|Marked], Next).

% The line was completed by the player before.
ending(Player-Marked, win(Player)) :- line(Line), subset(Line, Marked).

opponent(first, second).
opponent(second, first).

line(Line) :- member(Line, [[1,2,3], [4,5,6], [7,8,9], [1,4,7], [2,5,8], [3,6,9], [1,5,9]]).
