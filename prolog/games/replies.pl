:- module(games_replies,
          [ assured/3                   % +Side, +Members, -Worths
          ]).
:- set_module(base(system)).
:- use_module(library(aggregate), [aggregate_all/3]).
:- use_module(library(apply), [include/3, maplist/3]).
:- use_module(library(assoc), [get_assoc/3]).
:- use_module(library(lists), [member/2]).
:- use_module(chains, [chain_values/2]).
:- use_module(graph, [same_component/3, vertex/3]).
:- use_module(sides, [backed_up/3, owner/3, result/3, side_graph/2, value_of/3, worth/3]).

/** <module> What our present choices guarantee against the best reply

```
?- [prolog/games], assertz(ending(b, win(first))), assertz(chance(a, again, 0.999999, a)),
   assertz(chance(a, stop, 0.000001, b)), value(a, first, Value).
Value = 1.
```

Where play rarely leaves a component, bounds creep up far too slowly.
This finds exactly where they are heading. A plan lists Id-Choice.
*/

%!  assured(+Side, +Members, -Worths) is det.
%
%   Worths lists Id-Worth for each member of a component.

assured(Side, Members, Worths) :-
    maplist(present_choice(Side), Members, Plan0),
    best_reply(Side, Plan0, Plan, Values),
    findall(Id-worth(Value, 0, Choice), ( member(Id-Choice, Plan), get_assoc(Id, Values, Value) ), Worths).

present_choice(Side, Id, Id-Choice) :-
    (   worth(Side, Id, worth(_, _, Choice)), Choice \== none
    ->  true
    ;   backed_up(Side, Id, worth(_, _, Choice))
    ).

% The opponents switch to a move that is worse for us, or else to a loop that denies us a gain.
best_reply(Side, Plan0, Plan, Values) :-
    maplist(equation(Side), Plan0, Equations),
    chain_values(Equations, Values0),
    (   maplist(lowered(Side, Values0), Plan0, Plan1), Plan1 \== Plan0
    ->  best_reply(Side, Plan1, Plan, Values)
    ;   include(gains(Values0), Plan0, Gaining), trap(Side, Gaining, Trap), Trap \== []
    ->  maplist(trapped(Side, Trap), Plan0, Plan1),
        best_reply(Side, Plan1, Plan, Values)
    ;   Plan-Values = Plan0-Values0
    ).

equation(Side, Id-Choice, Id-Terms) :-
    side_graph(Side, Graph),
    (   vertex(Graph, Id, chance(Total, Shares))
    ->  findall(Next-Share, ( member(Weight-Next, Shares), Share is Weight rdiv Total ), Steps)
    ;   Steps = [Choice-1]
    ),
    maplist(term(Side, Id), Steps, Terms).

term(Side, Id, Next-Share, Term) :-
    side_graph(Side, Graph),
    (   same_component(Graph, Id, Next)
    ->  Term = Next-Share
    ;   value_of(Side, Next, Value),
        Constant is Share * Value,
        Term = one-Constant
    ).

lowered(Side, Values, Id-Choice0, Id-Choice) :-
    (   owner(Side, Id, theirs),
        aggregate_all(min(Value, Next), ( result(Side, Id, Next), value_in(Side, Values, Next, Value) ), min(Least, Lower)),
        get_assoc(Id, Values, Present),
        Least < Present
    ->  Choice = Lower
    ;   Choice = Choice0
    ).

value_in(Side, Values, Id, Value) :-
    (   get_assoc(Id, Values, Found)
    ->  Value = Found
    ;   value_of(Side, Id, Value)
    ).

gains(Values, Id-_) :-
    get_assoc(Id, Values, Value),
    Value > 0.

% The largest part in which the opponents can keep play for ever.
trap(Side, Part0, Trap) :-
    include(stays(Side, Part0), Part0, Part),
    ( Part == Part0 -> Trap = Part ; trap(Side, Part, Trap) ).

stays(Side, Part, Id-Choice) :-
    owner(Side, Id, Owner),
    (   Owner == ours
    ->  memberchk(Choice-_, Part)
    ;   Owner == theirs
    ->  once(( result(Side, Id, Next), memberchk(Next-_, Part) ))
    ;   forall(result(Side, Id, Next), memberchk(Next-_, Part))
    ).

trapped(Side, Trap, Id-Choice0, Id-Choice) :-
    (   memberchk(Id-_, Trap), owner(Side, Id, theirs), result(Side, Id, Next), memberchk(Next-_, Trap)
    ->  Choice = Next
    ;   Choice = Choice0
    ).
