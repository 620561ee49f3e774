% Faulty: max starts from 0, but payoffs may be negative.
alphabeta(State, Move, Value) :- search(State, -inf, inf, Move, Value).

search(State, _, _, none, Value) :- leaf(State, Value), !.
search(State, Alpha, Beta, Move, Value) :-
    findall(M-Next, move(State, M, Next), Moves),
    (   to_move(State, max)
    ->  highest(Moves, Alpha, Beta, none-0, Move-Value)
    ;   lowest(Moves, Alpha, Beta, none-inf, Move-Value)
    ).

highest([], _, _, Best, Best).
highest([Move-Next|Moves], Alpha0, Beta, Move0-Value0, Best) :-
    search(Next, Alpha0, Beta, _, Value),
    ( Value > Value0 -> Best1 = Move-Value ; Best1 = Move0-Value0 ),
    Alpha is max(Alpha0, Value),
    ( Alpha >= Beta -> Best = Best1 ; highest(Moves, Alpha, Beta, Best1, Best) ).

lowest([], _, _, Best, Best).
lowest([Move-Next|Moves], Alpha, Beta0, Move0-Value0, Best) :-
    search(Next, Alpha, Beta0, _, Value),
    ( Value < Value0 -> Best1 = Move-Value ; Best1 = Move0-Value0 ),
    Beta is min(Beta0, Value),
    ( Alpha >= Beta -> Best = Best1 ; lowest(Moves, Alpha, Beta, Best1, Best) ).
