% Nim: take any number from one heap. Whoever cannot move loses.
initial([3, 4, 5]).

move(Heaps0, take(Heap, Count), Heaps) :-
    select(Heap, Heaps0, Others),
    between(1, Heap, Count),
    Left is Heap - Count,
    msort([Left|Others], Heaps).
