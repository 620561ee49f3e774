:- module(loading_dialects,
          [ admit_operators/2,          % +Text, +Module
            withdraw_operators/0,
            library_directive/2,        % +Directive, -Replacement
            loop_call/2                 % +Loop, -Call
          ]).
:- set_module(base(system)).
:- use_module(library(apply), [foldl/4, include/3, maplist/3]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module(program, [program_module/1]).

/** <module> What files written for SICStus and older Prologs take for granted

Each addition applies only where SWI-Prolog alone would raise an error, so
it never changes what a working file means.
*/

:- dynamic admitted/2, asked_for/1.
:- multifile user:exception/3.

operator(900, fy, not).
operator(1100, xfy, do).

%!  admit_operators(+Text, +Module) is det.
%!  withdraw_operators is det.
%
%   Declare prefix `not` or infix `do` if Text cannot be read without it. A
%   file that is a module finds them in `user`, until they are withdrawn.

admit_operators(Text, Module) :-
    forall(( operator(Priority, Type, Name), needs_operator(Text, Priority, Type, Name) ),
           ( op(Priority, Type, Module:Name), op(Priority, Type, user:Name), assertz(admitted(Type, Name)) )).

withdraw_operators :-
    forall(admitted(Type, Name), op(0, Type, user:Name)).

needs_operator(Text, Priority, Type, Name) :-
    once(sub_atom(Text, _, _, _, Name)),
    unreadable_terms(Text, [], Without),
    Without > 0,
    findall(op(P, T, N), operator(P, T, N), All),
    findall(op(P, T, N), ( operator(P, T, N), op(P, T, N) \== op(Priority, Type, Name) ), Others),
    unreadable_terms(Text, All, Fewest),
    unreadable_terms(Text, Others, More),
    Fewest < More.

unreadable_terms(Text, Operators, Count) :-
    in_temporary_module(Module,
                        forall(member(op(Priority, Type, Name), Operators), op(Priority, Type, Module:Name)),
                        setup_call_cleanup(open_string(Text, In), loading_dialects:failures(In, Module, 0, Count),
                                           close(In))).

failures(In, Module, Before, Count) :-
    (   read_term(In, Term, [module(Module), syntax_errors(quiet)])
    ->  (   Term == end_of_file
        ->  Count = Before
        ;   (   subsumes_term((:- op(_, _, _)), Term), Term = (:- op(Priority, Type, Names))
            ->  catch(op(Priority, Type, Module:Names), error(_, _), true)
            ;   true
            ),
            failures(In, Module, Before, Count)
        )
    ;   After is Before + 1,
        failures(In, Module, After, Count)
    ).

%!  library_directive(+Directive, -Replacement) is semidet.
%
%   Directive loads a library of SICStus's, and Replacement loads as much
%   of it as SWI-Prolog has under that name. The rest comes on first use.

library_directive(Directive, Replacement) :-
    ( Directive = use_module(Spec), Wanted = all ; Directive = use_module(Spec, Wanted), is_list(Wanted) ),
    ground(Spec),
    Spec = library(Name),
    memberchk(Name, [ between, file_systems, lists, ordsets, samsort, sets, system, terms, timeout, types,
                      % These have no emulation, so a rule that calls them is an error.
                      avl, bags, codesio, logarr, mutarray, mutdict, queues, trees, wgraphs ]),
    assertz(asked_for(Name)),
    (   \+ exists_source(Spec)
    ->  Replacement = []
    ;   Wanted \== all,
        use_module(Spec, []),
        include(not_only_in_sicstus(Name), Wanted, Kept),
        Replacement = (:- use_module(Spec, Kept))
    ).

not_only_in_sicstus(Library, Indicator) :-
    \+ ( \+ exported(library(Library), Indicator, _), emulated(Library, Indicator, _) ).

emulated(Library, Indicator, Module) :-
    exported(library(dialect/sicstus4/Library), Indicator, Module).

exported(Spec, Indicator, Module) :-
    absolute_file_name(Spec, File, [file_type(prolog), access(read), file_errors(fail)]),
    use_module(File, []),
    module_property(Module, file(File)),
    module_property(Module, exports(Exports)),
    memberchk(Indicator, Exports).

user:exception(undefined_predicate, Module:Name/Arity, retry) :-
    once(asked_for(_)),
    program_module(Module),
    functor(Head, Name, Arity),
    \+ predicate_property(loading_dialects:Head, autoload(_)),
    asked_for(Library),
    emulated(Library, Name/Arity, Source),
    !,
    Module:import(Source:Name/Arity).

%!  loop_call(+Loop, -Call) is semidet.
%
%   Call runs the loop `Iterators do Body` through a new predicate. As in
%   SICStus, the body shares only the variables that param/N lists.

loop_call(do(Iterators, Body), ( Before, Call )) :-
    admitted(_, do),
    phrase(listed(Iterators), Listed),
    maplist(iterator, Listed, Parts),
    foldl(joined, Parts, parts(true, [], [], [], true, []), parts(Before, First, Last, This, Step, Next)),
    flag(loading_dialects_loops, Number, Number + 1),
    atom_concat('do loop ', Number, Name),
    maplist(goal(Name), [First, Last, This, Next], [Call, End, Head, Again]),
    copy_term([(End :- !), (Head :- Step, Body, Again)], [Stop, (Round :- Inner)]),
    expand_goal(Inner, Expanded),
    compile_aux_clauses([Stop, (Round :- Expanded)]).

goal(Name, Arguments, Goal) :-
    Goal =.. [Name|Arguments].

listed(Iterators) --> { nonvar(Iterators) }, ( { Iterators = (A, B) } -> listed(A), listed(B) ; [Iterators] ).

joined(parts(B, F, L, T, S, N), parts(B0, F0, L0, T0, S0, N0), parts(( B0, B ), F1, L1, T1, ( S0, S ), N1)) :-
    append(F0, F, F1), append(L0, L, L1), append(T0, T, T1), append(N0, N, N1).

% The goal before the loop; the arguments of the first call, the last, and a round; its goal; those of the next.
iterator(fromto(First, In, Out, Last), parts(true, [First, Last], [End, End], [In, Goal], true, [Out, Goal])).
iterator(foreach(X, List), parts(true, [List], [[]], [[X|Rest]], true, [Rest])).
iterator(foreacharg(X, Term), Parts) :-
    iterator(foreacharg(X, Term, _), Parts).
iterator(foreacharg(X, Term, I),
         parts(( functor(Term, _, Arity), Stop is Arity + 1 ), [Term, 1, Stop], [_, End, End], [T, I, S],
               ( arg(I, T, X), J is I + 1 ), [T, J, S])).
iterator(count(I, Min, Max),
         parts(From is Min - 1, [From, Max], [End, End], [Before, Last], I is Before + 1, [I, Last])).
iterator(for(I, Min, Max),
         parts(( From is Min, Stop is max(From, Max + 1) ), [From, Stop], [End, End], [I, S], J is I + 1, [J, S])).
iterator(Shared, parts(true, Variables, Any, Variables, true, Variables)) :-
    Shared =.. [param|Given],
    term_variables(Given, Variables),
    copy_term(Variables, Any).
