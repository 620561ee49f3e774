% The roads story with view/3: the walker cannot see which fork the bus takes.
players([walker]).
initial(dark).

chance(dark, route(Fork), 1/2, at(home, Fork)) :- fork(Fork).

move(at(home, Bus), road_a, at(small_heap, Bus)).
move(at(home, Bus), road_b, at(junction, Bus)).
move(at(junction, Bus), take(Fork), at(Place, Bus)) :-
    fork(Fork),
    ( Fork == Bus -> Place = hospital ; Place = big_heap ).

ending(at(small_heap, _), payoffs([1])).
ending(at(big_heap, _), payoffs([2])).
ending(at(hospital, _), payoffs([-100])).

view(dark, walker, home).
view(at(Place, _), walker, Place).

fork(left).
fork(right).
