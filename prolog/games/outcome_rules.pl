:- module(games_outcome_rules,
          [ outcome_rule/3              % +Goal, +Holds, -Proofs
          ]).
:- set_module(base(system)).
:- use_module(library(lists), [append/2, member/2]).
:- use_module(contract, [defined/1, provider/2, seats/1, win_lose_draw/0]).
:- use_module(positions, [node/2, position/2]).
:- use_module(prove, [prove/2]).

/** <module> The core's win/1, lose/1 and draw/1, one move at a time

```
?- [prolog/games, prolog/games/outcome_rules, examples/grundy].
?- lose([1]), outcome_rule(user:lose([1]), true, Proofs).
Proofs = [failed(user:move([1], _, _))].
```

A derivation shows these as the textbook does, through the user's moves,
and not through the tables that make them fast.
*/

%!  outcome_rule(+Goal, +Holds, -Proofs) is semidet.
%
%   Proofs, as in games/prove.pl, show the outcome of the state in Goal.
%   Fails unless two players win, lose or draw, and a state alone says
%   how it stands for the player to move.

outcome_rule(Module:Goal, Holds, Proofs) :-
    Goal =.. [Name, State],
    memberchk(Name, [win, lose, draw]),
    predicate_property(Module:Goal, imported_from(games)),
    outcome(Module, State, Outcome),
    (   Holds == false
    ->  Proofs = [run(Module:Outcome, Outcome)]
    ;   seats(2), win_lose_draw, ( defined(to_move) ; \+ defined(ending) ),
        position(State, Position),
        node(Position, Node),
        by_node(Node, Name, Module, State, Proofs)
    ).

outcome(Module, State, Outcome) :-
    member(Outcome, [win(State), lose(State), draw(State)]),
    @(games:Outcome, Module),
    !.

by_node(end(_, _), _, _, State, Proofs) :-
    (   provider(ending, Home:ending(State, Ending)), prove(Home:ending(State, Ending), Proofs)
    ->  true
    ;   move_goal(State, _, Goal),
        Proofs = [failed(Goal)]
    ).
by_node(turn(_, Moves), Name, Module, State, Proofs) :-
    % The best move makes progress, so the argument does not go round in a circle.
    ( Name == win -> @(games:best_move(State, Move), Module) ; true ),
    findall(Case, ( member(Move-at(_, Next, _), Moves), case(Module, State, Next, Case) ), Cases),
    append(Cases, Proofs).

case(Module, State, Next, [Legal, run(Module:Outcome, Outcome)]) :-
    move_goal(State, Result, Goal),
    once(( prove(Goal, [Legal]), Result =@= Next )),
    outcome(Module, Next, Outcome).

move_goal(State, Next, Home:Head) :-
    provider(move, Home:Head),
    ( Head = move(State, _, Next) -> true ; Head = move(State, Next) ).
