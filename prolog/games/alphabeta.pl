:- module(games_alphabeta,
          [ alphabeta/4                 % +Cutoff, +Node, -Line, -Value
          ]).
:- set_module(base(system)).
:- use_module(library(apply), [foldl/4]).
:- use_module(numbers, [below/2]).
:- use_module(star, [star1/6]).
:- use_module(tree, [expand/2, returned/3]).

/** <module> Alpha-beta pruning, fail-soft

```
?- [prolog/games/session, prolog/games/tree, prolog/games/alphabeta, examples/grundy].
?- question([6], Position), root(alphabeta, [], 0, Position, Root), alphabeta(equal, Root, Line, Value).
Line = [split(6, 2), split(4, 1), split(3, 1)],
Value = 1.
```

Max is already sure of Alpha elsewhere, and min of Beta. A value inside
that window is exact. One at or below Alpha is an upper bound, and one
at or above Beta is a lower bound.
*/

%!  alphabeta(+Cutoff, +Node, -Line, -Value) is det.
%
%   The same answer as minimax/3. Cutoff is `equal` or `strict`.

alphabeta(Cutoff, Node, Line, Value) :-
    search(Cutoff, Node, -1.0Inf-1.0Inf, Line-Value).

search(Cutoff, Node, Window, Line-Value) :-
    expand(Node, Kind),
    backed_up(Kind, Cutoff, Window, Line-Value),
    returned(Node, Window, Value).

backed_up(leaf(Value), _, _, []-Value).
backed_up(max(Children), Cutoff, Window, Best) :- best(Children, max, Cutoff, Window, none, Best).
backed_up(min(Children), Cutoff, Window, Best) :- best(Children, min, Cutoff, Window, none, Best).
backed_up(chance(Outcomes), Cutoff, _, []-Value) :- foldl(add_expected(Cutoff), Outcomes, 0, Value).
backed_up(chance(Outcomes, Bounds), Cutoff, Window, []-Value) :-
    star1(search(Cutoff), closed(Cutoff), Outcomes, Bounds, Window, Value).

best([Move-Child|Children], Side, Cutoff, Window0, Best0, Best) :-
    search(Cutoff, Child, Window0, Line-Value),
    ( improves(Side, Value, Best0) -> Best1 = [Move|Line]-Value ; Best1 = Best0 ),
    narrow(Side, Value, Window0, Window),
    (   ( Children == [] ; closed(Cutoff, Window) )
    ->  Best = Best1
    ;   best(Children, Side, Cutoff, Window, Best1, Best)
    ).

improves(_, _, none).
improves(max, Value, _-Best) :- below(Best, Value).
improves(min, Value, _-Best) :- below(Value, Best).

narrow(max, Value, Alpha0-Beta, Alpha-Beta) :- ( below(Alpha0, Value) -> Alpha = Value ; Alpha = Alpha0 ).
narrow(min, Value, Alpha-Beta0, Alpha-Beta) :- ( below(Value, Beta0) -> Beta = Value ; Beta = Beta0 ).

closed(equal, Alpha-Beta)  :- \+ below(Alpha, Beta).
closed(strict, Alpha-Beta) :- below(Beta, Alpha).

add_expected(Cutoff, Probability-(_-Child), Sum0, Sum) :-
    alphabeta(Cutoff, Child, _, Value),
    Sum is Sum0 + Probability * Value.
