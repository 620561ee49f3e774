:- use_module('../../../prolog/bridge/game', [describe/4, load/3]).

:- load("/game.pl", "initial(State) :- flag(deals, State, State + 1).
                     move(a, b).
                     move(never, b).
                     move(c, _) :- missing.
                     ending(b, win(first)). ending(b, lose(second)). ending(b, draw).
                     ending(c, win(first)). ending(c, win(second)).", _),
   describe(null, null, false, _).

:- begin_tests(inspection).
:- use_module('../../../prolog/bridge/inspection').
:- use_module('../../../prolog/bridge/reports').

reported(Error, Keys, Values) :-
    error_report(Error, object(Pairs)), findall(Value, ( member(Key, Keys), memberchk(Key-Value, Pairs) ), Values).

test(endings_that_agree, Rivals == []) :- rival_endings("0-b", Rivals).
test(two_winners, Rivals == [move(win(first)), move(win(second))]) :- rival_endings("0-c", Rivals).
test(a_clause_that_raises_is_not_idle, Idle == [[3, move, "its head matches no position"]]) :- unused_clauses(["0-a", "0-b", "0-c"], Idle).
test(a_start_that_varies, Varies == true) :- start_varies(Varies).
test(work_is_counted, true(After - Before >= 1000)) :-
    inferences(Before), forall(between(1, 1000, N), atom_length(N, _)), inferences(After).

test(a_missing_predicate_is_traced_to_its_caller, Found == [rule, 4, "missing/0", [move(x)]]) :-
    Fault = raised(error(existence_error(procedure, rules:missing/0), _)),
    reported(error(game_fault(Fault, [x]), _), [kind, line, missing, moves], Found).
test(kinds_of_error, all(Kind == [memory, refusal, text, engine])) :-
    member(Formal, [resource_error(stack), not_applicable(hidden_information), bad_text("", "", 0), type_error(a, b)]),
    reported(error(Formal, _), [kind], [Kind]).

:- end_tests(inspection).
