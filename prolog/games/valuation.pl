:- module(games_valuation,
          [ new_valuation/4,            % +Graph, +Team, +Unit, -Valuation
            graph_of/2,                 % +Valuation, -Graph
            owner/3,                    % +Valuation, +Id, -Owner
            result/3,                   % +Valuation, +Id, -Next
            exit/4,                     % +Valuation, +Members, -Id, -Exit
            worth/3,                    % +Valuation, +Id, -Worth
            value_of/3,                 % +Valuation, +Id, -Value
            set_worth/3,                % +Valuation, +Id, +Worth
            backed_up/3                 % +Valuation, +Id, -Worth
          ]).
:- set_module(base(system)).
:- set_prolog_flag(optimise, true).
:- use_module(library(lists), [member/2, nth0/3]).
:- use_module(graph, [graph_size/2, same_component/3, successors/2, vertex/3]).

/** <module> A valuation: what each vertex of a graph is worth to one team

```
?- [prolog/games/session, prolog/games/graph, prolog/games/valuation, examples/grundy].
?- question([2], Position), game_graph(Position, Graph), new_valuation(Graph, for(0), 1, Valuation),
   backed_up(Valuation, 1, Worth).
Worth = worth(-1, 0, none).
```

The team for(Seat) is that player. The team against(Seat) is all the
others, who gain what Seat loses. A worth is worth(Value, Distance,
Choice): a value that the team is sure of, in units of 1/Unit, the moves
to the end, and the vertex to move to.
*/

%!  new_valuation(+Graph, +Team, +Unit, -Valuation) is det.
%!  graph_of(+Valuation, -Graph) is det.

new_valuation(Graph, Team, Unit, valuation(Graph, Team, Unit, Worths)) :-
    graph_size(Graph, Count),
    functor(Worths, worths, Count).

graph_of(valuation(Graph, _, _, _), Graph).

%!  result(+Valuation, +Id, -Next) is nondet.
%!  exit(+Valuation, +Members, -Id, -Exit) is nondet.
%
%   Id can lead to Next; and the member Id can leave its component for Exit.

result(Valuation, Id, Next) :-
    graph_of(Valuation, Graph),
    vertex(Graph, Id, Vertex),
    successors(Vertex, Results),
    member(Next, Results).

exit(Valuation, Members, Id, Exit) :-
    graph_of(Valuation, Graph),
    member(Id, Members),
    result(Valuation, Id, Exit),
    \+ same_component(Graph, Id, Exit).

%!  worth(+Valuation, +Id, -Worth) is det.
%!  value_of(+Valuation, +Id, -Value) is det.
%!  set_worth(+Valuation, +Id, +Worth) is det.

worth(valuation(_, _, _, Worths), Id, Worth) :- arg(Id, Worths, Worth).
value_of(valuation(_, _, _, Worths), Id, Value) :- arg(Id, Worths, worth(Value, _, _)).
set_worth(valuation(_, _, _, Worths), Id, Worth) :- nb_setarg(Id, Worths, Worth).

%!  owner(+Valuation, +Id, -Owner) is det.
%
%   Who moves at an inner vertex: `ours`, `theirs` or `chance`.

owner(valuation(Graph, Team, _, _), Id, Owner) :-
    vertex(Graph, Id, Vertex),
    (   Vertex = turn(Seat, _)
    ->  ( in_team(Team, Seat) -> Owner = ours ; Owner = theirs )
    ;   Owner = chance
    ).

in_team(for(Seat), Seat).
in_team(against(Other), Seat) :- Seat \== Other.

%!  backed_up(+Valuation, +Id, -Worth) is det.
%
%   One step of minimax, from the worths of the successors. Of equal
%   values a mover takes the fastest gain or the slowest loss.

backed_up(Valuation, Id, Worth) :-
    Valuation = valuation(Graph, _, _, _),
    vertex(Graph, Id, Vertex),
    step(Vertex, Valuation, Worth).

step(end(Payoffs), valuation(_, Team, Unit, _), worth(Value, 0, none)) :-
    arg(1, Team, Seat),
    nth0(Seat, Payoffs, Payoff),
    ( Team = for(_) -> Value is Payoff * Unit ; Value is -Payoff * Unit ).
step(turn(Seat, [First|Rest]), Valuation, worth(Value, Distance, Choice)) :-
    Valuation = valuation(_, Team, _, Worths),
    ( in_team(Team, Seat) -> Sign = 1 ; Sign = -1 ),
    preferred(Rest, Worths, Sign, First, Choice),
    arg(Choice, Worths, worth(Value, Further, _)),
    Distance is Further + 1.
step(chance(Total, Shares), valuation(_, _, _, Worths), worth(Value, 0, none)) :-
    weighed(Shares, Worths, 0, Sum),
    Value is Sum rdiv Total.

preferred([], _, _, Best, Best).
preferred([Id|Ids], Worths, Sign, Best0, Best) :-
    arg(Id, Worths, worth(Value, Distance, _)),
    arg(Best0, Worths, worth(Value0, Distance0, _)),
    (   (   Value =:= Value0
        ->  Sign * sign(Value) * (Distance0 - Distance) > 0
        ;   Sign * (Value - Value0) > 0
        )
    ->  preferred(Ids, Worths, Sign, Id, Best)
    ;   preferred(Ids, Worths, Sign, Best0, Best)
    ).

weighed([], _, Sum, Sum).
weighed([Weight-Id|Shares], Worths, Sum0, Sum) :-
    arg(Id, Worths, worth(Value, _, _)),
    Sum1 is Sum0 + Weight * Value,
    weighed(Shares, Worths, Sum1, Sum).
