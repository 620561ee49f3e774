:- module(games_minimax,
          [ minimax/3                   % +Node, -Line, -Value
          ]).
:- set_module(base(system)).
:- use_module(library(apply), [foldl/4]).
:- use_module(tree, [expand/2, returned/3]).

/** <module> Minimax, with the expected value at chance nodes

```
?- [prolog/games/session, prolog/games/tree, prolog/games/minimax, examples/grundy].
?- question([6], Position), root(minimax, [], 0, Position, Root), minimax(Root, Line, Value).
Line = [split(6, 2), split(4, 1), split(3, 1)],
Value = 1.
```
*/

%!  minimax(+Node, -Line, -Value) is det.
%
%   Value is the worth of Node to max, and Line is best play from it.

minimax(Node, Line, Value) :-
    expand(Node, Kind),
    backed_up(Kind, Line-Value),
    returned(Node, -1.0Inf-1.0Inf, Value).

backed_up(leaf(Value), []-Value).
backed_up(max([First|Rest]), Best) :- scored(First, Score), foldl(keep(>), Rest, Score, Best).
backed_up(min([First|Rest]), Best) :- scored(First, Score), foldl(keep(<), Rest, Score, Best).
backed_up(chance(Outcomes), []-Value) :- foldl(add_expected, Outcomes, 0, Value).

scored(Move-Child, [Move|Line]-Value) :-
    minimax(Child, Line, Value).

% Only a strictly better move replaces the best so far.
keep(Better, Child, Line0-Value0, Best) :-
    scored(Child, Line-Value),
    (   call(Better, Value, Value0)
    ->  Best = Line-Value
    ;   Best = Line0-Value0
    ).

add_expected(Probability-Child, Sum0, Sum) :-
    scored(Child, _-Value),
    Sum is Sum0 + Probability * Value.
