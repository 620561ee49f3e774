:- module(loading_grouping,
          [ split_moves/3               % +Module, +Listing, -Concern
          ]).
:- set_module(base(system)).
:- use_module(library(lists), [member/2]).
:- use_module(library(occurs), [occurrences_of_var/3]).
:- use_module(library(solution_sequences), [limit/2]).
:- use_module(program, [body_goal/2, program_clause/3, reached/3]).
:- use_module(trial, [bounded/2, undoing/1]).

/** <module> A list of moves that bagof/3 or setof/3 splits into several answers

Conventions take only the first, so the other moves are lost without a sign.
*/

%!  split_moves(+Module, +Listing, -Concern) is semidet.
%
%   Listing is the user's goal for the moves of a position, with the list
%   last. A second answer alone is no sign, as it may be a fallback.

split_moves(Module, Listing, warning(Text, Home:Name/Arity)) :-
    functor(Listing, Root, Count),
    arg(Count, Listing, List),
    undoing(bounded(catch(findall(List, limit(2, Module:Listing), [First, Second]), error(_, _), fail), 100_000)),
    is_list(First), is_list(Second),
    member(Lost, Second),
    \+ ( member(Kept, First), Kept =@= Lost ),
    reached(Module, Root/Count, Home:Name/Arity),
    functor(Head, Name, Arity),
    program_clause(Home:Head, Body, _),
    groups(Head, Body, Collector),
    !,
    games_faults:brief(Lost, Move),
    games_faults:brief(Listing, Call),
    format(string(Text), "only the first answer of ~s counts, and it leaves out ~s: ~w/3 gives a list for each \c
                          value of a variable that is not in its template. Write findall/3, or Variable^Goal",
           [Call, Move, Collector]).

groups(Head, Body, Collector) :-
    body_goal(Body, Goal),
    compound(Goal),
    compound_name_arguments(Goal, Collector, [Template, Inner, _]),
    memberchk(Collector, [bagof, setof]),
    term_variables(Inner, Variables),
    member(Variable, Variables),
    \+ quantified(Template^Inner, Variable),
    occurrences_of_var(Variable, Inner, Inside),
    occurrences_of_var(Variable, Head-Body, Inside).

quantified(Goal, Variable) :-
    nonvar(Goal),
    Goal = Bound^Inner,
    ( \+ occurrences_of_var(Variable, Bound, 0) -> true ; quantified(Inner, Variable) ).
