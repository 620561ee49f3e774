% Kalah with 3 pits of 2 seeds. A last seed in your own store earns another turn.
% The state is kalah(Player, Ring): the mover's pits and store, then the other's, in sowing order.
players([south, north]).
initial(kalah(south, [2,2,2,0, 2,2,2,0])).
to_move(kalah(Player, _), Player).

move(kalah(Player, Ring0), sow(Pit), Next) :-
    between(1, 3, Pit),
    nth1(Pit, Ring0, Seeds),
    Seeds > 0,
    add(Pit, -Seeds, Ring0, Ring1),
    sow(Seeds, Pit, Ring1, Last, Ring2),
    (   Last =:= 4
    ->  Next = kalah(Player, Ring2)
    ;   capture(Last, Ring2, [A,B,C,D, E,F,G,H]),
        opponent(Player, Other),
        Next = kalah(Other, [E,F,G,H, A,B,C,D])
    ).

% Sowing skips the other player's store, which is place 8.
sow(0, Last, Ring, Last, Ring).
sow(Seeds, From, Ring0, Last, Ring) :-
    Seeds > 0,
    To is From mod 7 + 1,
    add(To, 1, Ring0, Ring1),
    Left is Seeds - 1,
    sow(Left, To, Ring1, Last, Ring).

capture(Last, Ring0, Ring) :-
    Facing is 8 - Last,
    (   Last =< 3, nth1(Last, Ring0, 1), nth1(Facing, Ring0, Taken), Taken > 0
    ->  add(Last, -1, Ring0, Ring1),
        add(Facing, -Taken, Ring1, Ring2),
        add(4, Taken + 1, Ring2, Ring)
    ;   Ring = Ring0
    ).

add(Place, Change, Ring0, Ring) :-
    nth1(Place, Ring0, Old, Rest),
    New is Old + Change,
    nth1(Place, Ring, New, Rest).

ending(kalah(Player, [A,B,C,D, E,F,G,H]), payoffs([South, -South])) :-
    ( A + B + C =:= 0 ; E + F + G =:= 0 ),
    Lead is A + B + C + D - (E + F + G + H),
    ( Player == south -> South = Lead ; South is -Lead ).

opponent(south, north).
opponent(north, south).
