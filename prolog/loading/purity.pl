:- module(loading_purity,
          [ impurity/3,                 % +Module, +Start, -Concern
            randomness/4                % +Module, +Predicates, +Trial, -Concern
          ]).
:- set_module(base(system)).
:- use_module(library(lists), [member/2]).
:- use_module('../games/contract', [by_rules/1, provider/2]).
:- use_module('../games/faults', [fault/1, wording/4]).
:- use_module(program, [changes/3, reached/3, reached_goal/3]).
:- autoload(library(occurs), [sub_term/2]).
:- autoload(trial, [answers_vary/2, trial_plays/2, undoing/1, unsearchable/2]).

/** <module> Whether the rules give the same answers each time they are asked

A concern is warning(Text), or doubt(Text) if nothing may be called proved.
*/

%!  impurity(+Module, +Start, -Concern) is semidet.
%
%   Moves that change the database may only be counting or caching, so the
%   plays decide. Where the state does hold a game, `pysolve check` must
%   still be able to load it and find the fault.

impurity(Module, Start, doubt(Text)) :-
    once(reads_what_it_changes(Module)),
    undoing(( visits(Start, Visits), unsearchable(Visits, Fault) )),
    (   Fault = state_stays(_)
    ->  fault(Fault)
    ;   wording(Fault, _, Message, Why),
        format(string(Text), "~s, so no result can be trusted; ~s", [Message, Why])
    ).

reads_what_it_changes(Module) :-
    provider(move, _:Move),
    reached_goal(Module, Move, system:Change),
    changes(Change, Name, Arity),
    (   Change = retract(_)
    ;   provider(_, _:Head),
        functor(Head, Root, Count),
        reached(Module, Root/Count, _:Name/Arity)
    ).

visits(played(Visits), Visits).
visits(given(State), Visits) :- trial_plays(State, Visits).
visits(none, Visits) :-
    catch(by_rules(initial(State)), error(_, _), fail),
    trial_plays(State, Visits).

%!  randomness(+Module, +Predicates, +Trial, -Concern) is nondet.
%
%   Some of Predicates, the rules, draw random numbers. Trial is a start,
%   or played(Visits).

randomness(Module, Predicates, _, warning(Text)) :-
    once(( member(Start, Predicates), gives_the_start(Start), draws(Module, Start, _) )),
    format(string(Text), "~q is random, so any result is for the one start that it gave", [Start]).
randomness(Module, Predicates, Trial, Concern) :-
    once(( member(Rule, Predicates),
           \+ gives_the_start(Rule),
           \+ memberchk(Rule, [show/1, estimate/3]),
           draws(Module, Rule, Source) )),
    (   undoing(( visits(Trial, Visits), answers_vary(Visits, thorough) ))
    ->  Concern = doubt(Text),
        Effect = "and the same position gets different answers when asked again, so no result can be trusted"
    ;   Concern = warning(Text),
        Effect = "so results hold only if that changes nothing but the order of moves, as in the trial plays"
    ),
    format(string(Text), "~q calls ~q, ~s; write a random event with chance/4", [Rule, Source, Effect]).

gives_the_start(Name/_) :-
    memberchk(Name, [initial, initial_state, initialize, init]).

draws(Module, Root/Count, Name/Arity) :-
    functor(Head, Root, Count),
    reached_goal(Module, Head, system:Goal),
    functor(Goal, Called, CalledArity, _),
    (   ( memberchk(Called, [maybe, randseq, randset]) ; sub_atom(Called, 0, _, _, random) )
    ->  Name/Arity = Called/CalledArity
    ;   memberchk(Called, [is, <, >, =<, >=, =:=, =\=]),
        sub_term(Function, Goal),
        callable(Function),
        functor(Function, Name, Arity, _),
        memberchk(Name/Arity, [random/1, random_float/0])
    ).
