% Nim: take any number of counters from one heap. Whoever cannot move loses.
initial([3, 5, 7]).

move(Heaps, take(Heap, Count), Next) :-
    nth1(Heap, Heaps, Size, Others),
    between(1, Size, Count),
    Left is Size - Count,
    nth1(Heap, Next, Left, Others).
