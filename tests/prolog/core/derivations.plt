:- use_module('../../../prolog/games').
:- use_module('../../../prolog/games/clauses').
:- use_module('../../../prolog/games/derivation').
:- use_module('../../../prolog/games/derivation_text').
:- use_module('../../../prolog/games/outcome_rules').
:- use_module('../../../prolog/games/prove').
:- use_module('../../../prolog/games/sld').
:- use_module('../with_rules').

program(Text) :-
    rules(Text),
    clause(user:p(_), _, Clause),
    clause_place(Clause, File:_),
    !,
    source_text(File, Text).

step_in(Step, Step).
step_in(step(_, _, _, Steps), Step) :- member(Below, Steps), step_in(Below, Step).

:- begin_tests(derivations).

test(a_cut_commits, all(X == [1])) :-
    program("p(X) :- q(X), !.\np(3).\nq(1). q(2)."),
    prove(user:p(X), _).

test(a_cut_in_a_condition_is_local, all(X == [1, 3])) :-
    program("p(X) :- ( q(X), ! -> true ; fail ).\np(3).\nq(1). q(2)."),
    prove(user:p(X), _).

test(dead_ends, all(Goal == [1 > 2, 2 > 2])) :-
    dead_end(user:( member(X, [1, 2, 3]), X > 2 ), [_, failed(_:Goal)]).

test(whose_goal) :-
    program("p(1)."),
    users_goal(user:p(_), user),
    \+ users_goal(user:append(_, _, _), _),
    once(by_clause(answers, user:p(1), rule(_, _, true, []))).

test(names_and_lines, Names-Line == ['Big' = 5]-3) :-
    program("p(Big) :-\n    Big > 1,\n    Big < 3."),
    clause(user:p(5), Body, Clause),
    as_written(Clause, (p(5) :- Body), Names, Goals),
    memberchk((5 < 3)-(_:Line), Goals).

test(a_clause_after_a_cut_is_not_tried, Kinds == [rule, cut]) :-
    program("p(X) :- X > 0, !, X > 5.\np(_)."),
    derivation(user:p(1), step(_, false, _, Steps)),
    findall(Kind, ( member(step(_, _, Notes, _), Steps), memberchk(kind(Kind), Notes) ), Kinds).

test(a_lemma_is_shown_once, Kinds == [rule, repeated]) :-
    program("p(X) :- q(X), q(X).\nq(X) :- X > 0."),
    once(derivation(user:p(1), Tree)),
    findall(Kind, ( step_in(Tree, step(q(1), _, Notes, _)), memberchk(kind(Kind), Notes) ), Kinds).

test(a_large_derivation_folds) :-
    program("p(0).\np(N) :- N > 0, M is N - 1, p(M)."),
    once(derivation(user:p(100000), true, 30, Tree)),
    aggregate_all(count, step_in(Tree, _), Count),
    Count < 40,
    once(( step_in(Tree, step(_, _, Notes, [])), memberchk(kind(folded), Notes) )).

test(a_tabled_fact_does_not_rest_on_itself) :-
    program(":- table r/1.\nr(X) :- r(X).\nr(X) :- p(X).\np(1)."),
    once(derivation(user:r(1), step(r(1), true, _, [step(p(1), true, _, _)]))).

test(a_loss_covers_every_move, Moves == [split(7, 1), split(7, 2), split(7, 3)]) :-
    example(grundy),
    @(games:lose([7]), user),
    once(outcome_rule(user:lose([7]), true, Proofs)),
    findall(Move, member(rule(_:move(_, Move, _), _, _, _), Proofs), Moves).

test(printed, Text == "p(2) fails  % rules_under_test:1, X = 2\n  2<1 fails  % rules_under_test:1\n") :-
    program("p(X) :- X < 1."),
    with_output_to(string(Text), why(user:p(2))).

test(texts, Text-Bindings-Printed == "f(A,A,_)"-['B' = 1]-"a\n") :-
    goal_text(user, f(X, X, _), Text),
    shown_bindings([bindings(['A' = _, 'B' = 1])], Bindings),
    with_output_to(string(Printed), print_derivation(user, step(a, true, [], []))).

test(an_sld_tree_keeps_its_cut_branch, Kinds == [goals, cut]) :-
    program("p(X) :- q(X), !.\np(3).\nq(1)."),
    sld_tree(user:p(X), ['X' = X], 50, node(_, _, _, Children)),
    findall(Kind, member(node(_, _, Kind, _), Children), Kinds).

:- end_tests(derivations).
