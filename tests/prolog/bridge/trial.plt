:- use_module(library(plunit)).
:- use_module('../../../prolog/bridge/trial', [trial_answers/5]).
:- use_module('../../../prolog/bridge/solve', [table_size/1]).
:- use_module('../../../prolog/bridge/game', [describe/4, load/3]).

:- load("/game.pl", "initial(1). move(N, take, M) :- N > 0, M is N - 1.", _), describe(null, null, false, _).

:- begin_tests(bridge_trial).

test(a_long_search_is_given_up_and_leaves_nothing, Reply-Entries == null-0) :-
    trial_answers(100, auto, ["0-20001"], first, Reply), table_size(Entries).
test(a_search_within_the_limit_answers, Bounds == [[1, 1], [-1, -1]]) :-
    trial_answers(100000, auto, ["0-20001"], first, [[Bounds|_]]).

:- end_tests(bridge_trial).
