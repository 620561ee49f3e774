:- use_module('../../../prolog/loading/catching').
:- use_module('../../../prolog/loading/loader', [load_program/4]).

:- load_program("/game.pl", "built(Goal) :- Safe =.. [catch, Goal, _, true], Safe.", _, _),
   replace_late_catches.

:- begin_tests(catching).

test(an_error_is_caught) :- rules:built(throw(oops)).
test(a_limit_is_not, error(resource_error(memory))) :- rules:built(throw(error(resource_error(memory), _))).

:- end_tests(catching).
