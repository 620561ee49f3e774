:- module(games_intervals,
          [ raise_lower_bounds/2        % +Valuation, +Members
          ]).
:- set_module(base(system)).
:- set_prolog_flag(optimise, true).
:- use_module(library(aggregate), [aggregate_all/3]).
:- use_module(library(assoc), [get_assoc/3, list_to_assoc/2]).
:- use_module(library(lists), [member/2]).
:- use_module(attractor, [attractor/5]).
:- use_module(valuation, [backed_up/3, exit/4, owner/3, set_worth/3, value_of/3]).
:- autoload(best_response, [against_best_response/3]).

/** <module> Interval iteration for chance inside a cycle: bounds that are always true

```
?- [prolog/games, examples/stay_or_gamble], value_bounds(home, ann, Low, High).
Low = High, High = 0.
```

Start below the value and only ever take sound steps upwards, rounding
down. Minimax steps alone can stall below zero, because they never learn
that staying in an end component for ever pays 0. So they alternate with a
second step: a vertex is worth at least the worst exit that the opponents
and chance together can force, or 0 if they can force no loss. A point
that neither step can raise is the value, but for the rounding. The upper
bound is the opponents' lower bound, negated.
*/

%!  raise_lower_bounds(+Valuation, +Members) is det.
%
%   Give every member of a component its lower bound. All exits have one.

raise_lower_bounds(Valuation, Members) :-
    aggregate_all(min(Value), ( Value = 0 ; exit_value(Valuation, Members, Value) ), Least),
    Floor is floor(Least),
    forall(member(Id, Members), set_worth(Valuation, Id, worth(Floor, 0, none))),
    climb(Valuation, Members),
    forall(member(Id, Members), choose_safely(Valuation, Id)).

exit_value(Valuation, Members, Value) :-
    exit(Valuation, Members, _, Exit),
    value_of(Valuation, Exit, Value).

climb(Valuation, Members) :-
    between(1, inf, Round),
    ( time_to_leap(Round, Members) -> leap(Valuation, Members) ; true ),
    aggregate_all(count, lifted(Valuation, Members), Lifted),
    (   between(1, 32, Sweep),
        aggregate_all(count, ( member(Id, Members), raised(Valuation, Id) ), 0)
    ->  Sweep =:= 1,
        Lifted =:= 0
    ),
    !.

% A leap costs up to the cube of the size, so it waits until the sweeps have cost about as much.
time_to_leap(Round, Members) :-
    length(Members, Count),
    Round mod (4 + Count * Count // 500) =:= 0.

leap(Valuation, Members) :-
    against_best_response(Valuation, Members, Worths),
    forall(member(Id-Worth, Worths), ignore(raised_to(Valuation, Id, Worth))).

raised(Valuation, Id) :-
    backed_up(Valuation, Id, Worth),
    raised_to(Valuation, Id, Worth).

% The choice changes only when the bound rises, so following it makes progress.
raised_to(Valuation, Id, worth(Exact, _, Choice)) :-
    New is floor(Exact),
    value_of(Valuation, Id, Old),
    New > Old,
    set_worth(Valuation, Id, worth(New, 0, Choice)).

lifted(Valuation, Members) :-
    attractor(Valuation, Members, loss, known_loss(Valuation), Found),
    list_to_assoc(Found, Losses),
    member(Id, Members),
    (   get_assoc(Id, Losses, worth(Loss, _, _))
    ->  Least is -Loss
    ;   Least = 0
    ),
    raised_to(Valuation, Id, worth(Least, 0, none)).

known_loss(Valuation, Id, Loss0, Loss) :-
    value_of(Valuation, Id, Value),
    Loss is min(Loss0, -Value).

% With nothing to gain, endless play is no harm, and any move that keeps the bound will do.
choose_safely(Valuation, Id) :-
    (   owner(Valuation, Id, ours),
        value_of(Valuation, Id, Value),
        Value =< 0
    ->  backed_up(Valuation, Id, worth(_, _, Choice)),
        set_worth(Valuation, Id, worth(Value, 0, Choice))
    ;   true
    ).
