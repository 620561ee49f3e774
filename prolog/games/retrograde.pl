:- module(games_retrograde,
          [ analyse/2                   % +Position, +Table
          ]).
:- set_module(base(system)).
:- set_prolog_flag(optimise, true).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [member/2, nth0/3]).
:- use_module(contract, [player/2]).
:- use_module(attractor, [attractor/5]).
:- use_module(graph, [component/2, game_graph/2, successors/2, vertex/3, vertex_key/3]).
:- use_module(valuation, [backed_up/3, new_valuation/4, owner/3, set_worth/3, value_of/3, worth/3]).
:- autoload(intervals, [raise_lower_bounds/2]).

/** <module> Solving bottom-up, from the ends of the game

```
?- [prolog/games/session, prolog/games/positions, prolog/games/retrograde, examples/grundy].
?- question([7], Position), trie_new(Table), analyse(Position, Table),
   symmetric_key(Position, Key), trie_lookup(Table, Key, analysed(Bounds, _)).
Bounds = [-1- -1, 1-1].
```

Components are solved in turn, the last to be played first. In one with
cycles, whatever neither side can force is endless play, and pays 0.
*/

%!  analyse(+Position, +Table) is det.
%
%   For every position reachable from Position, the trie Table maps its
%   symmetric_key/2 to analysed(Bounds, Choice). Bounds has Low-High for
%   each seat, and Choice is the key of the mover's best result.

analyse(Position, Table) :-
    game_graph(Position, Graph),
    findall(Seat, player(Seat, _), Seats),
    (   component(Graph, Members), kind(Graph, Members, chancy)
    ->  enclose(Graph, Seats, 1 << 52, Unit, Lowers, Uppers)
    ;   Unit = 1,
        maplist(solved_for(Graph, Unit), Seats, Lowers),
        Uppers = same
    ),
    forall(vertex(Graph, Id, Vertex),
           (   findall(Bounds, bounds(Lowers, Uppers, Unit, Id, Bounds), AllBounds),
               choice(Vertex, Graph, Lowers, Id, Choice),
               vertex_key(Graph, Id, Key),
               trie_update(Table, Key, analysed(AllBounds, Choice))
           )).

% Round more finely until the bounds are everywhere close enough.
enclose(Graph, Seats, Fineness, Unit, Lowers, Uppers) :-
    Unit0 is Fineness,
    maplist(solved_for(Graph, Unit0), Seats, Lowers0),
    (   Lowers0 = [First, Second],
        forall(vertex(Graph, _, end([A, B])), A + B =:= 0)
    ->  Uppers0 = [Second, First]
    ;   maplist(solved_against(Graph, Unit0), Seats, Uppers0)
    ),
    (   vertex(Graph, Id, _),
        bounds(Lowers0, Uppers0, Unit0, Id, Low-High),
        (High - Low) * 10^12 > 2
    ->  enclose(Graph, Seats, Unit0 << 24, Unit, Lowers, Uppers)
    ;   Unit-Lowers-Uppers = Unit0-Lowers0-Uppers0
    ).

bounds(Lowers, Uppers, Unit, Id, Low-High) :-
    nth0(Seat, Lowers, Lower),
    value_of(Lower, Id, Ours),
    Low is Ours rdiv Unit,
    (   Uppers == same
    ->  High = Low
    ;   nth0(Seat, Uppers, Upper),
        value_of(Upper, Id, Theirs),
        High is -Theirs rdiv Unit
    ).

choice(turn(Seat, _), Graph, Lowers, Id, Key) :-
    !,
    nth0(Seat, Lowers, Valuation),
    worth(Valuation, Id, worth(_, _, Choice)),
    vertex_key(Graph, Choice, Key).
choice(_, _, _, _, any).

solved_for(Graph, Unit, Seat, Valuation)     :- solved(Graph, for(Seat), Unit, Valuation).
solved_against(Graph, Unit, Seat, Valuation) :- solved(Graph, against(Seat), Unit, Valuation).

solved(Graph, Team, Unit, Valuation) :-
    new_valuation(Graph, Team, Unit, Valuation),
    forall(( component(Graph, Members), kind(Graph, Members, Kind) ),
           settle(Kind, Valuation, Members)).

kind(Graph, Members, Kind) :-
    (   Members = [Id], vertex(Graph, Id, Vertex), successors(Vertex, Results), \+ memberchk(Id, Results)
    ->  Kind = single
    ;   member(Id, Members), vertex(Graph, Id, chance(_, _))
    ->  Kind = chancy
    ;   Kind = cyclic
    ).

settle(single, Valuation, [Id]) :-
    backed_up(Valuation, Id, Worth),
    set_worth(Valuation, Id, Worth).
settle(cyclic, Valuation, Members) :-
    forall(member(Id, Members), set_worth(Valuation, Id, worth(0, 0, none))),
    attractor(Valuation, Members, gain, uncapped, Gains),
    forall(member(Id-Worth, Gains), set_worth(Valuation, Id, Worth)),
    attractor(Valuation, Members, loss, uncapped, Losses),
    forall(member(Id-worth(Loss, Distance, Choice), Losses),
           ( Value is -Loss, set_worth(Valuation, Id, worth(Value, Distance, Choice)) )),
    forall(( member(Id, Members), value_of(Valuation, Id, 0), owner(Valuation, Id, ours) ),
           hold_the_draw(Valuation, Id)).
settle(chancy, Valuation, Members) :-
    raise_lower_bounds(Valuation, Members).

uncapped(_, Level, Level).

hold_the_draw(Valuation, Id) :-
    backed_up(Valuation, Id, worth(0, _, Choice)),
    set_worth(Valuation, Id, worth(0, 0, Choice)).
