:- use_module('../../../prolog/coursework/guard').
:- use_module(library(plunit)).

:- assertz(student_module(pupil)).
pupil:shell(_).

:- begin_tests(guard).

test(plain_goals_stay_as_they_are, Guarded == Body) :-
    Body = (X is 1 + 2, write(X), nl, findall(Y, own(Y), _), \+ member(X, [])),
    guarded(pupil, Body, Guarded).

test(an_unknown_goal_is_asked_about_where_it_runs, Guarded == findall(x, (bridge_guard:permit(pupil, G), G), L)) :-
    guarded(pupil, findall(x, (true, G), L), findall(x, (true, Inner), L)),
    Guarded = findall(x, Inner, L).

test(a_comparison_chosen_at_run_time) :-
    permit(pupil, call(>, 2, 1)).

test(the_students_own_predicate_may_have_any_name) :-
    permit(pupil, shell(game)).

test(files, error(screened(open/3))) :-
    permit(pupil, call(open, file, write, _)).

test(inside_a_library_predicate, error(screened(_))) :-
    permit(pupil, maplist(delete_file, [file])).

test(printing_to_another_stream, error(screened(write/2))) :-
    permit(pupil, write(other, x)).

test(a_known_library_guards_its_inner_goals, Guarded == limit(1, (true, bridge_guard:permit(pupil, Goal), Goal))) :-
    know_library(solution_sequences),
    guarded(pupil, limit(1, (true, Goal)), Guarded).

:- end_tests(guard).
