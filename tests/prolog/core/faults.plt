:- begin_tests(faults).
:- use_module('../../../prolog/games/faults').

test(a_fault_has_no_play_yet, error(game_fault(no_moves, none))) :- fault(no_moves).
test(a_refusal, error(not_applicable(simultaneous_moves))) :- refuse(simultaneous_moves).

test(a_total_is_a_fraction, Predicate-Message == chance-"the probabilities in a sum to 5/6, not 1") :-
    wording(bad_total(a, 5r6), Predicate, Message, _).
test(a_state_is_never_a_format, Message == "dead end: '~w' has no move and no ending") :-
    wording(dead_end('~w'), _, Message, _).
test(a_large_state_is_cut_short, true(Length < 300)) :-
    numlist(1, 10000, State), wording(dead_end(State), _, Message, _), string_length(Message, Length).

:- end_tests(faults).
