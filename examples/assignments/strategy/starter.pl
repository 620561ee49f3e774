% choose(+Heaps, -Move): this plays the first legal move. Make it play a winning one.
choose(Heaps, Move) :- move(Heaps, Move, _).
