% A seed in a store is safe. One in a pit is only likely to stay on its side.
estimate(state(_, Seeds), Player, Value) :-
    foldl(add(Player), Seeds, 0, Value).

add(Player, (Owner,Pit)-Count, Before, After) :-
    ( Owner == Player -> Sign = 1 ; Sign = -1 ),
    ( Pit =:= 0 -> Weight = 1 ; Weight = 0.25 ),
    After is Before + Sign * Weight * Count.
