:- module(games_tree,
          [ root/4,                     % +Algorithm, +Seat, +Position, -Node
            expand/2,                   % +Node, -Kind
            unfold/2,                   % +Node, -Kind
            leaves_cancelled/0
          ]).
:- set_module(base(system)).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(assoc), [empty_assoc/1, get_assoc/3, put_assoc/4]).
:- use_module(library(lists), [nth0/3]).
:- use_module(faults, [refuse/1]).
:- use_module(positions, [node/2, played/2, position_key/2]).
:- use_module(tables, [count_node/0]).

/** <module> The game tree that the textbook searches walk

```
?- question([2], Position), root(minimax, 0, Position, Root), expand(Root, Kind).
Kind = leaf(-1).
```

The tree is made on demand. One player is max, and all the others are
min. A node knows its ancestors only, so memory is linear in the depth.
*/

%!  root(+Algorithm, +Seat, +Position, -Node) is det.
%
%   Node starts a search in which Seat is max.

root(Algorithm, Seat, Position, tree(search(Algorithm, Seat), Position, Ancestors)) :-
    nb_setval(games_cancelled, true),
    empty_assoc(Ancestors).

%!  expand(+Node, -Kind) is det.
%
%   Kind is leaf(Value), max(Children), min(Children) or
%   chance(Outcomes). A child is Move-Node, and an outcome is
%   Probability-Child.

expand(Node, Kind) :-
    Node = tree(search(_, Seat), _, _),
    unfold(Node, Unfolded),
    seen_by(Unfolded, Seat, Kind).

seen_by(end(Payoffs), Seat, leaf(Value)) :-
    nth0(Seat, Payoffs, Value),
    (   Payoffs = [A, B], A + B =:= 0
    ->  true
    ;   nb_setval(games_cancelled, false)
    ).
seen_by(turn(Mover, Children), Seat, Kind) :-
    (   Mover == Seat
    ->  Kind = max(Children)
    ;   Kind = min(Children)
    ).
seen_by(chance(Outcomes), _, chance(Outcomes)).

%!  leaves_cancelled is semidet.
%
%   There are two players, and their payoffs were opposite at every leaf
%   that the last search read.

leaves_cancelled :-
    nb_getval(games_cancelled, true).

%!  unfold(+Node, -Kind) is det.
%
%   As expand/2, but taking no side: Kind is end(Payoffs),
%   turn(Seat, Children) or chance(Outcomes).

unfold(tree(Search, Position, Ancestors0), Kind) :-
    count_node,
    node(Position, Node),
    (   Node = end(Payoffs, _)
    ->  Kind = end(Payoffs)
    ;   descend(Search, Position, Ancestors0, Ancestors),
        branches(Node, Search, Ancestors, Kind)
    ).

descend(search(Algorithm, _), Position, Ancestors0, Ancestors) :-
    position_key(Position, Key),
    (   get_assoc(Key, Ancestors0, _)
    ->  played(Position, Moves),
        refuse(cycle(Algorithm, Moves))
    ;   put_assoc(Key, Ancestors0, seen, Ancestors)
    ).

branches(turn(Seat, Moves), Search, Ancestors, turn(Seat, Children)) :-
    maplist(child(Search, Ancestors), Moves, Children).
branches(chance(Outcomes), Search, Ancestors, chance(Children)) :-
    maplist(outcome(Search, Ancestors), Outcomes, Children).
branches(simultaneous(_, _), _, _, _) :-
    refuse(simultaneous_moves).

child(Search, Ancestors, Move-Next, Move-tree(Search, Next, Ancestors)).

outcome(Search, Ancestors, Probability-Move, Probability-Child) :-
    child(Search, Ancestors, Move, Child).
