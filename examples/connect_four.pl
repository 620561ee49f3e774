% Connect Four on 5 columns of 4, written with plain lists.
% The state is Player-Columns, each column from the bottom up.
players([red, yellow]).
initial(red-[[e,e,e,e], [e,e,e,e], [e,e,e,e], [e,e,e,e], [e,e,e,e]]).

move(Player-Columns0, drop(X), Other-Columns) :-
    member(X, [3, 2, 4, 1, 5]),         % central columns first, as they are usually better
    nth1(X, Columns0, Column0, Others),
    land(Column0, Player, Column),
    nth1(X, Columns, Column, Others),
    opponent(Player, Other).

land([Cell|Above0], Player, Column) :-
    (   Cell == e
    ->  Column = [Player|Above0]
    ;   Column = [Cell|Above],
        land(Above0, Player, Above)
    ).

ending(Player-Columns, win(Other)) :- opponent(Player, Other), four(Columns, Other).
stuck(draws).

four([[P,P,P,P]|_], P).
four([[P|_], [P|_], [P|_], [P|_]|_], P).
four([[_,P|_], [_,P|_], [_,P|_], [_,P|_]|_], P).
four([[_,_,P,_], [_,_,P,_], [_,_,P,_], [_,_,P,_]|_], P).
four([[_,_,_,P], [_,_,_,P], [_,_,_,P], [_,_,_,P]|_], P).
four([[P|_], [_,P|_], [_,_,P,_], [_,_,_,P]|_], P).
four([[_,_,_,P], [_,_,P,_], [_,P|_], [P|_]|_], P).
four([_|Columns], P) :- four(Columns, P).

opponent(red, yellow).
opponent(yellow, red).
