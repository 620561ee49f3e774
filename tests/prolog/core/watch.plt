:- begin_tests(watch).
:- use_module('../../../prolog/games/watch').

test(what_was_cut_short, Counts == [depth-1, symmetry-0, threshold-0, keep-2]) :-
    new_watch([], Watch),
    entered(Watch, here, 0, fork(max, [], [], [2-keep, 3-keep])),
    entered(Watch, here, 1, leaf(estimate, [1, -1])),
    entered(Watch, here, 1, leaf(end, [1, -1])),
    cut_short(Watch, Counts).
test(payoffs_that_cancel, all(Payoffs == [[2, -2]])) :-
    member(Payoffs, [[2, -2], [2, 1], [1, -1, 0]]),
    new_watch([], Watch), entered(Watch, here, 0, leaf(end, Payoffs)), leaves_cancelled(Watch).

test(a_repeated_event_is_kept_once, Distinct-Codes == [[close, 3, 0, 9], [payoffs, [1, 2], 0]]-[0, 1, 0]) :-
    new_watch([record(9, 9)], Watch),
    left(Watch, 0-9, 3), left_with_payoffs(Watch, 0, [1, 2]), left(Watch, 0-9, 3),
    recorded_events(Distinct, Codes).
test(nothing_is_kept_unasked, Codes == []) :-
    new_watch([], Watch), left(Watch, 0-9, 3), recorded_events(_, Codes).

test(one_node_too_many, throws(games_trace_too_large)) :-
    new_watch([record(2, 9)], Watch), forall(between(1, 3, _), entered(Watch, here, 0, leaf(end, [0]))).
test(one_ply_too_deep, throws(games_trace_too_deep(there))) :-
    new_watch([record(9, 2)], Watch), entered(Watch, here, 2, leaf(end, [0])), entered(Watch, there, 3, leaf(end, [0])).
test(past_the_deadline, throws(games_out_of_time)) :-
    new_watch([deadline(0)], Watch), entered(Watch, here, 0, leaf(end, [0])).

:- end_tests(watch).
