:- use_module('../with_rules').

:- begin_tests(answers).
:- use_module('../../../prolog/games/answers').

test(a_loser_pays_everyone_else, Payoffs == [1, -1, 1]) :-
    playing("players([p, q, r]). move(a, b). ending(b, lose(q)).", a, _), ending_in(b, Payoffs).
test(play_goes_on, fail) :-
    playing("move(a, b). ending(b, draw).", a, _), ending_in(a, _).
test(too_few_payoffs, error(game_fault(bad_payoffs([1], 2), _))) :-
    playing("move(a, b). ending(b, payoffs([1])).", a, _), ending_in(b, _).

test(moves_keep_their_order, Moves == [z-b, y-c]) :-
    playing("move(a, z, b). move(a, y, c).", a, _), moves_in(a, Moves).
test(a_result_must_be_known, error(game_fault(unbound(move, _), _))) :-
    playing("move(a, go, _).", a, _), moves_in(a, _).

test(outcomes_are_exact, Outcomes == [1r10-(h-b), 9r10-(t-c)]) :-
    playing("chance(a, h, 0.1, b). chance(a, t, 9/10, c).", a, _), outcomes_in(a, Outcomes).
test(outcomes_must_add_up, error(game_fault(bad_total(a, 5r6), _))) :-
    playing("chance(a, h, 1/2, b). chance(a, t, 1/3, c).", a, _), outcomes_in(a, _).

test(the_last_seat_varies_fastest, Choices-Results == [[u, d], [l, r]]-[[u, l]-ul, [u, r]-ur, [d, l]-dl, [d, r]-dr]) :-
    playing("choice(a, first, u). choice(a, first, d). choice(a, second, l). choice(a, second, r).
             joint(a, [X, Y], Z) :- atom_concat(X, Y, Z).", a, _),
    choices_in(a, Choices, Results).
test(everyone_must_choose, error(game_fault(no_choice(a, second), _))) :-
    playing("choice(a, first, u). joint(a, _, b).", a, _), choices_in(a, _, _).

test(the_second_player_is_stuck, all(Payoffs == [[1, -1], [-1, 1], [0, 0]])) :-
    member(Rule, [loses, wins, draws]),
    format(string(Rules), "move(a, b). stuck(~w).", [Rule]),
    playing(Rules, a, _), stuck_payoffs(b, =(1), Payoffs).
test(a_dead_end, error(game_fault(dead_end(b), _))) :-
    playing("move(a, b). ending(c, draw).", a, _), stuck_payoffs(b, =(1), _).

test(seats_count_from_zero, Seat == 1) :-
    playing(grundy, [3], _), seat_of(to_move, second, Seat).
test(a_stranger, error(game_fault(unknown_player(to_move, third, [first, second]), _))) :-
    playing(grundy, [3], _), seat_of(to_move, third, _).

test(groups_stay_where_they_first_came, Groups == [b-[1, 3], a-[2]]) :- merged([b-1, a-2, b-3], Groups).

:- end_tests(answers).
