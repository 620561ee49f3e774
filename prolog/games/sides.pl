:- module(games_sides,
          [ new_side/4,                 % +Graph, +Team, +Unit, -Side
            side_graph/2,               % +Side, -Graph
            owner/3,                    % +Side, +Id, -Owner
            result/3,                   % +Side, +Id, -Next
            exit/4,                     % +Side, +Members, -Id, -Exit
            worth/3,                    % +Side, +Id, -Worth
            value_of/3,                 % +Side, +Id, -Value
            set_worth/3,                % +Side, +Id, +Worth
            backed_up/3                 % +Side, +Id, -Worth
          ]).
:- set_module(base(system)).
:- set_prolog_flag(optimise, true).
:- use_module(library(lists), [member/2, nth0/3]).
:- use_module(graph, [graph_size/2, same_component/3, successors/2, vertex/3]).

/** <module> What each vertex of a graph is worth to one side

```
?- [prolog/games/session, prolog/games/graph, prolog/games/sides, examples/grundy].
?- question([2], Position), game_graph(Position, Graph), new_side(Graph, for(0), 1, Side),
   backed_up(Side, 1, Worth).
Worth = worth(-1, 0, none).
```

The team for(Seat) is that player. The team against(Seat) is all the
others, who gain what Seat loses. A worth is worth(Value, Distance,
Choice): a value that the team is sure of, in units of 1/Unit, the moves
to the end, and the vertex to move to.
*/

%!  new_side(+Graph, +Team, +Unit, -Side) is det.
%!  side_graph(+Side, -Graph) is det.

new_side(Graph, Team, Unit, side(Graph, Team, Unit, Worths)) :-
    graph_size(Graph, Count),
    functor(Worths, worths, Count).

side_graph(side(Graph, _, _, _), Graph).

%!  result(+Side, +Id, -Next) is nondet.
%!  exit(+Side, +Members, -Id, -Exit) is nondet.
%
%   Id can lead to Next; and the member Id can leave its component for Exit.

result(Side, Id, Next) :-
    side_graph(Side, Graph),
    vertex(Graph, Id, Vertex),
    successors(Vertex, Results),
    member(Next, Results).

exit(Side, Members, Id, Exit) :-
    side_graph(Side, Graph),
    member(Id, Members),
    result(Side, Id, Exit),
    \+ same_component(Graph, Id, Exit).

%!  worth(+Side, +Id, -Worth) is det.
%!  value_of(+Side, +Id, -Value) is det.
%!  set_worth(+Side, +Id, +Worth) is det.

worth(side(_, _, _, Worths), Id, Worth) :- arg(Id, Worths, Worth).
value_of(side(_, _, _, Worths), Id, Value) :- arg(Id, Worths, worth(Value, _, _)).
set_worth(side(_, _, _, Worths), Id, Worth) :- nb_setarg(Id, Worths, Worth).

%!  owner(+Side, +Id, -Owner) is det.
%
%   Who moves at an inner vertex: `ours`, `theirs` or `chance`.

owner(side(Graph, Team, _, _), Id, Owner) :-
    vertex(Graph, Id, Vertex),
    (   Vertex = turn(Seat, _)
    ->  ( in_team(Team, Seat) -> Owner = ours ; Owner = theirs )
    ;   Owner = chance
    ).

in_team(for(Seat), Seat).
in_team(against(Other), Seat) :- Seat \== Other.

%!  backed_up(+Side, +Id, -Worth) is det.
%
%   One step of minimax, from the worths of the successors. Of equal
%   values a mover takes the fastest gain or the slowest loss.

backed_up(Side, Id, Worth) :-
    Side = side(Graph, _, _, _),
    vertex(Graph, Id, Vertex),
    step(Vertex, Side, Worth).

step(end(Payoffs), side(_, Team, Unit, _), worth(Value, 0, none)) :-
    arg(1, Team, Seat),
    nth0(Seat, Payoffs, Payoff),
    ( Team = for(_) -> Value is Payoff * Unit ; Value is -Payoff * Unit ).
step(turn(Seat, [First|Rest]), Side, worth(Value, Distance, Choice)) :-
    Side = side(_, Team, _, Worths),
    ( in_team(Team, Seat) -> Sign = 1 ; Sign = -1 ),
    preferred(Rest, Worths, Sign, First, Choice),
    arg(Choice, Worths, worth(Value, Further, _)),
    Distance is Further + 1.
step(chance(Total, Shares), side(_, _, _, Worths), worth(Value, 0, none)) :-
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
