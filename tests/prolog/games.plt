:- use_module(library(plunit)).
:- use_module('../../prolog/games').
:- use_module(with_rules).

:- begin_tests(games).

% OEIS A036685.
test(grundy_losing_heaps, all(N == [1, 2, 4, 7, 10, 20, 23, 26])) :-
    example(grundy), between(1, 27, N), lose([N]).
test(win_is_the_mirror_of_lose, all(N == [3, 5, 6, 8, 9])) :-
    example(grundy), between(1, 10, N), win([N]).
test(tictactoe_is_drawn) :-
    example(tictactoe), user:initial(State), draw(State), \+ win(State), \+ lose(State).
test(a_win_beside_a_loop, Move == 107) :-
    example(won_beside_a_loop), win(0), best_move(0, Move).
test(endless_play_is_a_draw) :-
    rules("move(a, b). move(b, a)."), draw(a).
test(an_extra_turn_is_no_change_of_sides) :-
    rules("to_move(_, first). move(a, b). move(b, c). ending(c, win(first))."), win(a).
test(chance_has_no_sure_winner, error(not_applicable(chance_has_no_winner))) :-
    example(reroll), win(rolling(2)).

test(value_in_rationals, Value == 14r3) :-
    example(reroll), value(rolling(2), roller, Value).
test(value_for_each_player, all(Player-Value == [ann-3, bob-3, cy-2])) :-
    example(commons), value(pond(8, []), Player, Value).
test(value_of_a_stranger, error(existence_error(player, third))) :-
    example(grundy), value([7], third, _).
test(value_needs_a_state, error(instantiation_error)) :-
    example(grundy), value(_, first, _).
test(bounds_enclose_the_value) :-
    rules("players([p]). chance(a, h, 1/3, won). chance(a, t, 1/6, lost). chance(a, again, 1/2, a).
           ending(won, payoffs([1])). ending(lost, payoffs([-1]))."),
    value_bounds(a, p, Low, High),
    Low =< 1r3, 1r3 =< High, High - Low < 1r100000000000.
test(a_loop_that_is_rarely_left) :-
    rules("to_move(a, first). to_move(b, second). move(a, quit, half). move(a, on, b). move(b, on, c). move(b, quit, won).
           chance(c, again, 1 - 4/1000000000, a). chance(c, h, 3/1000000000, won). chance(c, t, 1/1000000000, lost).
           ending(won, win(first)). ending(lost, win(second)). ending(half, payoffs([1/3, -1/3]))."),
    value_bounds(a, first, Low, High),
    Low =< 1r2, 1r2 =< High, High - Low < 1r100000000000, best_move(a, on).
test(a_loop_beside_a_gamble, Value == 0) :-
    example(stay_or_gamble), value(home, ann, Value).
test(best_move_leaves_the_loop, Move == out) :-
    rules("to_move(_, first). move(a, stay, a). move(a, out, b). ending(b, win(first))."), best_move(a, Move).
test(no_best_move_at_the_end, fail) :-
    example(grundy), best_move([2], _).

test(minimax, Move-Value == split(6, 2)-1) :-
    example(grundy), minimax([6], Move, Value).
test(minimax_at_the_end, Move-Value == none-(-1)) :-
    example(grundy), minimax([2], Move, Value).
test(alphabeta, Move-Value == split(6, 2)-1) :-
    example(grundy), alphabeta([6], Move, Value).
test(strict_alphabeta, Move-Value == pick(1)-0) :-
    example(three_game), alphabeta(held(one, [], []), Move, Value, [cutoff(strict)]).
test(payoffs_beyond_floats_cause_no_cut, Move == second) :-
    rules("move(a, first, 400). move(a, second, 401). ending(N, payoffs([P, -P])) :- integer(N), P is 10^N."),
    alphabeta(a, Move, _).
test(alphabeta_refuses_cycles, error(not_applicable(cycle(alphabeta, [b, a])))) :-
    rules("move(a, b). move(b, a)."), alphabeta(a, _, _).
test(maxn, Values == [6, 3, 3]) :-
    example(commons), maxn(pond(8, []), _, Values).

test(rules_are_read_afresh) :-
    rules("move(a, b)."), win(a), rules("move(a, b). stuck(wins)."), lose(a).
test(own_library_names_change_nothing) :-
    rules("move(a, b). nth0(_, _, 7). list_to_set(_, [])."), win(a), value(a, first, 1).
test(views_are_refused, error(not_applicable(hidden_information))) :-
    rules("move(a, b). view(_, _, nothing)."), value(a, first, _).
test(a_fault_names_its_play, error(game_fault(dead_end(c), [b, c]))) :-
    rules("move(a, b). move(b, c). ending(z, draw)."), value(a, first, _).
test(endings_by_another_name, error(game_fault(unread_endings(user:game_over/1), none))) :-
    rules("move(a, b). game_over(b)."), win(a).

:- end_tests(games).
