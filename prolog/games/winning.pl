:- module(games_winning,
          [ outcome/2                   % +Position, ?Outcome
          ]).
:- set_module(base(system)).
:- use_module(library(lists), [member/2, nth0/3]).
:- use_module(contract, [defined/1, par/1]).
:- use_module(faults, [refuse/1]).
:- use_module(positions, [node/2, mover/2, symmetric_key/2]).
:- use_module(tables, [table_named/2, forget_table/1]).
:- use_module(values, [guarantee/5]).
:- autoload(sums, [position_nim/2]).

/** <module> Win and loss by backward chaining

```
?- [prolog/games/session, prolog/games/winning, examples/grundy].
?- question([7], Position), outcome(Position, Outcome).
Outcome = loss.
```

The textbook rule `win(S) :- move(S, T), \+ win(T)` needs two players
who alternate, no draws and no cycles. These rules need none of that.
*/

% A player has won at an end that pays more than a draw, on their own turn
% if some move wins, and on another's turn if every move does.
won(end(Payoffs, _), Player) :-
    nth0(Player, Payoffs, Payoff), par(Draw), Payoff > Draw.
won(turn(Player, Moves), Player) :-
    member(_-Next, Moves), proved(won, Next, Player).
won(turn(Other, Moves), Player) :-
    Other \== Player,
    forall(member(_-Next, Moves), proved(won, Next, Player)).

% Losing is the mirror image.
lost(end(Payoffs, _), Player) :-
    nth0(Player, Payoffs, Payoff), par(Draw), Payoff < Draw.
lost(turn(Player, Moves), Player) :-
    forall(member(_-Next, Moves), proved(lost, Next, Player)).
lost(turn(Other, Moves), Player) :-
    Other \== Player,
    member(_-Next, Moves), proved(lost, Next, Player).

% Each claim is proved once. Meeting one that is still open means a cycle.
proved(Claim, Position, Player) :-
    table_named(lemmas, Lemmas),
    symmetric_key(Position, Key),
    Lemma = lemma(Claim, Player, Key),
    (   trie_lookup(Lemmas, Lemma, Truth)
    ->  ( Truth == open -> throw(games_cycle) ; true )
    ;   trie_insert(Lemmas, Lemma, open),
        decided_node(Position, Node),
        ( call(Claim, Node, Player) -> Truth = true ; Truth = false ),
        trie_update(Lemmas, Lemma, Truth)
    ),
    Truth == true.

decided_node(Position, Node) :-
    node(Position, Node),
    (   Node = chance(_)
    ->  refuse(chance_has_no_winner)
    ;   Node = simultaneous(_, _)
    ->  refuse(simultaneous_moves)
    ;   true
    ).

%!  outcome(+Position, ?Outcome) is semidet.
%
%   Outcome is `win`, `loss` or `draw` for the player to move. Where
%   play can repeat, backward chaining would go round for ever, and
%   tabled negation gives wrong answers, so the value decides instead. A
%   sum of impartial games is decided by its nim-value.

outcome(Position, Outcome) :-
    defined(parts),
    catch(position_nim(Position, Nim), error(not_applicable(_), _), fail),
    !,
    ( Nim =:= 0 -> Outcome = loss ; Outcome = win ).
outcome(Position, Outcome) :-
    node(Position, Node),
    mover(Node, Player),
    catch(call_cleanup(chained(Position, Player, Found), forget_table(lemmas)),
          games_cycle,
          by_value(Position, Player, Found)),
    Outcome = Found.

chained(Position, Player, win)  :- proved(won, Position, Player), !.
chained(Position, Player, loss) :- proved(lost, Position, Player), !.
chained(_, _, draw).

by_value(Position, Player, Outcome) :-
    (   defined(chance)
    ->  refuse(chance_has_no_winner)
    ;   guarantee(auto, Position, Player, Value, _),
        par(Draw),
        compare(Order, Value, Draw),
        memberchk(Order-Outcome, [(>)-win, (<)-loss, (=)-draw])
    ).
