:- module(games_ordering,
          [ learn_order/3,              % +Position, +Effort, +Merits
            by_merit/3,                 % +Merits, +Listed, -Moves
            block_first/3               % +Threat, +Moves, -Reordered
          ]).
:- set_module(base(system)).
:- set_prolog_flag(optimise, true).
:- use_module(library(lists), [member/2, nth0/3, sum_list/2]).
:- use_module(library(pairs), [group_pairs_by_key/2, pairs_values/2]).
:- use_module(positions, [node/2]).

/** <module> An order of moves, learned from random play

```
?- [prolog/games/session, prolog/games/ordering, examples/grundy].
?- question([7], Position), trie_new(Merits), learn_order(Position, 100, Merits), by_merit(Merits, [], Moves).
Moves = [].
```

A move's merit is how much better than usual a player fares in the plays
where that player makes it, whenever that is ("all moves as first").
The order bears on no value, and is the same in every run.
*/

longest_play(200).
% A move that was made in few plays keeps close to no merit.
prior_weight(20).

%!  learn_order(+Position, +Effort, +Merits) is det.
%
%   Play from Position for about Effort moves, and put each move's merit
%   in the trie Merits, which is then never empty.

learn_order(Position, Effort, Merits) :-
    plays(Position, Effort, 1, Plays),
    findall(Seat-Payoff, ( member(Payoffs-_, Plays), nth0(Seat, Payoffs, Payoff) ), Results),
    grouped(Results, BySeat),
    findall(Seat-Usual, ( member(Seat-Own, BySeat), mean(Own, 0, Usual) ), Usuals),
    findall(Move-Gain,
            ( member(Payoffs-Made, Plays),
              member(Seat-Move, Made),
              nth0(Seat, Payoffs, Payoff),
              memberchk(Seat-Usual, Usuals),
              Gain is Payoff - Usual
            ),
            Gains),
    grouped(Gains, ByMove),
    prior_weight(Prior),
    forall(member(Move-Own, ByMove),
           ( mean(Own, Prior, Merit), Cost is -Merit, trie_update(Merits, move(Move), Cost) )),
    trie_update(Merits, learned, true).

grouped(Pairs, Groups) :-
    keysort(Pairs, Sorted),
    group_pairs_by_key(Sorted, Groups).

mean(Numbers, Prior, Mean) :-
    sum_list(Numbers, Sum),
    length(Numbers, Count),
    Mean is Sum // (Count + Prior).

plays(Position, Effort, Seed0, Plays) :-
    (   Effort =< 0
    ->  Plays = []
    ;   longest_play(Limit),
        findall(Left-Seed-Play, play(Position, Limit, Left, Seed0, Seed, [], Play), [Left-Seed-Play]),
        ( Play == none -> Plays = Others ; Plays = [Play|Others] ),
        Rest is Effort - (Limit - Left) - 1,
        plays(Position, Rest, Seed, Others)
    ).

% A fault is for the search to report, if it has to go there.
play(Position, Limit, Left, Seed0, Seed, Made, Play) :-
    Seed1 is Seed0 * 48271 mod 2147483647,
    catch(node(Position, Node), error(game_fault(_, _), _), Node = fault),
    (   Limit > 0,
        step(Node, Seed1, Next, Made, More)
    ->  Lower is Limit - 1,
        play(Next, Lower, Left, Seed1, Seed, More, Play)
    ;   Left-Seed = Limit-Seed1,
        (   Node = end(Payoffs, _)
        ->  findall(Scaled, ( member(Payoff, Payoffs), Scaled is round(Payoff * 1000000) ), Result),
            Play = Result-Made
        ;   Play = none
        )
    ).

step(turn(Seat, Moves), Seed, Next, Made, [Seat-Move|Made]) :-
    length(Moves, Count),
    Index is Seed * Count >> 31,
    nth0(Index, Moves, Move-Next).
step(chance(Outcomes), Seed, Next, Made, Made) :-
    Share is Seed rdiv 2147483647,
    drawn(Outcomes, Share, Next).

drawn([Probability-(_-Result)|Outcomes], Share, Next) :-
    (   Share < Probability
    ->  Next = Result
    ;   Rest is Share - Probability,
        drawn(Outcomes, Rest, Next)
    ).

%!  by_merit(+Merits, +Listed, -Moves) is det.
%
%   The pairs Move-Next, best first. Equal ones keep the rules' order.

by_merit(Merits, Listed, Moves) :-
    costed(Listed, Merits, Costed),
    keysort(Costed, Sorted),
    pairs_values(Sorted, Moves).

costed([], _, []).
costed([Move-Next|Moves], Merits, [Cost-(Move-Next)|Costed]) :-
    ( trie_lookup(Merits, move(Move), Known) -> Cost = Known ; Cost = 0 ),
    costed(Moves, Merits, Costed).

%!  block_first(+Threat, +Moves, -Reordered) is det.
%
%   The other player would win by the move Threat. Making it oneself
%   often stops that, so it comes first if it is among Moves.

block_first(Threat, Moves, Reordered) :-
    (   without(Moves, Threat, Block, Others)
    ->  Reordered = [Block|Others]
    ;   Reordered = Moves
    ).

without([Move-Next|Moves], Name, Found, Others) :-
    (   Move == Name
    ->  Found = Move-Next,
        Others = Moves
    ;   Others = [Move-Next|Rest],
        without(Moves, Name, Found, Rest)
    ).
