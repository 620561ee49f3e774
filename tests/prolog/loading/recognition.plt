:- use_module('../../../prolog/loading/loader', [load_program/4]).

:- load_program("/game.pl", "
    :- dynamic board/1.
    board(2).
    initial(start).
    move(start, step, start) :- retract(board(Old)), Old > 0, New is Old - 1, assertz(board(New)).
    dice(Number) :- Number is random(6).", _, _).

ours:move(a, b).

textbook:moves(a, [b]).
textbook:staticval(b, 3).
textbook:max_to_move(a).

:- begin_tests(recognition).
:- use_module('../../../prolog/loading/recognition').
:- use_module('../../../prolog/loading/purity').
:- use_module('../../../prolog/games/session', [keep_rules/2]).

test(our_own_contract, Taken-Concerns == native-[]) :- take_rules(ours, null, given(a), Taken, Concerns).
test(a_convention_by_name, Taken == adapted(loading_bratko, "read in Bratko's convention")) :-
    take_rules(textbook, "Bratko", given(a), Taken, _).

test(a_board_in_the_database, error(game_fault(state_stays(_), _))) :- keep_rules(rules, rules), impurity(rules, none, _).
test(pure_rules, fail) :- keep_rules(ours, ours), impurity(ours, given(a), _).

test(random_numbers_that_change_no_answer, all(Kind == [warning])) :-
    keep_rules(ours, ours), randomness(rules, [dice/1], given(a), Concern), functor(Concern, Kind, 1).
test(no_random_numbers, fail) :- randomness(rules, [initial/1, move/3], none, _).

test(a_file_that_is_no_game_gets_advice, error(game_fault(advised(no_moves, _), none))) :-
    with_advice(rules:'/game.pl', throw(error(game_fault(no_moves, none), _))).
test(other_faults_get_none, error(game_fault(no_joint, none))) :-
    with_advice(rules:'/game.pl', throw(error(game_fault(no_joint, none), _))).

:- end_tests(recognition).
