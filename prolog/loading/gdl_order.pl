:- module(loading_gdl_order,
          [ follow_gdl/1,               % +Module
            forget_answers/1            % +Module
          ]).
:- set_module(base(system)).
:- use_module(library(apply), [include/3, maplist/2, maplist/3, partition/4]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module(library(occurs), [contains_var/2]).
:- use_module(library(prolog_code), [comma_list/2]).
:- use_module(library(prolog_wrap), [unwrap_predicate/2, wrap_predicate/4]).
:- use_module(program, [body_goal/2, reached/3, reached_goal/3]).
:- use_module(host, [blame/4, has/2]).

/** <module> GDL's order of evaluation, for rules in Prolog's syntax

```
?- [prolog/loading/gdl_order], maplist(assertz, [taken(1), cell(1), cell(2)]).
?- assertz(( legal(a, X) :- \+ taken(X), cell(X) )), compile_predicates([legal/2]), follow_gdl(user), legal(a, Move).
Move = 2.
```

A test that is reached before its variables are bound waits for the end of
its rule, and a recursion is tabled. The user's clauses stay as they are:
calls are diverted to copies. A clause with a cut is Prolog, and is not changed.
*/

:- dynamic copy/1, diverted/1.
:- table remembered/1.

remembered(Goal) :- copy(Goal).

%!  follow_gdl(+Module) is det.

follow_gdl(Module) :-
    forall(retract(diverted(Old)), ignore(unwrap_predicate(Old, gdl))),
    retractall(copy(_)),
    findall(Predicate,
            ( member(Keyword, [init/1, legal/2, next/1, terminal/0, goal/2]), reached(Module, Keyword, Predicate) ),
            Found),
    sort(Found, Predicates),
    maplist(divert, Predicates).

%!  forget_answers(+Module) is det.
%
%   Our tables, and any of the file's own, are about another state.

forget_answers(Module) :-
    abolish_module_tables(Module),
    abolish_module_tables(loading_gdl_order).

divert(Module:Name/Arity) :-
    functor(Head, Name, Arity),
    findall(Head-Body, clause(Module:Head, Body), Clauses),
    (   ( predicate_property(Module:Head, tabled) ; is_plain_recursion(Module, Name/Arity, Clauses) )
    ->  Call = ( acyclic_term(Head), remembered(Module:Head) ),
        maplist(deepening_last(Module, Name/Arity), Clauses, Ordered)
    ;   Call = copy(Module:Head),
        Ordered = Clauses
    ),
    maplist(patient_clause(Module:Name/Arity), Ordered, Patient),
    (   ( Name/Arity == distinct/2 ; predicate_property(Module:Head, dynamic)
        ; Call = copy(_), Patient =@= Clauses )
    ->  true
    ;   forall(member(Its-Body, Patient), assertz(( copy(Module:Its) :- Module:Body ))),
        wrap_predicate(Module:Head, gdl, _, loading_gdl_order:Call),
        assertz(diverted(Module:Name/Arity))
    ).

% A table would spoil a recursion that cuts, counts answers or passes through a negation.
is_plain_recursion(Module, Predicate, Clauses) :-
    once(( member(_-Body, Clauses), leads_to(Module, Body, Predicate) )),
    forall(( reached(Module, Predicate, Home:Name/Arity),
             functor(Head, Name, Arity),
             clause(Home:Head, Inner),
             leads_to(Home, Inner, Predicate) ),
           \+ ( body_goal(Inner, Goal), hinders_a_table(Home, Goal, Predicate) )).

hinders_a_table(_, !, _).
hinders_a_table(_, _ is _, _).
hinders_a_table(Module, Goal, Predicate) :-
    \+ branches(Goal, _),
    Goal \= (_, _),
    predicate_property(Module:Goal, meta_predicate(_)),
    leads_to(Module, Goal, Predicate).

% Only the other conditions keep p(X) :- p(f(X)), q(X) from asking about ever larger terms.
deepening_last(Module, Predicate, Head-Body, Head-Ordered) :-
    comma_list(Body, Goals),
    (   forall(member(Goal, Goals), is_condition(Module, Goal))
    ->  partition(deepens(Module, Predicate), Goals, Deepening, Others),
        append(Others, Deepening, Sorted),
        comma_list(Ordered, Sorted)
    ;   Ordered = Body
    ).

is_condition(Module, Goal) :-
    callable(Goal),
    functor(Goal, Name, Arity, _),
    once(( is_test(Goal) ; branches(Goal, _) ; has(Module, Name/Arity) )).

deepens(Module, Predicate, Condition) :-
    binding_goal(Condition, Goal),
    compound(Goal),
    arg(_, Goal, Term),
    compound(Term), Term \= [_|_], \+ ground(Term),
    leads_to(Module, Goal, Predicate),
    !.

leads_to(Module, Body, Name/Arity) :-
    once(( reached_goal(Module, Body, _:Goal), functor(Goal, Name, Arity, _) )).

patient_clause(Module:Predicate, Head-Body, Head-Patient) :-
    (   body_goal(Body, Goal), Goal == !
    ->  Patient = Body
    ;   patient(Body, around(Module:Predicate, [], Head), Now, Later, []),
        (   Later == []
        ->  Patient = Body
        ;   Patient = (Now, loading_gdl_order:catch_up(Later, Module:Predicate))
        )
    ).

% In around(Rule, Before, Elsewhere), Before are the goals that have surely run, and Elsewhere holds the head
% and the other goals that may bind a variable. Each of Later is bound if its test had to wait.
patient(Goal, _, Goal, Later, Later) :-
    var(Goal),
    !.
patient((First, Rest), around(Rule, Before, Elsewhere), (FirstNow, RestNow), Later, End) :-
    !,
    patient(First, around(Rule, Before, Elsewhere-Rest), FirstNow, Later, Middle),
    (   ( is_test(First) ; branches(First, _) ; First = (_, _) )
    ->  patient(Rest, around(Rule, Before, Elsewhere-First), RestNow, Middle, End)
    ;   patient(Rest, around(Rule, [First|Before], Elsewhere), RestNow, Middle, End)
    ).
patient(Goal, Around, Now, Later, End) :-
    branches(Goal, Branches),
    !,
    patient_branches(Branches, Around, Now, Later, End).
patient(Goal, around(Rule, Before, Elsewhere), Now, Later, End) :-
    is_test(Goal),
    !,
    patient_inside(Rule, Goal, Test),
    term_variables(Goal, Variables),
    include(may_come_late(Before, Elsewhere), Variables, Needed),
    (   Needed == [], Test == Goal
    ->  Now = Goal,
        Later = End
    ;   Now = ( ground(Needed) -> Test ; Waiting = Needed-Test ),
        Later = [Waiting|End]
    ).
patient(Goal, _, Goal, Later, Later).

patient_branches([Last], Around, Now, Later, End) :-
    !,
    patient(Last, Around, Now, Later, End).
patient_branches([Branch|Branches], Around, (Now ; Others), Later, End) :-
    patient(Branch, Around, Now, Later, Middle),
    patient_branches(Branches, Around, Others, Middle, End).

patient_inside(Rule, Goal, Test) :-
    (   ( Goal = (\+ Inner) ; Goal = not(Inner) ),
        patient_clause(Rule, none-Inner, _-Patient),
        Patient \== Inner
    ->  Test = (\+ Patient)
    ;   Test = Goal
    ).

may_come_late(Before, Elsewhere, Variable) :-
    \+ contains_var(Variable, Before),
    may_bind(Elsewhere, Variable).

% A variable that only tests share is local to each, as Prolog has it.
may_bind(Elsewhere-Goal, Variable) :-
    !,
    once(( may_bind(Elsewhere, Variable) ; binding_goal(Goal, Binding), contains_var(Variable, Binding) )).
may_bind(Head, Variable) :-
    contains_var(Variable, Head).

binding_goal(Goal, Binding) :-
    (   nonvar(Goal), ( Goal = (First, Rest) -> Parts = [First, Rest] ; branches(Goal, Parts) )
    ->  member(Part, Parts),
        binding_goal(Part, Binding)
    ;   \+ is_test(Goal),
        Binding = Goal
    ).

is_test(Goal) :-
    compound(Goal),
    compound_name_arity(Goal, Name, Arity),
    memberchk(Name/Arity, [(\+)/1, not/1, distinct/2, (\=)/2, (\==)/2, (==)/2]).

branches(Goal, Branches) :-
    compound(Goal),
    compound_name_arguments(Goal, Name, Branches),
    (   Name == or
    ->  Branches = [_|_]
    ;   Name == (;),
        Branches = [Left, _],
        \+ ( nonvar(Left), ( Left = (_ -> _) ; Left = (_ *-> _) ) )
    ).

catch_up([], _).
catch_up([Waiting|Others], Module:Predicate) :-
    (   var(Waiting)
    ->  true
    ;   Waiting = Needed-Test,
        (   ground(Needed)
        ->  call(Module:Test)
        ;   blame(Predicate, "this rule is unsafe: nothing gives a value to a variable of ~s", [Test],
                  "each variable must also be in a condition that is not a negation or a comparison")
        )
    ),
    catch_up(Others, Module:Predicate).
