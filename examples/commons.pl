% Three boats share a pond of 8 fish for two rounds. What is left doubles after each round.
% The state is pond(Fish, Catches), with the latest catch first.
players([ann, bob, cy]).
initial(pond(8, [])).

move(pond(Fish0, Catches), fish(Catch), pond(Fish, [Catch|Catches])) :-
    Most is min(3, Fish0),
    between(0, Most, Catch),
    (   Catches = [_, _]
    ->  Fish is min(8, 2 * (Fish0 - Catch))
    ;   Fish is Fish0 - Catch
    ).

ending(pond(_, [C2, B2, A2, C1, B1, A1]), payoffs([A1 + A2, B1 + B2, C1 + C2])).
