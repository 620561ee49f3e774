:- use_module('../../../prolog/bridge/game').

:- load("/game.pl", "
    :- op(200, fy, take).
    players([ann, bob]).
    initial(3).
    move(Heap, take Count, Left) :- between(1, 2, Count), Left is Heap - Count, Left >= 0.
    estimat(_, _, 0).", _).

:- begin_tests(game).
:- use_module('../../../prolog/bridge/query').

described(Key, Value) :- describe(null, null, true, object(Pairs)), memberchk(Key-Value, Pairs).

test(the_rules_have_their_own_module, Module == rules) :- loaded_module(Module).
test(players, Players == ["ann", "bob"]) :- described(players, Players).
test(a_misspelt_predicate, Warnings == [["estimat/3 is never used; did you mean estimate/3?", '/game.pl', 6, null]]) :-
    described(warnings, Warnings).

test(starts, all(Position == [at(0, 3, []), at(1, 3, []), at(0, 9, []), at(0, 8, [])])) :-
    described(players, _),
    member(Given-Turn, [null-null, null-1, ["text", "9"]-null, ["term", [8]]-null]),
    start(Given, Turn, position(Position)).

test(a_term_uses_the_rules_operators, Term-Names =@= take(X)-['X' = X]) :- read_users_term("take X", Term, Names).
test(one_term_only, error(bad_text("a. b.", "there is more after the full stop", 2))) :- read_users_term("a. b.", _, _).

test(answers_and_output, Reply == [["Left"], [[2, ["l", 1]], [1, ["l", 1]]], "21"]) :-
    answers("move(Heap, _Move, Left), write(Left)", [["Heap"], [3, ["l", 1]]], 10, Reply).
test(the_core_answers_too_up_to_the_limit, Rows == [[3, ["l", 1]], [6, ["l", 1]]]) :-
    described(players, _), answers("between(1, inf, N), lose(N)", [[], [["l", 0]]], 2, [_, Rows, _]).

:- end_tests(game).
