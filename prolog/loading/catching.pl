:- module(loading_catching,
          [ replace_late_catches/0
          ]).
:- set_module(base(system)).
:- use_module(library(lists), [member/2]).
:- use_module(program, [program_clause/3, program_module/1]).
:- autoload(library(occurs), [sub_term/2]).

/** <module> What the rules' own catch/3 may not catch

Rules that caught a stack overflow, or an endless recursion that was cut short,
would go on as if the call had failed, and so prove another game. Their
modules get a catch/3 that throws those on. Their clauses stay as written.
*/

:- dynamic replaced/1.
:- multifile system:goal_expansion/2.

%!  replace_late_catches is det.
%
%   For goals that the rules pass on, or put together as they run. Plain
%   calls are seen to as the file loads.

replace_late_catches :-
    (   program_clause(Head, Body, _), sub_term(Part, Head-Body),
        callable(Part), functor(Part, Name, _, _), catches(Name)
    ->  forall(program_module(Module), replace_catches(Module))
    ;   true
    ).

catches(catch).
catches(catch_with_backtrace).

% The sandbox for students' files knows only Prolog's own catch/3.
replace_catches(_) :- current_module(bridge_admission), !.
replace_catches(Module) :- replaced(Module), !.
replace_catches(Module) :-
    assertz(replaced(Module)),
    forall(( catches(Name), functor(Head, Name, 3) ),
           ( redefine_system_predicate(Module:Head), @(import(loading_catches:Name/3), Module) )).

% A module of their own, so that catch/3 keeps its meaning in this one.
:- set_module(loading_catches:base(system)).
:- redefine_system_predicate(loading_catches:catch(_, _, _)).
:- meta_predicate loading_catches:catch(0, ?, 0), loading_catches:catch_with_backtrace(0, ?, 0).
:- loading_catches:export(catch/3), loading_catches:export(catch_with_backtrace/3).

loading_catches:catch(Goal, Ball, Recovery) :-
    system:catch(Goal, Ball, loading_catching:recover(Ball, Recovery)).
loading_catches:catch_with_backtrace(Goal, Ball, Recovery) :-
    system:catch(Goal, Ball, loading_catching:recover(Ball, Recovery)).

recover(Ball, Recovery) :-
    (   member(Limit, [error(resource_error(_), _), error(game_fault(left_recursion(_, _), _), _),
                       inference_limit_exceeded]),
        subsumes_term(Limit, Ball)
    ->  throw(Ball)
    ;   call(Recovery)
    ).

% Nothing is expanded. A call is bound to its predicate as it is compiled, so this is the last moment.
system:goal_expansion(Goal, _) :-
    compound(Goal),
    compound_name_arity(Goal, Name, 3),
    catches(Name),
    prolog_load_context(module, Module),
    program_module(Module),
    replace_catches(Module),
    fail.
