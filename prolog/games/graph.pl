:- module(games_graph,
          [ game_graph/2,               % +Position, -Graph
            graph_size/2,               % +Graph, -Count
            vertex/3,                   % +Graph, ?Id, -Vertex
            vertex_key/3,               % +Graph, +Id, -Key
            successors/2,               % +Vertex, -Ids
            predecessors/3,             % +Graph, +Id, -Ids
            component/2,                % +Graph, -Ids
            same_component/3            % +Graph, +Id, +Id
          ]).
:- set_module(base(system)).
:- set_prolog_flag(optimise, true).
:- use_module(library(apply), [exclude/3, foldl/4, maplist/3]).
:- use_module(library(lists), [list_to_set/2, member/2, numlist/3]).
:- use_module(library(pairs), [pairs_keys_values/3, pairs_values/2]).
:- use_module(faults, [refuse/1]).
:- use_module(positions, [node/2, symmetric_key/2]).
:- use_module(tables, [count_node/0]).

/** <module> All reachable positions, as a graph in strongly connected components

```
?- [prolog/games/session, prolog/games/graph, examples/grundy].
?- question([4], Position), game_graph(Position, Graph), vertex(Graph, 1, Vertex).
Vertex = turn(0, [2]).
```

A vertex is end(Payoffs), turn(Seat, Ids) or chance(Total, Shares), where
Shares lists Weight-Id and the whole weights sum to Total. A component
is a largest set of positions that can all lead to one another.
*/

%!  game_graph(+Position, -Graph) is det.
%
%   Position gets the number 1.

game_graph(Position, graph(Keys, Vertices, Predecessors, Leaders, Components)) :-
    setup_call_cleanup(trie_new(Ids),
                       ( identify(Ids, Position, _, 0-Queue, Found), explore(Queue, Ids, Found, Pairs) ),
                       trie_destroy(Ids)),
    pairs_keys_values(Pairs, KeyList, VertexList),
    Keys =.. [keys|KeyList],
    Vertices =.. [vertices|VertexList],
    reversed_edges(Vertices, Predecessors),
    components(Vertices, Predecessors, Leaders, Components).

% Breadth first, so that a fault is met by a shortest play. The queue is an open list.
explore(Queue, Ids, Found0, Pairs) :-
    (   var(Queue)
    ->  Pairs = []
    ;   Queue = [Key-Position|Waiting],
        count_node,
        node(Position, Node),
        numbered(Node, Ids, Vertex, Found0, Found),
        Pairs = [Key-Vertex|Rest],
        explore(Waiting, Ids, Found, Rest)
    ).

identify(Ids, Position, Id, Count-Tail, Found) :-
    symmetric_key(Position, Key),
    (   trie_lookup(Ids, Key, Id)
    ->  Found = Count-Tail
    ;   Id is Count + 1,
        trie_insert(Ids, Key, Id),
        Tail = [Key-Position|NewTail],
        Found = Id-NewTail
    ).

numbered(end(Payoffs, _), _, end(Payoffs), Found, Found).
numbered(turn(Seat, Moves), Ids, turn(Seat, Distinct), Found0, Found) :-
    identify_all(Moves, Ids, Results, Found0, Found),
    list_to_set(Results, Distinct).
numbered(chance(Outcomes), Ids, chance(Total, Shares), Found0, Found) :-
    exclude(impossible, Outcomes, Possible),
    pairs_keys_values(Possible, Probabilities, Moves),
    identify_all(Moves, Ids, Results, Found0, Found),
    foldl(common_denominator, Probabilities, 1, Total),
    maplist(times(Total), Probabilities, Weights),
    pairs_keys_values(Shares, Weights, Results).
numbered(simultaneous(_, _), _, _, _, _) :-
    refuse(simultaneous_moves).

identify_all([], _, [], Found, Found).
identify_all([_-Next|Moves], Ids, [Id|Results], Found0, Found) :-
    identify(Ids, Next, Id, Found0, Found1),
    identify_all(Moves, Ids, Results, Found1, Found).

impossible(0-_).
common_denominator(Probability, Total0, Total) :- Total is lcm(Total0, denominator(Probability)).
times(A, B, Product) :- Product is A * B.

reversed_edges(Vertices, Predecessors) :-
    functor(Vertices, _, Count),
    findall([], between(1, Count, _), Empty),
    Predecessors =.. [predecessors|Empty],
    numlist(1, Count, Ids),
    foldl(add_edges(Vertices), Ids, Predecessors, _).

add_edges(Vertices, Id, Predecessors, Predecessors) :-
    arg(Id, Vertices, Vertex),
    successors(Vertex, Results),
    foldl(add_edge(Id), Results, Predecessors, _).

add_edge(From, To, Predecessors, Predecessors) :-
    arg(To, Predecessors, Others),
    setarg(To, Predecessors, [From|Others]).

% Kosaraju's two passes. An unbound argument marks a vertex not yet visited.
components(Vertices, Predecessors, Leaders, Components) :-
    functor(Vertices, _, Count),
    functor(Visited, visited, Count),
    functor(Leaders, leaders, Count),
    finish(Vertices, Visited, 1, [], LastFinishedFirst),
    foldl(gather_component(Predecessors, Leaders), LastFinishedFirst, [], Components).

finish(Vertices, Visited, Id, Order0, Order) :-
    arg(Id, Visited, Mark),
    (   nonvar(Mark)
    ->  Order = Order0
    ;   Mark = visited,
        arg(Id, Vertices, Vertex),
        successors(Vertex, Results),
        foldl(finish(Vertices, Visited), Results, Order0, Order1),
        Order = [Id|Order1]
    ).

gather_component(Predecessors, Leaders, Id, Components0, Components) :-
    gather(Predecessors, Leaders, Id, Id, [], Members),
    (   Members == []
    ->  Components = Components0
    ;   sort(0, @>=, Members, FarthestFirst),
        Components = [FarthestFirst|Components0]
    ).

gather(Predecessors, Leaders, Leader, Id, Members0, Members) :-
    arg(Id, Leaders, Mark),
    (   nonvar(Mark)
    ->  Members = Members0
    ;   Mark = Leader,
        arg(Id, Predecessors, Earlier),
        foldl(gather(Predecessors, Leaders, Leader), Earlier, [Id|Members0], Members)
    ).

%!  graph_size(+Graph, -Count) is det.
%!  vertex(+Graph, ?Id, -Vertex) is nondet.
%!  vertex_key(+Graph, +Id, -Key) is det.
%!  predecessors(+Graph, +Id, -Ids) is det.

graph_size(graph(Keys, _, _, _, _), Count) :- functor(Keys, _, Count).
vertex(graph(_, Vertices, _, _, _), Id, Vertex) :- arg(Id, Vertices, Vertex).
vertex_key(graph(Keys, _, _, _, _), Id, Key) :- arg(Id, Keys, Key).
predecessors(graph(_, _, Predecessors, _, _), Id, Ids) :- arg(Id, Predecessors, Ids).

%!  successors(+Vertex, -Ids) is det.

successors(end(_), []).
successors(turn(_, Ids), Ids).
successors(chance(_, Shares), Ids) :- pairs_values(Shares, Ids).

%!  component(+Graph, -Ids) is multi.
%
%   Each component comes after all those that it can lead to.

component(graph(_, _, _, _, Components), Ids) :-
    member(Ids, Components).

%!  same_component(+Graph, +Id, +Id) is semidet.

same_component(graph(_, _, _, Leaders, _), A, B) :-
    arg(A, Leaders, Leader),
    arg(B, Leaders, Leader).
