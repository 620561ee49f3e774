:- use_module('../../../prolog/loading/grouping').
:- use_module('../../../prolog/loading/loader', [load_program/4]).

:- load_program("/game.pl", "
    split(N, L) :- bagof(M, ( member(K, [1, 2]), M is N - K ), L).
    whole(N, L) :- bagof(M, K^( member(K, [1, 2]), M is N - K ), L).
    whole(_, [pass]).", _, _).

:- begin_tests(grouping).

test(a_free_variable_splits, Blamed == rules:split/2) :- split_moves(rules, split(4, _), warning(_, Blamed)).
test(a_fallback_does_not, fail) :- split_moves(rules, whole(4, _), _).

:- end_tests(grouping).
