% Notakto: both players mark X, and whoever completes a line loses.
initial([e,e,e, e,e,e, e,e,e]).

move(Board, mark(Cell), Next) :-
    \+ has_line(Board),
    nth1(Cell, Board, e, Rest),
    nth1(Cell, Next, x, Rest).

stuck(wins).

has_line([A,B,C, D,E,F, G,H,I]) :-
    memberchk([x,x,x], [[A,B,C], [D,E,F], [G,H,I], [A,D,G], [B,E,H], [C,F,I], [A,E,I], [C,E,G]]).
