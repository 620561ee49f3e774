:- use_module(library(plunit)).
:- use_module('../../../prolog/games').
:- use_module('../with_rules').

:- begin_tests(limits).

tictactoe(Options, Move-Value) :-
    example(tictactoe), user:initial(State), alphabeta(State, Move, Value, Options).

gamble(Options, Value) :-
    rules("move(s, stay, a). move(s, toss, t). chance(t, tails, 1/2, b). chance(t, heads, 1/2, c).
           ending(a, payoffs([3, -3])). ending(b, payoffs([0, 0])). ending(c, payoffs([10, -10]))."),
    alphabeta(s, _, Value, Options).

test(open_lines, Found == mark(5)-1) :- tictactoe([depth(2)], Found).
test(ordering_keeps_the_value, Found == mark(5)-1) :- tictactoe([depth(2), order(worst)], Found).
test(keep_one_is_greedy, Found == mark(5)-1) :- tictactoe([depth(2), keep(1)], Found).
test(a_threshold_leaves_the_best_move, Found == mark(5)-4) :- tictactoe([depth(1), threshold(99)], Found).
test(deepening_stops_at_the_depth, Found == mark(5)-1) :- tictactoe([think(600), depth(2)], Found).
test(deepening_finishes_one_round, Found == mark(5)-4) :- tictactoe([think(-1)], Found).
test(a_win_is_infinite, Move-Value == mark(3)-1.0Inf) :-
    example(tictactoe), alphabeta(x-[x,x,e, o,o,e, e,e,e], Move, Value, [depth(1)]).
test(symmetric_moves_are_skipped, Move == left) :-
    rules("move(s, left, l). move(s, right, r). move(r, _, _) :- throw(searched). move(l, back, e).
           canonical(r, l) :- !. canonical(State, State)."),
    alphabeta(s, Move, _, [symmetry(true)]).
test(true_bounds, Value == 5) :- gamble([bounds(0, 10)], Value).
test(false_bounds, error(not_applicable(false_bounds(10, [toss, heads])))) :- gamble([bounds(0, 5)], _).
test(depth_needs_an_estimate, error(not_applicable(needs(depth, estimate/3)))) :- gamble([depth(1)], _).
test(a_misspelt_option, error(domain_error(search_option, deep(1)))) :- gamble([deep(1)], _).
test(a_bad_depth, error(type_error(nonneg, -1))) :- tictactoe([depth(-1)], _).

:- end_tests(limits).
