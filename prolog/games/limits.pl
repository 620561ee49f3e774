:- module(games_limits,
          [ limits/2,                   % +Options, -Limits
            horizon/2,                  % +Limits, +Depth
            has_horizon/1,              % +Limits
            leaf_payoffs/3,             % +Limits, +Payoffs, -Worths
            estimates/2,                % +Position, -Estimates
            moves_to_try/5              % +Limits, +Seat, +Moves, -Tried, -Dropped
          ]).
:- set_module(base(system)).
:- use_module(library(apply), [exclude/3, maplist/3]).
:- use_module(library(error), [must_be/2, type_error/2]).
:- use_module(library(lists), [append/3, member/2, nth0/3]).
:- use_module(library(option), [option/2, option/3]).
:- use_module(library(ordsets), [ord_subtract/3]).
:- use_module(library(pairs), [map_list_to_pairs/3, pairs_keys/2, pairs_values/2]).
:- use_module(contract, [defined/1, player/2, win_lose_draw/0]).
:- use_module(faults, [refuse/1]).
:- use_module(numbers, [below/2, exact/2]).
:- use_module(positions, [estimate/3, node/2, symmetric_key/2]).

/** <module> Ways to make the tree smaller, or to reorder it

```
?- [prolog/games, examples/tictactoe].
?- initial(State), alphabeta(State, Move, Value, [depth(2)]).
Move = mark(5),
Value = 1.
```

A move here is Number-(Move-Next), numbered from 1 in the rules' order.
Moves are scored by the estimate of their result, for whoever makes them.
*/

games_faults:words(needs(Option, Predicate), none, "the option ~w needs ~w, which the rules do not define",
                   [Option, Predicate], "").

%!  limits(+Options, -Limits) is det.
%
%   Checks and reads depth(N), keep(N), threshold(X), symmetry(true),
%   order(rules|best|worst) and wins(finite|infinite).

limits(Options, limits(Depth, Wins, Symmetry, Ranking)) :-
    estimating(depth, nonneg, Options, Depth),
    estimating(keep, positive_integer, Options, Keep),
    estimating(threshold, nonvar, Options, Given),
    ( Given == none -> Threshold = none ; exact(Given, Threshold) -> true ; type_error(number, Given) ),
    (   option(order(rules), Options, rules)
    ->  Order = rules
    ;   estimating(order, oneof([best, worst]), Options, Order)
    ),
    ( Keep-Threshold-Order == none-none-rules -> Ranking = none ; Ranking = ranking(Threshold, Keep, Order) ),
    option(symmetry(Symmetry), Options, false),
    must_be(boolean, Symmetry),
    ( Symmetry == true, \+ defined(canonical) -> refuse(needs(symmetry, canonical/2)) ; true ),
    ( \+ defined(chance), win_lose_draw -> Usual = infinite ; Usual = finite ),
    option(wins(Wins), Options, Usual).

estimating(Name, Type, Options, Value) :-
    Option =.. [Name, Value],
    (   option(Option, Options)
    ->  must_be(Type, Value),
        ( defined(estimate) -> true ; refuse(needs(Name, estimate/3)) )
    ;   Value = none
    ).

%!  horizon(+Limits, +Depth) is semidet.
%!  has_horizon(+Limits) is semidet.
%
%   The search stops at Depth; or at some depth.

horizon(limits(Depth, _, _, _), Depth).

has_horizon(limits(Depth, _, _, _)) :- Depth \== none.

%!  leaf_payoffs(+Limits, +Payoffs, -Worths) is det.
%
%   Under a depth limit, a win or loss may outrank every estimate.

leaf_payoffs(limits(Depth, Wins, _, _), Payoffs, Worths) :-
    ( Depth == none -> Worths = Payoffs ; maplist(worth(Wins), Payoffs, Worths) ).

worth(infinite, 1, Worth)  :- !, Worth = 1.0Inf.
worth(infinite, -1, Worth) :- !, Worth = -1.0Inf.
worth(_, Payoff, Payoff).

%!  estimates(+Position, -Estimates) is det.
%
%   One for each player.

estimates(Position, Estimates) :-
    findall(Estimate, ( player(Seat, _), estimate(Position, Seat, Estimate) ), Estimates).

%!  moves_to_try(+Limits, +Seat, +Moves, -Tried, -Dropped) is det.
%
%   Tried is never empty. Dropped is a list of Number-Reason.

moves_to_try(limits(_, Wins, Symmetry, Ranking), Seat, Moves, Tried, Dropped) :-
    distinct(Symmetry, Moves, Distinct),
    dropped(symmetry, Moves, Distinct, Dropped, Rest),
    ranked(Ranking, Wins, Seat, Distinct, Tried, Rest).

distinct(false, Moves, Moves).
distinct(true, Moves, Distinct) :-
    map_list_to_pairs(result_key, Moves, Keyed),
    sort(1, @<, Keyed, Firsts),
    pairs_values(Firsts, Unordered),
    keysort(Unordered, Distinct).

result_key(_-(_-Next), Key) :- symmetric_key(Next, Key).

ranked(none, _, _, Moves, Moves, []).
ranked(ranking(Threshold, Keep, Order), Wins, Seat, Moves, Tried, Dropped) :-
    maplist(scored(Wins, Seat), Moves, Scored),
    passing(Threshold, Scored, Passing),
    dropped(threshold, Scored, Passing, Dropped, Rest),
    best_few(Keep, Passing, Kept),
    dropped(keep, Passing, Kept, Rest, []),
    in_order(Order, Kept, Ordered),
    maplist(unscored, Ordered, Tried).

scored(Wins, Seat, Number-(Move-Next), Number-scored(Score, Move-Next)) :-
    node(Next, Node),
    (   Node = end(Payoffs, _)
    ->  nth0(Seat, Payoffs, Payoff),
        worth(Wins, Payoff, Score)
    ;   estimate(Next, Seat, Score)
    ).

unscored(Number-scored(_, Move), Number-Move).

passing(none, Moves, Passing) :- !, Passing = Moves.
passing(Threshold, Moves, Passing) :-
    exclude(misses(Threshold), Moves, Some),
    ( Some == [] -> best_few(1, Moves, Passing) ; Passing = Some ).

misses(Threshold, _-scored(Score, _)) :- below(Score, Threshold).

best_few(Count, Moves, Kept) :-
    (   length(Moves, Length), integer(Count), Count < Length
    ->  in_order(best, Moves, Ranked),
        length(Best, Count),
        append(Best, _, Ranked),
        keysort(Best, Kept)
    ;   Kept = Moves
    ).

% sort/4 is stable, so ties stay in the rules' order.
in_order(rules, Moves, Moves).
in_order(best, Moves, Sorted)  :- sort([2, 1], @>=, Moves, Sorted).
in_order(worst, Moves, Sorted) :- sort([2, 1], @=<, Moves, Sorted).

dropped(_, Before, After, Dropped, Tail) :- Before == After, !, Dropped = Tail.
dropped(Reason, Before, After, Dropped, Tail) :-
    pairs_keys(Before, All),
    pairs_keys(After, Kept),
    ord_subtract(All, Kept, Numbers),
    findall(Number-Reason, member(Number, Numbers), Dropped, Tail).
