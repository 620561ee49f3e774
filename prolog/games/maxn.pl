:- module(games_maxn,
          [ maxn/3                      % +Node, -Line, -Payoffs
          ]).
:- set_module(base(system)).
:- use_module(library(apply), [foldl/4, maplist/3, maplist/4]).
:- use_module(library(lists), [nth0/3]).
:- use_module(tree, [node_trace/2, unfold/2]).
:- use_module(trace, [left_with_payoffs/3]).

/** <module> Each player maximises their own payoff

```
?- [prolog/games/session, prolog/games/tree, prolog/games/maxn, examples/grundy].
?- question([6], Position), root(maxn, [], 0, Position, Root), maxn(Root, _, Payoffs).
Payoffs = [1, -1].
```

This predicts play, and guarantees nothing: a player who is indifferent
takes the first move, which may matter a great deal to the others.
*/

%!  maxn(+Node, -Line, -Payoffs) is det.

maxn(Node, Line, Payoffs) :-
    unfold(Node, Kind),
    backed_up(Kind, Line-Payoffs),
    ( Kind = turn(Mover, _) -> true ; Mover = null ),
    node_trace(Node, Trace),
    left_with_payoffs(Trace, Mover, Payoffs).

backed_up(end(Payoffs), []-Payoffs).
backed_up(turn(Seat, [First|Rest]), Best) :-
    scored(First, Score),
    foldl(keep(Seat), Rest, Score, Best).
backed_up(chance(Outcomes), []-Payoffs) :-
    maplist(weighed, Outcomes, [First|Rest]),
    foldl(maplist(add), Rest, First, Payoffs).

scored(Move-Child, [Move|Line]-Payoffs) :-
    maxn(Child, Line, Payoffs).

keep(Seat, Child, Line0-Payoffs0, Best) :-
    scored(Child, Line-Payoffs),
    nth0(Seat, Payoffs0, Old),
    nth0(Seat, Payoffs, New),
    (   New > Old
    ->  Best = Line-Payoffs
    ;   Best = Line0-Payoffs0
    ).

weighed(Probability-Child, Shares) :-
    scored(Child, _-Payoffs),
    maplist(times(Probability), Payoffs, Shares).

times(A, B, Product) :- Product is A * B.
add(A, B, Sum) :- Sum is A + B.
