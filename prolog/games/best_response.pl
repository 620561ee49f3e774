:- module(games_best_response,
          [ against_best_response/3     % +Valuation, +Members, -Worths
          ]).
:- set_module(base(system)).
:- use_module(library(aggregate), [aggregate_all/3]).
:- use_module(library(apply), [include/3, maplist/3]).
:- use_module(library(assoc), [get_assoc/3]).
:- use_module(library(lists), [member/2]).
:- use_module(markov_chains, [chain_values/2]).
:- use_module(graph, [same_component/3, vertex/3]).
:- use_module(valuation, [backed_up/3, owner/3, result/3, graph_of/2, value_of/3, worth/3]).

/** <module> What our present choices guarantee against the best response

```
?- [prolog/games], assertz(ending(b, win(first))), assertz(chance(a, again, 0.999999, a)),
   assertz(chance(a, stop, 0.000001, b)), value(a, first, Value).
Value = 1.
```

Where play rarely leaves a component, bounds creep up far too slowly.
This finds exactly where they are heading, by strategy iteration for the
opponents. A plan lists Id-Choice.
*/

%!  against_best_response(+Valuation, +Members, -Worths) is det.
%
%   Worths lists Id-Worth for each member of a component.

against_best_response(Valuation, Members, Worths) :-
    maplist(present_choice(Valuation), Members, Plan0),
    best_response(Valuation, Plan0, Plan, Values),
    findall(Id-worth(Value, 0, Choice), ( member(Id-Choice, Plan), get_assoc(Id, Values, Value) ), Worths).

present_choice(Valuation, Id, Id-Choice) :-
    (   worth(Valuation, Id, worth(_, _, Choice)), Choice \== none
    ->  true
    ;   backed_up(Valuation, Id, worth(_, _, Choice))
    ).

% The opponents switch to a move that is worse for us, or else to a loop that denies us a gain.
best_response(Valuation, Plan0, Plan, Values) :-
    maplist(equation(Valuation), Plan0, Equations),
    chain_values(Equations, Values0),
    (   maplist(lowered(Valuation, Values0), Plan0, Plan1), Plan1 \== Plan0
    ->  best_response(Valuation, Plan1, Plan, Values)
    ;   include(gains(Values0), Plan0, Gaining), trap(Valuation, Gaining, Trap), Trap \== []
    ->  maplist(trapped(Valuation, Trap), Plan0, Plan1),
        best_response(Valuation, Plan1, Plan, Values)
    ;   Plan-Values = Plan0-Values0
    ).

equation(Valuation, Id-Choice, Id-Terms) :-
    graph_of(Valuation, Graph),
    (   vertex(Graph, Id, chance(Total, Shares))
    ->  findall(Next-Share, ( member(Weight-Next, Shares), Share is Weight rdiv Total ), Steps)
    ;   Steps = [Choice-1]
    ),
    maplist(term(Valuation, Id), Steps, Terms).

term(Valuation, Id, Next-Share, Term) :-
    graph_of(Valuation, Graph),
    (   same_component(Graph, Id, Next)
    ->  Term = Next-Share
    ;   value_of(Valuation, Next, Value),
        Constant is Share * Value,
        Term = one-Constant
    ).

lowered(Valuation, Values, Id-Choice0, Id-Choice) :-
    (   owner(Valuation, Id, theirs),
        aggregate_all(min(Value, Next),
                      ( result(Valuation, Id, Next), value_in(Valuation, Values, Next, Value) ),
                      min(Least, Lower)),
        get_assoc(Id, Values, Present),
        Least < Present
    ->  Choice = Lower
    ;   Choice = Choice0
    ).

value_in(Valuation, Values, Id, Value) :-
    (   get_assoc(Id, Values, Found)
    ->  Value = Found
    ;   value_of(Valuation, Id, Value)
    ).

gains(Values, Id-_) :-
    get_assoc(Id, Values, Value),
    Value > 0.

% The largest part in which the opponents can keep play for ever. It holds their end components.
trap(Valuation, Part0, Trap) :-
    include(stays(Valuation, Part0), Part0, Part),
    ( Part == Part0 -> Trap = Part ; trap(Valuation, Part, Trap) ).

stays(Valuation, Part, Id-Choice) :-
    owner(Valuation, Id, Owner),
    (   Owner == ours
    ->  memberchk(Choice-_, Part)
    ;   Owner == theirs
    ->  once(( result(Valuation, Id, Next), memberchk(Next-_, Part) ))
    ;   forall(result(Valuation, Id, Next), memberchk(Next-_, Part))
    ).

trapped(Valuation, Trap, Id-Choice0, Id-Choice) :-
    (   memberchk(Id-_, Trap), owner(Valuation, Id, theirs), result(Valuation, Id, Next), memberchk(Next-_, Trap)
    ->  Choice = Next
    ;   Choice = Choice0
    ).
