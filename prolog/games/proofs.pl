:- module(games_proofs,
          [ proof/2                     % +Position, -Proof
          ]).
:- set_module(base(system)).
:- use_module(library(apply), [foldl/5]).
:- use_module(library(assoc), [empty_assoc/1, get_assoc/3, put_assoc/4]).
:- use_module(library(lists), [member/2, nth0/3]).
:- use_module(contract, [defined/1, par/1, player/2]).
:- use_module(faults, [fault/1, refuse/1]).
:- use_module(positions, [ask_rules/2, node/2, mover/2, position_key/2]).
:- use_module(values, [guarantee/5, chosen_move/3]).

/** <module> The proof of a win, loss or draw, as a term

```
?- [prolog/games/session, prolog/games/proofs, examples/grundy].
?- question([3], Position), proof(Position, Proof).
Proof = win(first, play([3], split(3, 1), end([1, 2], [1, -1]))).
```

A proof is win(Player, Tree), loss(Player, Tree) or draw(Player, NoLoss,
NoWin), about the player to move. A tree is one of these:

  - end(State, Payoffs)
  - play(State, Move, Tree): the side that makes the claim chooses Move
  - every(State, Replies): the other side chooses, and Replies has
    Move-Tree for each of its moves
  - again(State): play has come round to State, which is proved
    elsewhere in the term. Only a draw may rest on this

A position that is reached twice has one subterm, which is shared.
*/

%!  proof(+Position, -Proof) is det.

proof(Position, Proof) :-
    (   defined(chance)
    ->  refuse(chance_has_no_winner)
    ;   defined(choice)
    ->  refuse(simultaneous_moves)
    ;   node(Position, Node),
        mover(Node, Seat),
        player(Seat, Player),
        standing(Position, Seat, Order),
        verdict(Order, Position, Seat, Player, Found)
    ->  Proof = Found
    ;   ask_rules(Position, fault(unstable_moves))
    ).

% A claim names a seat, the side that makes it, and how the seat's payoff may compare with a draw.
verdict(>, Position, Seat, Player, win(Player, Tree)) :-
    tree(claim(Seat, own, [>]), Position, Tree).
verdict(<, Position, Seat, Player, loss(Player, Tree)) :-
    tree(claim(Seat, others, [<]), Position, Tree).
verdict(=, Position, Seat, Player, draw(Player, NoLoss, NoWin)) :-
    tree(claim(Seat, own, [=, >]), Position, NoLoss),
    tree(claim(Seat, others, [=, <]), Position, NoWin).

standing(Position, Seat, Order) :-
    guarantee(auto, Position, Seat, Value, _),
    par(Draw),
    compare(Order, Value, Draw).

tree(Claim, Position, Tree) :-
    empty_assoc(Lemmas),
    tree(Claim, Position, Tree, Lemmas, _).

tree(Claim, Position, Tree, Lemmas0, Lemmas) :-
    position_key(Position, Key),
    Position = at(_, State, _),
    (   get_assoc(Key, Lemmas0, Known)
    ->  Lemmas = Lemmas0,
        ( Known == open -> endless_play_will_do(Claim), Tree = again(State) ; Tree = Known )
    ;   holds(Claim, Position),
        put_assoc(Key, Lemmas0, open, Lemmas1),
        node(Position, Node),
        once(step(Node, Claim, Position, Tree, Lemmas1, Lemmas2)),
        put_assoc(Key, Lemmas2, Tree, Lemmas)
    ).

% The values only keep the search on the right track. Every leaf is compared with the claim itself.
holds(claim(Seat, _, Orders), Position) :-
    standing(Position, Seat, Order),
    memberchk(Order, Orders).

endless_play_will_do(claim(_, _, Orders)) :-
    par(Draw),
    compare(Order, 0, Draw),
    memberchk(Order, Orders).

step(end(Payoffs, _), claim(Seat, _, Orders), at(_, State, _), end(State, Payoffs), Lemmas, Lemmas) :-
    nth0(Seat, Payoffs, Payoff),
    par(Draw),
    compare(Order, Payoff, Draw),
    memberchk(Order, Orders).
step(turn(Mover, Moves), Claim, Position, Tree, Lemmas0, Lemmas) :-
    Position = at(_, State, _),
    (   chooses(Claim, Mover)
    ->  Tree = play(State, Move, Rest),
        % The solver's own move comes first, as it makes progress where play can repeat.
        chosen_move(auto, Position, Best-BestNext),
        ( Move-Next = Best-BestNext ; member(Move-Next, Moves), Move \== Best ),
        tree(Claim, Next, Rest, Lemmas0, Lemmas)
    ;   Tree = every(State, Replies),
        foldl(reply(Claim), Moves, Replies, Lemmas0, Lemmas)
    ).

chooses(claim(Seat, own, _), Seat).
chooses(claim(Seat, others, _), Mover) :- Mover \== Seat.

reply(Claim, Move-Next, Move-Tree, Lemmas0, Lemmas) :-
    tree(Claim, Next, Tree, Lemmas0, Lemmas).
