:- module(games_prove,
          [ prove/2,                    % :Goal, -Proofs
            dead_end/2,                 % :Body, -Proofs
            by_clause/3,                % +Mode, :Goal, -Proof
            users_goal/2                % :Goal, -Home
          ]).
:- set_module(base(system)).
:- use_module(library(lists), [append/3, reverse/2]).
:- use_module(library(prolog_wrap), [current_predicate_wrapper/4]).

/** <module> A meta-interpreter that keeps its proof

```
?- [prolog/games/prove, examples/grundy].
?- prove(( member(X, [1, 2]), X > 1 ), Proofs).
X = 2,
Proofs = [built_in(member(2, [1, 2])), built_in(2>1)].
```

It is the three clauses of every textbook, for `true`, a conjunction and
a call, with one more for each control construct. A proof is one of:

  - rule(Goal, Clause, Body, Proofs), where Proofs are those of Body
  - built_in(Goal), for Prolog's own predicates and its libraries
  - failed(Goal): Goal had no answer
  - run(Goal, AsCalled): Prolog ran Goal, and it can be looked into later

games/derivation.pl looks into the last two, as far as there is room.
*/

:- meta_predicate prove(:, -), dead_end(:, -), by_clause(+, :, -), users_goal(:, -).

% A convention may add predicates to the user's own, and try the goals of a clause in another order.
:- dynamic supplied/1, reordered/3.

deepest(40).

%!  prove(:Goal, -Proofs) is nondet.
%
%   Goal has the answers that Prolog gives, in the same order. Proofs has
%   a proof for each goal of a conjunction.

prove(Module:Goal, Proofs) :-
    deepest(Depth),
    sealed(Goal, in(Module, _, Depth, answers), [], Done),
    reverse(Done, Proofs).

%!  dead_end(:Body, -Proofs) is nondet.
%
%   One way in which Body gets stuck. Proofs ends with the goal that failed.

dead_end(Module:Body, Proofs) :-
    deepest(Depth),
    sealed(Body, in(Module, _, Depth, dead_ends), [], stuck(Done)),
    reverse(Done, Proofs).

%!  by_clause(+Mode, :Goal, -Proof) is nondet.
%
%   Resolve Goal with its clauses. Mode is `answers` or `dead_ends`.

by_clause(Mode, Goal, Proof) :-
    deepest(Depth),
    resolve(Goal, Depth, Mode, Proof).

% A cut discards every choice made since the goal was called, so note where that is.
resolve(Module:Goal, Depth, Mode, rule(Module:Goal, Clause, Body, Proofs)) :-
    prolog_current_choice(Cut),
    clause(Module:Goal, Body, Clause),
    ( reordered(Module:Goal, Body, Goals) -> true ; Goals = Body ),
    solve(Goals, in(Module, Cut, Depth, Mode), [], Result),
    ( Mode == dead_ends -> Result = stuck(Done) ; Result = Done ),
    reverse(Done, Proofs).

% A cut inside a condition or call/1 stays inside it. It gets a choice point of its own to cut
% back to, as *-> may remove the caller's.
sealed(Goal, in(Module, _, Depth, Mode), Done0, Done) :-
    ( true ; fail ),
    prolog_current_choice(Cut),
    solve(Goal, in(Module, Cut, Depth, Mode), Done0, Done).

condition(Goal, in(Module, _, Depth, _), Done0, Done) :-
    sealed(Goal, in(Module, _, Depth, answers), Done0, Done).

% solve(+Body, +Context, +Done0, -Done): Done holds the proofs so far, the latest first.
solve(_, _, stuck(Done), Result) :- !, Result = stuck(Done).
solve(Goal, _, _, _) :- \+ callable(Goal), !, call(Goal).
solve(true, _, Done, Result) :- !, Result = Done.
solve((A, B), In, Done0, Done) :- !,
    solve(A, In, Done0, Done1),
    solve(B, In, Done1, Done).
solve(!, in(_, Cut, _, _), Done0, Done) :- !,
    prolog_cut_to(Cut),
    Done = [built_in(!)|Done0].
solve((If -> Then ; Else), In, Done0, Done) :- !,
    (   condition(If, In, Done0, Done1)
    ->  solve(Then, In, Done1, Done)
    ;   failure(If, In, Failed),
        solve(Else, In, [Failed|Done0], Done)
    ).
solve((If *-> Then ; Else), In, Done0, Done) :- !,
    (   condition(If, In, Done0, Done1)
    *-> solve(Then, In, Done1, Done)
    ;   failure(If, In, Failed),
        solve(Else, In, [Failed|Done0], Done)
    ).
solve((A ; B), In, Done0, Done) :- !,
    ( solve(A, In, Done0, Done) ; solve(B, In, Done0, Done) ).
solve(Module:Goal, in(_, Cut, Depth, Mode), Done0, Done) :- !,
    solve(Goal, in(Module, Cut, Depth, Mode), Done0, Done).
solve((If -> Then), In, Done0, Done) :- !,
    solve((once(If), Then), In, Done0, Done).
solve((If *-> Then), In, Done0, Done) :- !,
    solve((call(If), Then), In, Done0, Done).
solve(Goal, In, Done0, Done) :-
    In = in(Module, _, _, dead_ends),
    \+ Module:Goal,
    !,
    failure(Goal, In, Failed),
    Done = stuck([Failed|Done0]).
solve(once(Goal), In, Done0, Done) :- !,
    once(condition(Goal, In, Done0, Done)).
solve(Call, In, Done0, Done) :-
    called(Call, Goal),
    !,
    condition(Goal, In, Done0, Done).
solve(Goal, in(Module, _, Depth, _), Done, [Proof|Done]) :-
    (   users_goal(Module:Goal, Home), Depth > 0, \+ evaluated_otherwise(Home:Goal)
    ->  Deeper is Depth - 1,
        resolve(Home:Goal, Deeper, answers, Proof)
    ;   has_goals_inside(Module:Goal)
    ->  copy_term(Goal, AsCalled),
        call(Module:Goal),
        Proof = run(Module:Goal, AsCalled)
    ;   call(Module:Goal),
        Proof = built_in(Goal)
    ).

% A copy, as later goals may bind what was free when this one failed.
failure(Goal, in(Module, _, _, _), failed(Module:Copy)) :-
    ( nonvar(Goal), ( Goal = once(Inner) ; called(Goal, Inner) ) -> true ; Inner = Goal ),
    copy_term(Inner, Copy).

called(Call, Goal) :-
    compound(Call),
    compound_name_arguments(Call, call, [Closure|More]),
    extended(Closure, More, Goal).

extended(Closure, More, Goal) :-
    callable(Closure),
    (   Closure = Module:Inner
    ->  Goal = Module:Longer,
        extended(Inner, More, Longer)
    ;   Closure =.. Parts,
        append(Parts, More, All),
        Goal =.. All
    ).

% Tabling ends a left recursion, which resolution alone would follow for ever.
evaluated_otherwise(Goal) :- predicate_property(Goal, tabled).
evaluated_otherwise(Goal) :- current_predicate_wrapper(Goal, _, _, _).

has_goals_inside(Module:Goal) :-
    (   functor(Goal, Name, Arity, _),
        memberchk(Name/Arity, [(\+)/1, not/1, tnot/1, forall/2, findall/3, bagof/3, setof/3, aggregate_all/3])
    ->  true
    ;   users_goal(Module:Goal, _)
    ->  true
    ;   predicate_property(Module:Goal, imported_from(games))
    ).

%!  users_goal(:Goal, -Home) is semidet.
%
%   The clauses of Goal are the user's, and are in the module Home.

users_goal(Module:Goal, Home) :-
    predicate_property(Module:Goal, implementation_module(Home)),
    module_property(Home, class(user)),
    Home \== games,
    \+ \+ predicate_property(Home:Goal, number_of_clauses(_)),
    \+ predicate_property(Home:Goal, transparent),
    \+ predicate_property(Home:Goal, ssu),
    \+ supplied(Home:Goal).
