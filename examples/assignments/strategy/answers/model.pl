% Leave heaps whose sizes have an exclusive or of 0.
choose(Heaps, Move) :-
    move(Heaps, Move, [A, B, C]),
    A xor B xor C =:= 0.
