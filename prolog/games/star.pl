:- module(games_star,
          [ star1/6                     % :Search, :Closed, +Outcomes, +Bounds, +Window, -Value
          ]).
:- set_module(base(system)).

/** <module> Alpha-beta through a chance node: Ballard's Star1

```
?- [prolog/games, examples/reroll], alphabeta(rolling(2), _, Value, [bounds(1, 6)]).
Value = 14r3.
```

Every leaf lies between Low and High. So after some of the outcomes the
average lies between Least and Most, and the rest are skipped once that
range has left the window.
*/

:- meta_predicate star1(3, 1, +, +, +, -).

%!  star1(:Search, :Closed, +Outcomes, +Bounds, +Window, -Value) is det.
%
%   Value is the expected value, or a bound on it if it lies outside
%   Window. call(Closed, Alpha-Beta) says whether a window has closed.

star1(Search, Closed, Outcomes, Bounds, Window, Value) :-
    outcomes(Outcomes, Search, Closed, Bounds, Window, 0, 1, Value).

outcomes([], _, _, _, _, Sum, _, Sum).
outcomes([P-(_-Child)|Outcomes], Search, Closed, Low-High, Alpha-Beta, Sum0, Unseen0, Value) :-
    Unseen is Unseen0 - P,
    (   P =:= 0
    ->  Window = -1.0Inf-1.0Inf
    ;   needed(Alpha, Sum0 + Unseen * High, P, ChildAlpha),
        needed(Beta, Sum0 + Unseen * Low, P, ChildBeta),
        Window = ChildAlpha-ChildBeta
    ),
    call(Search, Child, Window, _-Found),
    Sum is Sum0 + P * Found,
    Least is Sum + Unseen * Low,
    Most is Sum + Unseen * High,
    (   call(Closed, Alpha-Most)
    ->  Value = Most
    ;   call(Closed, Least-Beta)
    ->  Value = Least
    ;   outcomes(Outcomes, Search, Closed, Low-High, Alpha-Beta, Sum, Unseen, Value)
    ).

% What an outcome of probability P must be worth to bring the average to Edge.
needed(Edge, Others, P, Needed) :-
    ( float(Edge) -> Needed = Edge ; Needed is (Edge - Others) rdiv P ).
