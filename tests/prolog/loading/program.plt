:- use_module('../../../prolog/loading/loader', [load_program/4]).

:- load_program("/game.pl", "
    :- dynamic seen/1.
    move(State, Next) :- findall(Each, step(State, Each), All), member(Next, All).
    step(State, Next) :- State > 0, ( Next is State - 1 ; step(1, Next) ).
    ending(0, payoffs([1, 0])).
    remember :- assertz(seen(one)).
    ask :- read(_).
    greet :- format('hello').
    main :- remember, ask.", _, _).

:- begin_tests(program).
:- use_module('../../../prolog/loading/program').
:- use_module('../../../prolog/loading/start_up').

test(only_the_rules_are_the_users, all(Module == [rules])) :- program_module(Module).
test(clauses, all(Body == [(remember, ask)])) :- program_clause(rules:main, Body, _).

test(goals_inside_built_ins, set(Name == [',', \+, a, b, maplist])) :-
    body_goal(( \+ a, m:maplist(b, _) ), Goal), functor(Goal, Name, _).
test(a_closure_gets_its_arguments) :- once(body_goal(foldl(b(x), _, _, _), b(x, _, _, _))).
test(a_variable_calls_nothing, fail) :- body_goal(_, _).

test(recursion_is_followed_once, all(Predicate == [rules:move/2, rules:step/2])) :- reached(rules, move/2, Predicate).
test(built_ins_belong_to_system, all(Goal == [rules:greet, system:format(hello)])) :- reached_goal(rules, greet, Goal).
test(reaching_a_built_in, all(Goal == [ask, main])) :-
    member(Goal, [remember, ask, greet, main]), reaches(rules, Goal, ==(read/1)).

test(what_a_goal_changes, Name/Arity == cell/2) :- changes(assertz(m:(cell(_, _) :- true)), Name, Arity).
test(mentions, all(Name == [payoffs])) :- member(Name, [payoffs, win]), mentions(Name).

test(what_talks_to_a_person, all(Goal == [ask, greet, main])) :-
    member(Goal, [remember, ask, greet, main, dynamic(seen/1)]), starts_the_program(rules, Goal).
test(setting_up_stops_before_the_first_question, Skipped-Seen == ask-[one]) :-
    set_up(rules, main, Skipped), findall(Each, rules:seen(Each), Seen).
test(what_prints, all(Name == [writeln])) :- member(Name, [writeln, read]), prints(Name/1).

test(a_computation_is_harmless) :- harmless(rules, ( between(1, 3, N), \+ member(N, [2]), write(N) )).
test(effects_are_not, fail) :- member(Goal, [delete_file(x), assertz(x), read(_), findall(x, _, _)]), harmless(rules, Goal).

:- end_tests(program).
