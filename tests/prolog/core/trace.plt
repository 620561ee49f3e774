:- begin_tests(trace).
:- use_module('../../../prolog/games/trace').

test(what_was_cut_short, Counts == [depth-1, symmetry-0, threshold-0, keep-2]) :-
    new_trace([], Trace),
    entered(Trace, here, 0, fork(max, [], [], [2-keep, 3-keep])),
    entered(Trace, here, 1, leaf(estimate, [1, -1])),
    entered(Trace, here, 1, leaf(end, [1, -1])),
    cut_short(Trace, Counts).
test(payoffs_that_cancel, all(Payoffs == [[2, -2]])) :-
    member(Payoffs, [[2, -2], [2, 1], [1, -1, 0]]),
    new_trace([], Trace), entered(Trace, here, 0, leaf(end, Payoffs)), leaves_cancelled(Trace).

test(a_repeated_event_is_kept_once, Distinct-Codes == [[close, 3, 0, 9], [payoffs, [1, 2], 0]]-[0, 1, 0]) :-
    new_trace([record(9, 9)], Trace),
    left(Trace, 0-9, 3), left_with_payoffs(Trace, 0, [1, 2]), left(Trace, 0-9, 3),
    recorded_events(Distinct, Codes).
test(nothing_is_kept_unasked, Codes == []) :-
    new_trace([], Trace), left(Trace, 0-9, 3), recorded_events(_, Codes).

test(one_node_too_many, throws(games_trace_too_large)) :-
    new_trace([record(2, 9)], Trace), forall(between(1, 3, _), entered(Trace, here, 0, leaf(end, [0]))).
test(one_ply_too_deep, throws(games_trace_too_deep(there))) :-
    new_trace([record(9, 2)], Trace), entered(Trace, here, 2, leaf(end, [0])), entered(Trace, there, 3, leaf(end, [0])).
test(past_the_deadline, throws(games_out_of_time)) :-
    new_trace([deadline(0)], Trace), entered(Trace, here, 0, leaf(end, [0])).

:- end_tests(trace).
