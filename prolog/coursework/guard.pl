:- module(bridge_guard,
          [ guarded/3,                  % +Module, +Body, -Guarded
            permit/2,                   % +Module, +Goal
            student_module/1,           % ?Module
            know_library/1              % +Library
          ]).
:- set_module(base(system)).
:- use_module(library(apply), [maplist/3, maplist/5]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module(library(occurs), [sub_term/2]).
:- autoload(library(sandbox), [safe_goal/1]).

/** <module> Screening a student's goals with library(sandbox)

```
?- [prolog/coursework/guard], guarded(m, (write(hello), call(Goal)), Guarded).
Guarded = (write(hello), bridge_guard:permit(m, call(Goal)), call(Goal)).
```

Asked about a whole program, the library refuses much that is innocent:
a call/3 of a comparison that is chosen at run time, or a main/0 that
nobody calls. So a goal that it cannot clear as written is asked about
again when it is about to run. The student's own predicates need no
asking, as every clause of theirs has been through here.
*/

%!  student_module(?Module) is nondet.

:- dynamic student_module/1, cleared/2.

% Goals are tried here while loading, so that nothing is autoloaded into the student's module.
:- set_module(bridge_probe:base(system)), set_module(bridge_probe:class(library)).

%!  know_library(+Library) is det.
%
%   The student has imported Library, so its exports are not the student's own.

know_library(Library) :-
    use_module(bridge_probe:library(Library)).

%!  guarded(+Module, +Body, -Guarded) is det.
%
%   Guarded is Body with a call of permit/2 before each doubtful goal.

guarded(Module, Goal, (bridge_guard:permit(Module, Goal), Goal)) :-
    ( var(Goal) ; Goal = _:_ ),
    !.
guarded(Module, Body, Guarded) :-
    control(Body),
    !,
    Body =.. [Name|Parts],
    maplist(guarded(Module), Parts, GuardedParts),
    Guarded =.. [Name|GuardedParts].
guarded(Module, Goal, Guarded) :-
    inner_goals_guarded(Module, Goal, WithLambdas, Shell),
    lambdas_aside(WithLambdas, Inner),
    (   \+ mentions([use_module, load_files], Shell),
        catch(safe_in(bridge_probe, Shell), _, fail)
    ->  Guarded = Inner
    ;   Guarded = (bridge_guard:permit(Module, Shell), Inner)
    ).

control((_, _)).
control((_ ; _)).
control('|'(_, _)).
control((_ -> _)).
control((_ *-> _)).
control(\+ _).

% Shell is Goal without the arguments that now guard themselves.
inner_goals_guarded(Module, Goal, Inner, Shell) :-
    compound(Goal),
    Goal \= _>>_,
    predicate_property(bridge_probe:Goal, meta_predicate(Declared)),
    !,
    Goal =.. [Name|Arguments],
    Declared =.. [_|Modes],
    maplist(argument_guarded(Module), Modes, Arguments, InnerArguments, ShellArguments),
    Inner =.. [Name|InnerArguments],
    Shell =.. [Name|ShellArguments].
inner_goals_guarded(_, Goal, Goal, Goal).

argument_guarded(_, _, Argument, Argument, Argument) :-
    \+ callable(Argument),
    !.
argument_guarded(Module, ^, Variable^Goal, Variable^Guarded, Shell) :-
    !,
    argument_guarded(Module, ^, Goal, Guarded, Shell).
argument_guarded(Module, Mode, Goal, Guarded, true) :-
    memberchk(Mode, [0, ^]),
    !,
    guarded(Module, Goal, Guarded).
argument_guarded(Module, Mode, Parameters>>Body, Parameters>>Guarded, '$guarded') :-
    integer(Mode),
    ( nonvar(Parameters), Parameters = _/List -> true ; List = Parameters ),
    is_list(List),
    length(List, Mode),
    !,
    guarded(Module, Body, Guarded).
argument_guarded(_, _, Argument, Argument, Argument).

% library(sandbox) may load library(yall), which would then compile a lambda, and cut it off from
% the variables of its clause. On the student's machine it is called as it stands.
lambdas_aside(Goal, (bridge_guard:lambda(Variable, Lambda), Rest)) :-
    compound(Goal),
    Goal =.. [Name|Arguments],
    append(Before, [Lambda|After], Arguments),
    subsumes_term(_>>_, Lambda),
    predicate_property(bridge_probe:Goal, meta_predicate(_)),
    !,
    append(Before, [Variable|After], Others),
    Without =.. [Name|Others],
    lambdas_aside(Without, Rest).
lambdas_aside(Goal, Goal).

:- public lambda/2.
lambda(Lambda, Lambda).

mentions(Names, Goal) :-
    sub_term(Part, Goal),
    callable(Part),
    functor(Part, Name, _, _),
    memberchk(Name, Names),
    !.

% As part of a conjunction, a goal with a module must be one that the module exports.
safe_in(Module, Goal) :-
    \+ \+ safe_goal(Module:(true, Goal)).

%!  permit(+Module, +Goal) is det.
%
%   @error screened(Name/Arity) if Goal may not be called from Module.

permit(Module, Given) :-
    plain(Given, Goal),
    (   ( \+ callable(Goal) ; own(Module:Goal) ; always_safe(Goal) )
    ->  true
    ;   mentions([use_module, load_files], Goal)
    ->  refuse(use_module(_))
    ;   catch(safe_in(Module, Goal), error(Error, _), refuse(Error, Goal))
    ).

plain(Goal, Goal) :- \+ compound(Goal), !.
plain(format(Text, One), format(Text, [One])) :- \+ is_list(One), !.
plain(format(Out, Text, Arguments), Goal) :- standard_stream(Out), !, plain(format(Text, Arguments), Goal).
plain(format(Out, Text, One), format(Out, Text, [One])) :- \+ is_list(One), !.
plain(Call, Goal) :-
    compound_name_arguments(Call, call, [Closure|More]),
    callable(Closure),
    Closure \= _:_,
    !,
    Closure =.. Parts,
    append(Parts, More, All),
    Extended =.. All,
    plain(Extended, Goal).
plain(Goal, Goal).

% What is not defined at all is harmless too: calling it is an error.
own(Qualified) :-
    strip_module(Qualified, Module, Goal),
    callable(Goal),
    Goal \= _:_,
    ( Module == bridge_probe -> true ; student_module(Module) ),
    (   predicate_property(Module:Goal, defined)
    ->  predicate_property(Module:Goal, implementation_module(Home)),
        student_module(Home)
    ;   \+ control(Goal)
    ).

always_safe(Goal) :-
    functor(Goal, Name, Arity, _),
    functor(General, Name, Arity),
    (   cleared(General, Verdict)
    ->  true
    ;   ( catch(safe_in(bridge_probe, General), _, fail) -> Verdict = true ; Verdict = false ),
        assertz(cleared(General, Verdict))
    ),
    Verdict == true.

refuse(permission_error(_, _, Culprit), Goal) :-
    !,
    strip_module(Goal, _, Plain),
    ( predicate_property(bridge_probe:Plain, meta_predicate(_)) -> refuse(Culprit) ; refuse(Plain) ).
refuse(format_error(Text, Types, Arguments), _) :-
    !,
    throw(error(format_error(Text, Types, Arguments), _)).
refuse(_, Goal) :-
    refuse(Goal).

refuse(Goal) :-
    strip_module(Goal, _, Plain),
    functor(Plain, Name, Arity, _),
    throw(error(screened(Name/Arity), _)).

:- multifile prolog:error_message//1, sandbox:safe_meta/2, sandbox:safe_global_variable/1.

prolog:error_message(screened(Indicator)) -->
    [ 'a submission may not call ~q'-[Indicator] ].

sandbox:safe_global_variable(_).

sandbox:safe_meta(Module:Goal, Calls) :-
    (   own(Module:Goal)
    ->  Calls = []
    ;   innocent(Goal, Calls)
    ).

% What students use, and the library would refuse. Calls are the goals that it runs in turn.
innocent(Goal, []) :-
    functor(Goal, Name, Arity, _),
    (   memberchk(Name/Arity,
                  [ nl/0, write/1, print/1, writeq/1, write_canonical/1, put_char/1, tab/1, portray_clause/1,
                    flush_output/0, ttyflush/0, format/1, flag/3, nb_delete/1, garbage_collect/0,
                    put/1, display/1, writef/1, writef/2, listing/1, notrace/0, nodebug/0, set_random/1,
                    trie_new/1, trie_insert/2, trie_insert/3, trie_update/3, trie_lookup/3,
                    recorda/2, recordz/2, recorded/2, recorded/3, erase/1, current_predicate/1,
                    random/1, random_between/3, random_member/2, random_permutation/2, random_select/3 ])
    ->  true
    ;   memberchk(Name/Arity, [nl/1, write/2, writeln/2, print/2, writeq/2, put_char/2, tab/2, flush_output/1]),
        arg(1, Goal, Stream),
        standard_stream(Stream)
    ).
innocent(ansi_format(_, Text, Arguments), [format(Text, Arguments)]).
innocent(write_term(_, Options), []) :-
    ground(Options),
    \+ mentions([portray_goal], Options).
innocent(abolish(Indicator), []) :- own_indicator(Indicator).
innocent(dynamic(Indicator), []) :- own_indicator(Indicator).
innocent(time(Goal), [Goal]).
innocent(call_with_time_limit(_, Goal), [Goal]).
innocent(apply(Closure, Arguments), [Goal]) :-
    is_list(Arguments),
    Goal =.. [call, Closure|Arguments].
innocent(Goal, [Body]) :-
    member(Goal, [assert(Clause), asserta(Clause), assertz(Clause), retract(Clause)]),
    nonvar(Clause),
    Clause = (Head :- Body),
    callable(Head),
    Head \= _:_.

own_indicator(Indicator) :-
    nonvar(Indicator),
    Indicator = Name/_,
    atom(Name).

standard_stream(Stream) :-
    atom(Stream),
    memberchk(Stream, [user_output, user_error, current_output]).
