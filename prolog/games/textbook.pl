:- module(games_textbook,
          [ textbook_move/5,            % +Algorithm, +Options, +Position, -Move, -Value
            textbook_values/6           % +Algorithm, +Options, +Position, -Values, -Line, -Nodes
          ]).
:- set_module(base(system)).
:- use_module(library(error), [must_be/2]).
:- use_module(library(option), [option/3]).
:- use_module(contract, [player/2]).
:- use_module(positions, [node/2, mover/2]).
:- use_module(tables, [nodes_entered/1]).
:- use_module(tree, [root/4, leaves_cancelled/0]).
:- use_module(alphabeta, [alphabeta/4]).
:- use_module(maxn, [maxn/3]).
:- use_module(minimax, [minimax/3]).

/** <module> Running the textbook searches on a position

```
?- question([6], Position), textbook_values(alphabeta, [], Position, Values, _, Nodes).
Values = [1, -1],
Nodes = 12.
```
*/

%!  textbook_move(+Algorithm, +Options, +Position, -Move, -Value) is det.
%
%   The mover's search alone. Move is `none` where no player has one.

textbook_move(Algorithm, Options, Position, Move, Value) :-
    node(Position, Node),
    mover(Node, Mover),
    searched(Algorithm, Options, Position, Mover, Line, Found),
    (   Line = [First|_]
    ->  Move-Value = First-Found
    ;   Move-Value = none-Found
    ).

%!  textbook_values(+Algorithm, +Options, +Position, -Values, -Line, -Nodes) is det.
%
%   One search for each player, unless the first settles the second.
%   Line and Nodes describe the mover's.

textbook_values(Algorithm, Options, Position, Values, Line, Nodes) :-
    node(Position, Node),
    mover(Node, Mover),
    nodes_entered(Before),
    searched(Algorithm, Options, Position, Mover, Line, Found),
    nodes_entered(After),
    Nodes is After - Before,
    (   Algorithm == maxn
    ->  Values = Found
    ;   leaves_cancelled
    ->  Opposite is -Found,
        ( Mover =:= 0 -> Values = [Found, Opposite] ; Values = [Opposite, Found] )
    ;   findall(Value,
                (   player(Seat, _),
                    ( Seat == Mover -> Value = Found ; searched(Algorithm, Options, Position, Seat, _, Value) )
                ),
                Values)
    ).

searched(Algorithm, Options, Position, Seat, Line, Value) :-
    root(Algorithm, Seat, Position, Root),
    search(Algorithm, Options, Root, Line, Value).

search(minimax, _, Root, Line, Value) :-
    minimax(Root, Line, Value).
search(maxn, _, Root, Line, Payoffs) :-
    maxn(Root, Line, Payoffs).
search(alphabeta, Options, Root, Line, Value) :-
    option(cutoff(Cutoff), Options, equal),
    must_be(oneof([equal, strict]), Cutoff),
    alphabeta(Cutoff, Root, Line, Value).
