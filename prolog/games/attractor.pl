:- module(games_attractor,
          [ attractor/5                 % +Valuation, +Members, +Aim, :Cap, -Found
          ]).
:- set_module(base(system)).
:- set_prolog_flag(optimise, true).
:- use_module(library(apply), [foldl/4]).
:- use_module(library(heaps), [add_to_heap/4, get_from_heap/4, list_to_heap/2]).
:- use_module(graph, [predecessors/3, same_component/3, successors/2, vertex/3]).
:- use_module(valuation, [exit/4, owner/3, graph_of/2, worth/3]).

/** <module> Attractors: who can force play out of a component, and at what gain

```
?- [prolog/games, examples/won_beside_a_loop], win(0), best_move(0, Move).
Move = 107.
```

This is the retrograde step. Work backwards from the best exits: a
vertex is settled by the first settled move of the side that wants to
leave, and by the last move of the side that would rather stay.
*/

:- meta_predicate attractor(+, +, +, 3, -).

%!  attractor(+Valuation, +Members, +Aim, :Cap, -Found) is det.
%
%   Found lists Id-worth(Level, Distance, Choice) for the members from
%   which an exit can be forced whose value is Level or more (Aim is
%   `gain`), or whose value is -Level or less (Aim is `loss`, and chance
%   sides with the opponents). Level is positive, and at each vertex is
%   lowered by call(Cap, Id, Level0, Level).

attractor(Valuation, Members, Aim, Cap, Found) :-
    findall(Event, exit_event(Valuation, Members, Aim, Event), Exits),
    list_to_heap(Exits, Events),
    setup_call_cleanup(trie_new(Heard), spread(Events, work(Valuation, Aim, Cap, Heard), Found), trie_destroy(Heard)).

% The heap gives the highest level first, and the nearest end within a level.
exit_event(Valuation, Members, Aim, priority(Negated, Distance)-(Id-Exit)) :-
    exit(Valuation, Members, Id, Exit),
    worth(Valuation, Exit, worth(Value, Distance, _)),
    ( Aim == gain -> Negated is -Value ; Negated = Value ),
    Negated < 0.

spread(Events0, Work, Found) :-
    (   get_from_heap(Events0, priority(Negated, Further), Id-Choice, Events1)
    ->  Work = work(Valuation, _, Cap, _),
        (   settles(Work, Id),
            Offered is -Negated,
            call(Cap, Id, Offered, Level),
            Level > 0
        ->  Distance is Further + 1,
            Found = [Id-worth(Level, Distance, Choice)|Rest],
            announce(Valuation, Id, Level, Distance, Events1, Events)
        ;   Found = Rest,
            Events = Events1
        ),
        spread(Events, Work, Rest)
    ;   Found = []
    ).

settles(work(Valuation, Aim, _, Heard), Id) :-
    (   trie_lookup(Heard, Id, Waiting)
    ->  true
    ;   owner(Valuation, Id, Owner),
        moves_needed(Aim, Owner, Valuation, Id, Waiting)
    ),
    Left is Waiting - 1,
    trie_update(Heard, Id, Left),
    Left =:= 0.

moves_needed(Aim, Owner, Valuation, Id, Count) :-
    (   memberchk(Aim-Owner, [gain-ours, loss-theirs, loss-chance])
    ->  Count = 1
    ;   graph_of(Valuation, Graph),
        vertex(Graph, Id, Vertex),
        successors(Vertex, Results),
        length(Results, Count)
    ).

announce(Valuation, Id, Level, Distance, Events0, Events) :-
    graph_of(Valuation, Graph),
    predecessors(Graph, Id, Earlier),
    Negated is -Level,
    foldl(tell(Graph, Id, priority(Negated, Distance)), Earlier, Events0, Events).

tell(Graph, Id, Priority, Earlier, Events0, Events) :-
    (   same_component(Graph, Id, Earlier)
    ->  add_to_heap(Events0, Priority, Earlier-Id, Events)
    ;   Events = Events0
    ).
