% Pig to 10: roll to add to the pot, or hold to bank it. A 1 loses the pot and the turn.
% The state is pig(Phase, Player, Banked, OthersBanked, Pot).
players([ann, bob]).
initial(pig(choosing, ann, 0, 0, 0)).
to_move(pig(_, Player, _, _, _), Player).

goal(10).

ending(pig(_, Player, Banked, _, Pot), win(Player)) :- goal(Goal), Banked + Pot >= Goal.

move(pig(choosing, Player, Mine, Theirs, Pot), roll, pig(rolling, Player, Mine, Theirs, Pot)).
move(pig(choosing, Player, Mine0, Theirs, Pot), hold, pig(choosing, Other, Theirs, Mine, 0)) :-
    Pot > 0,
    Mine is Mine0 + Pot,
    opponent(Player, Other).

chance(pig(rolling, Player, Mine, Theirs, _), die(1), 1/6, pig(choosing, Other, Theirs, Mine, 0)) :-
    opponent(Player, Other).
chance(pig(rolling, Player, Mine, Theirs, Pot0), die(Face), 1/6, pig(choosing, Player, Mine, Theirs, Pot)) :-
    between(2, 6, Face),
    Pot is Pot0 + Face.

opponent(ann, bob).
opponent(bob, ann).
