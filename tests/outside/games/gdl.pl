role(x).
role(o).
index(1). index(2). index(3).
init(control(x)).

free(R, C) :- index(R), index(C), \+ true(cell(R, C, _)).
legal(Player, mark(R, C)) :- true(control(Player)), free(R, C).
legal(Player, noop) :- distinct(Player, Other), role(Player), true(control(Other)).

next(cell(R, C, Player)) :- does(Player, mark(R, C)).
next(cell(R, C, Player)) :- true(cell(R, C, Player)).
next(control(Player)) :- does(Player, noop).

:- table line/1.
line(P) :- true(cell(R, 1, P)), true(cell(R, 2, P)), true(cell(R, 3, P)).
line(P) :- true(cell(1, C, P)), true(cell(2, C, P)), true(cell(3, C, P)).
line(P) :- true(cell(2, 2, P)), or(( true(cell(1, 1, P)), true(cell(3, 3, P)) ), ( true(cell(1, 3, P)), true(cell(3, 1, P)) )).

terminal :- line(_).
terminal :- not(free(_, _)).
goal(Player, 100) :- line(Player).
goal(Player, 0) :- line(Other), distinct(Player, Other).
goal(_, 50) :- \+ line(_).
