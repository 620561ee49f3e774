% Faulty: an even total is not enough.
choose(Heaps, Move) :- move(Heaps, Move, Next), sum_list(Next, Total), Total mod 2 =:= 0.
choose(Heaps, Move) :- move(Heaps, Move, _).
