:- module(games_tree,
          [ root/5,                     % +Algorithm, +Options, +Seat, +Position, -Node
            expand/2,                   % +Node, -Kind
            unfold/2,                   % +Node, -Kind
            returned/3,                 % +Node, +Window, +Value
            node_trace/2,               % +Node, -Trace
            node_place/3                % +Node, -Position, -Key
          ]).
:- set_module(base(system)).
:- set_prolog_flag(optimise, true).
:- use_module(library(assoc), [empty_assoc/1, get_assoc/3, put_assoc/4]).
:- use_module(library(lists), [nth0/3]).
:- use_module(library(option), [option/2]).
:- use_module(library(pairs), [pairs_keys_values/3]).
:- use_module(faults, [refuse/1]).
:- use_module(limits, [estimates/2, has_horizon/1, horizon/2, leaf_payoffs/3, limits/2, moves_to_try/5]).
:- use_module(positions, [node/2, played/2, position_key/2]).
:- use_module(tables, [count_node/0]).
:- use_module(trace, [entered/4, left/3, new_trace/2]).

/** <module> The game tree that the textbook searches walk

```
?- [prolog/games/session, prolog/games/tree, examples/grundy].
?- question([2], Position), root(minimax, [], 0, Position, Root), expand(Root, Kind).
Kind = leaf(-1).
```

The tree is made on demand. One player is max, and all the others are
min. A node knows its ancestors only, so memory is linear in the depth.
Limits act here, so the searches know nothing of them.
*/

%!  root(+Algorithm, +Options, +Seat, +Position, -Node) is det.
%
%   Node starts a search in which Seat is max. The options are those of
%   limits/2 and new_trace/2, and trusted(Low-High) for bounds on the
%   leaves that have been checked.

root(Algorithm, Options, Seat, Position, tree(Search, Position, 0, Ancestors)) :-
    Search = search(Algorithm, Seat, Limits, Bounds, Trace),
    limits(Options, Limits),
    ( option(trusted(Trusted), Options) -> Bounds = Trusted ; Bounds = none ),
    new_trace(Options, Trace),
    empty_assoc(Ancestors).

%!  expand(+Node, -Kind) is det.
%
%   Kind is leaf(Value), max(Children), min(Children), chance(Outcomes)
%   or, where the leaves are bounded, chance(Outcomes, Low-High). A child
%   is Move-Node, and an outcome is Probability-Child.

expand(Node, Kind) :-
    Node = tree(search(_, Seat, _, Bounds, _), _, _, _),
    unfold(Node, Unfolded),
    seen_by(Unfolded, Seat, Bounds, Kind).

seen_by(end(Payoffs), Seat, _, leaf(Value)) :-
    nth0(Seat, Payoffs, Value).
seen_by(turn(Mover, Children), Seat, _, Kind) :-
    ( Mover == Seat -> Kind = max(Children) ; Kind = min(Children) ).
seen_by(chance(Outcomes), _, Bounds, Kind) :-
    ( Bounds == none -> Kind = chance(Outcomes) ; Kind = chance(Outcomes, Bounds) ).

%!  unfold(+Node, -Kind) is det.
%
%   As expand/2, but taking no side: Kind is end(Payoffs),
%   turn(Seat, Children) or chance(Outcomes).

unfold(tree(Search, Position, Depth, Ancestors0), Kind) :-
    Search = search(_, _, Limits, _, Trace),
    count_node,
    node(Position, Node),
    (   Node = end(Payoffs, _)
    ->  leaf_payoffs(Limits, Payoffs, Worths),
        Kind-Sight = end(Worths)-leaf(end, Worths)
    ;   horizon(Limits, Depth)
    ->  estimates(Position, Estimates),
        Kind-Sight = end(Estimates)-leaf(estimate, Estimates)
    ;   descend(Search, Position, Ancestors0, Ancestors),
        Deeper is Depth + 1,
        branches(Node, below(Search, Deeper, Ancestors), Kind, Sight)
    ),
    entered(Trace, Position, Depth, Sight).

% A depth limit ends every line, so cycles do no harm there.
descend(search(Algorithm, _, Limits, _, _), Position, Ancestors0, Ancestors) :-
    (   has_horizon(Limits)
    ->  Ancestors = Ancestors0
    ;   position_key(Position, Key),
        \+ get_assoc(Key, Ancestors0, _)
    ->  put_assoc(Key, Ancestors0, seen, Ancestors)
    ;   played(Position, Moves),
        refuse(cycle(Algorithm, Moves))
    ).

branches(turn(Mover, Moves), Below, turn(Mover, Children), fork(Side, Tried, [], Dropped)) :-
    Below = below(search(_, Seat, Limits, _, _), _, _),
    ( Mover == Seat -> Side = max ; Side = min ),
    numbered(Moves, 1, Numbered),
    moves_to_try(Limits, Mover, Numbered, Tried, Dropped),
    children(Tried, Below, Children).
branches(chance(Outcomes), Below, chance(Weighed), fork(chance, Numbered, Probabilities, [])) :-
    pairs_keys_values(Outcomes, Probabilities, Moves),
    numbered(Moves, 1, Numbered),
    children(Numbered, Below, Children),
    pairs_keys_values(Weighed, Probabilities, Children).
branches(simultaneous(_, _), _, _, _) :-
    refuse(simultaneous_moves).

numbered([], _, []).
numbered([Move|Moves], Number, [Number-Move|Numbered]) :-
    Next is Number + 1,
    numbered(Moves, Next, Numbered).

children([], _, []).
children([_-(Move-Next)|Moves], Below, [Move-tree(Search, Next, Depth, Ancestors)|Children]) :-
    Below = below(Search, Depth, Ancestors),
    children(Moves, Below, Children).

%!  returned(+Node, +Window, +Value) is det.
%
%   A search tells what it found at Node, in case it is being recorded.

returned(Node, Window, Value) :-
    node_trace(Node, Trace),
    left(Trace, Window, Value).

%!  node_trace(+Node, -Trace) is det.

node_trace(tree(search(_, _, _, _, Trace), _, _, _), Trace).

%!  node_place(+Node, -Position, -Key) is det.
%
%   Nodes of one tree that have the same Key have the same subtree.

node_place(tree(search(_, _, Limits, _, _), Position, Depth, _), Position, Key) :-
    position_key(Position, Hash),
    ( has_horizon(Limits) -> Key = Depth-Hash ; Key = Hash ).
