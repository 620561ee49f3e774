:- use_module('../with_rules').

:- begin_tests(sums).
:- use_module('../../../prolog/games/sums').

test(what_is_impartial, all(Extra == [""])) :-
    member(Extra, ["", "stuck(wins).", "players([p, q, r]).", "to_move(_, first).", "ending(b, draw)."]),
    string_concat("move(a, b). ", Extra, Rules), playing(Rules, a, _), impartial.

% OEIS A002186.
test(kayles, all(Nim == [1, 2, 3, 1, 4, 3, 2, 1, 4, 2, 6, 4])) :-
    between(1, 12, Pins), playing(kayles, [Pins], Position), position_nim(Position, Nim).
test(misere_play_has_no_nim_value, error(not_applicable(not_impartial))) :-
    playing("move(a, b). stuck(wins).", a, Position), position_nim(Position, _).
test(nor_has_a_cycle, error(not_applicable(cycle_of_parts))) :-
    playing("move(a, b). move(b, a).", a, Position), position_nim(Position, _).

test(declared, Parts == [[4], [5]]) :- playing(kayles, [], _), declared_parts([4, 5], Parts).
test(undeclared, Parts == [[4, 5]]) :- playing(grundy, [], _), declared_parts([4, 5], Parts).

% Rows of 3 and 5 can be broken into at most 2 and 3 single pins.
test(values_combine_by_exclusive_or, Nim-Peak == 7-5) :-
    playing(kayles, [], _), nim_sum(declared_parts, [[3], [5]], Nim, Peak).

test(moves_come_one_by_one, all(Move-Next == [split(5, 1)-[1, 4], split(5, 2)-[2, 3]])) :-
    playing(grundy, [], _), bound_move([5], Move, Next).
test(an_unbound_move, error(game_fault(unbound(move, _), _))) :-
    playing("move(a, _, b).", a, _), bound_move(a, _, _).

:- end_tests(sums).
