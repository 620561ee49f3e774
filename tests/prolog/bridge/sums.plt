:- use_module('../../../prolog/bridge/game', [describe/4, load/3]).

% Nim twice: with declared parts, and as a program written from a .game file has it.
:- load("/game.pl", "
    move(state(_, Heaps0), Move, state(first, Heaps)) :- !, move(Heaps0, Move, Heaps).
    move(Heaps0, lower(From, To), Heaps) :- select(From, Heaps0, Rest), between(1, From, Taken), To is From - Taken,
                                            exclude(==(0), [To|Rest], Left), msort(Left, Heaps).
    parts(Heaps, Parts) :- findall([Heap], member(Heap, Heaps), Parts).", _),
   describe(null, null, false, _).

:- begin_tests(sums).
:- use_module('../../../prolog/bridge/sums').

test(nim_is_impartial, Truth == true) :- is_impartial(Truth).

% 3 xor 4 xor 5 is 2, and the only winning move lowers 3 to 1.
test(declared, Nim-Line == 2-[move(lower(3, 1))]) :- declared_answers(["0-[3,4,5]"], first, [[Nim, _, Line, _]]).
test(a_bag, Nim-Line == 2-[move(lower(3, 1))]) :- bag_answers(["0-state(first,[3,4,5])"], first, [[Nim, _, Line, _]]).

test(the_winner_moves_last, all(Parity == [1, 0])) :-
    member(Text, ["0-[3,4,5]", "0-[1,4,5]"]), declared_answers([Text], whole, [[_, _, Line, _]]),
    length(Line, Length), Parity is Length mod 2.
test(in_a_bag_too, all(Parity == [1, 0])) :-
    member(Text, ["0-state(first,[3,4,5])", "0-state(first,[1,4,5])"]), bag_answers([Text], whole, [[_, _, Line, _]]),
    length(Line, Length), Parity is Length mod 2.

:- end_tests(sums).
