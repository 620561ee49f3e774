:- module(bridge_reports,
          [ error_report/2              % +Error, -Report
          ]).
:- set_module(base(system)).
:- use_module(library(lists), [member/2]).
:- use_module(library(prolog_stack), []).
:- use_module('../games/contract', [own_predicate/2, provider/2]).
:- use_module('../games/faults', [wording/4]).
:- use_module('../loading/trial', [bounded/2]).
:- use_module('../loading/program', [body_goal/2, program_clause/3, program_module/1]).

/** <module> Errors as Python needs them: the kind, the words and the place
*/

games_faults:words(halted, none, "the rules called halt, which stops Prolog", [],
                   "a rule must succeed or fail; remove the call to halt").
games_faults:words(aborted, none, "the rules called abort, which stops Prolog", [],
                   "a rule must succeed or fail; remove the call to abort").
games_faults:words(unstorable_state, move, "a state is a cyclic term, or holds a constraint such as dif/2", [],
                   "a state must be a finite term; label its constrained variables").

%!  error_report(+Error, -Report) is det.

error_report(Error, object(Pairs)) :-
    once(report(Error, Pairs)).

report(error(resource_error(_), _), [kind-memory]).
report(error(type_error(Needed, _), _), Pairs) :-
    memberchk(Needed, [acyclic_term, free_of_attvar]),
    report(error(game_fault(unstorable_state, none), _), Pairs).
report(error(load_error(said(Message, File, Line, Column)), _),
       [kind-input, message-Message, file-File, line-Line, column-Column]).
report(error(bad_text(Text, Message, Offset), _), [kind-text, message-Message, text-Text, offset-Offset]).
report(error(not_applicable(Reason), _), [kind-refusal, message-Message, hint-Hint]) :-
    wording(Reason, _, Message, Hint).
report(error(game_fault(Fault, Moves), Context), [kind-rule, message-Message, hint-Hint, moves-Play|Details]) :-
    wording(Fault, Predicate, Message, Hint),
    (   Moves == none
    ->  Play = null
    ;   findall(move(Move), member(Move, Moves), Play)
    ),
    (   blamed_line(Fault, Predicate, Context, File:Line)
    ->  Details = [file-File, line-Line|Names]
    ;   Details = Names
    ),
    particulars(Fault, Names).
report(Error, [kind-engine, message-Message]) :-
    message_to_string(Error, Message).

blamed_line(Fault, Predicate, Context, Line) :-
    (   Fault = raised(error(_, _)),
        \+ missing(Fault, _),
        nonvar(Context),
        Context = position(Position),
        raising_line(Position, Line)
    ;   culprit(Fault, Predicate, Context, Clause),
        clause_line(Clause, Line)
    ).

clause_line(Clause, File:Line) :-
    clause_property(Clause, file(File)),
    clause_property(Clause, line_count(Line)).

culprit(Fault, _, _, Clause) :-
    missing(Fault, Name/Arity),
    calls(Name/Arity, Clause).
culprit(left_recursion(_, Clause), _, _, Clause).
culprit(aborted, _, _, Clause) :-
    calls(abort/0, Clause).
culprit(halted, _, _, Clause) :-
    calls(halt/_, Clause).
culprit(Fault, Name, Context, Clause) :-
    nonvar(Context),
    Context = position(at(_, State, _)),
    Fault \= dead_end(_),
    Fault \= no_answer(_, _),
    provider(Name, Module:Head),
    arg(1, Head, State),
    clause(Module:Head, Body, Clause),
    bounded(Module:Body, 1_000_000).
culprit(_, Module:Name/Arity, _, Clause) :-
    functor(Head, Name, Arity),
    nth_clause(Module:Head, 1, Clause).
culprit(_, Name, _, Clause) :-
    provider(Name, Head),
    nth_clause(Head, 1, Clause).
culprit(raised(_), _, Context, Clause) :-
    nonvar(Context),
    calls(throw/1, Clause).

missing(raised(error(existence_error(procedure, Procedure), _)), Indicator) :-
    strip_module(Procedure, _, Indicator).

calls(Name/Arity, Clause) :-
    program_clause(_, Body, Clause),
    body_goal(Body, Goal),
    functor(Goal, Name, Arity, _).

% Ask the rules again, keeping every frame, and take the innermost that is the user's.
raising_line(at(_, State, _), Line) :-
    member(Name, [ending, chance, choice, move, to_move, estimate, view, canonical, parts, show]),
    provider(Name, Module:Head),
    arg(1, Head, State),
    % pyswip's own thread has the debugger, and so backtraces, switched off.
    thread_create(exit_with_backtrace(Module:Head), Thread),
    thread_join(Thread, Status),
    Status = exited(error(_, Context)),
    nonvar(Context),
    Context = context(Stack, _),
    nonvar(Stack),
    Stack = prolog_stack(Frames),
    member(frame(_, Where, _), Frames),
    ( Where = pred_line(_, Line) ; Where = clause(Clause, _), clause_line(Clause, Line) ),
    program_clause(_, _, Own),
    clause_line(Own, Line).

exit_with_backtrace(Goal) :-
    set_prolog_flag(last_call_optimisation, false),
    % With only the state bound, a rule that play asks with more may never stop.
    call_with_inference_limit(catch_with_backtrace(( Goal, fail ), error(Formal, Context),
                                                   thread_exit(error(Formal, Context))), 5_000_000, _).

particulars(raised(rule_error(_, Line)), [origin-Line]) :-
    integer(Line),
    !.
particulars(Fault, [missing-Wanted, known-Known]) :-
    missing(Fault, Indicator),
    !,
    term_string(Indicator, Wanted),
    findall(Text, ( program_module(Module), own_predicate(Module, Own), term_string(Own, Text) ), Known).
particulars(_, []).
