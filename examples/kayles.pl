% Kayles: knock down one pin, or two that stand side by side. parts/2 makes long rows quick to solve.
initial([12]).

move(Rows0, bowl(Row, Pins, Left), Rows) :-
    select(Row, Rows0, Rest),
    between(1, 2, Pins),
    Most is (Row - Pins) div 2, between(0, Most, Left),
    Right is Row - Pins - Left,
    exclude(==(0), [Left, Right|Rest], Standing),
    msort(Standing, Rows).

% Each row is a game of its own.
parts(Rows, Parts) :- findall([Row], member(Row, Rows), Parts).
