:- include(lines).

move([Player, Board], [Other, Next]) :- \+ line(Board, _), other(Player, Other), put(Player, _, Board, Next).

utility([_, Board], Value) :- ( line(Board, x) -> Value = 1 ; line(Board, o) -> Value = -1 ; full(Board), Value = 0 ).

max_to_move([x, _]).
min_to_move([o, _]).

main :- write('Your move? '), read(_), main.
:- initialization(main, main).
