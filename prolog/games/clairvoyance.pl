:- module(games_clairvoyance,
          [ clairvoyant/3,              % +State, -Move, -Value
            openings/2,                 % +Position, -Openings
            face_up_value/3             % +Position, +Seat, -Value
          ]).
:- set_module(base(system)).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(assoc), [empty_assoc/1, get_assoc/3, put_assoc/4]).
:- use_module(library(lists), [clumped/2, member/2]).
:- use_module(library(pairs), [pairs_keys/2]).
:- use_module(answers, [merged/2]).
:- use_module(contract, [defined/1]).
:- use_module(faults, [fault/1, refuse/1]).
:- use_module(positions, [ask_rules/2, node/2, played/2, position_key/2, view/3]).
:- use_module(session, [answer/4]).
:- use_module(values, [guarantee/5]).
:- autoload(library(aggregate), [aggregate_all/3]).

/** <module> Averaging over clairvoyance: solve each deal face up

```
?- [prolog/games, examples/roads], clairvoyant(dark, Move, Value).
Move = road_b,
Value = 2.
```

This is an estimate, and it can be badly wrong: it supposes that
everybody will see everything from the next move on. Road B is really
worth -49. A deal is what chance does before the first turn.
*/

games_faults:words(endless_deal, chance,
                   "the deal has a cycle: chance can go on for ever, so the deals cannot be listed", [],
                   "use --algorithm auto").
games_faults:words(different_moves(Other), view,
                   "the player to move cannot tell this position from the one after ~q, but has other moves there",
                   [Other], "a player's view must show all that their moves depend on").

%!  clairvoyant(+State, -Move, -Value) is nondet.
%
%   Move has the best average Value, face up, over the deals that the
%   player to move cannot tell apart. There is an answer for each such
%   set of deals.

:- module_transparent clairvoyant/3.

clairvoyant(State, Move, Value) :-
    answer(any, State, Position, games_clairvoyance:openings(Position, Openings)),
    member(opening(_, _, _, Move-Value), Openings).

%!  face_up_value(+Position, +Seat, -Value) is det.
%
%   What Seat could guarantee if nothing were hidden.

face_up_value(Position, Seat, Value) :-
    guarantee(auto, Position, Seat, Low, High),
    Value is (Low + High) rdiv 2.

%!  openings(+Position, -Openings) is det.
%
%   An opening is opening(Seat, Deals, Averages, Best). A deal is
%   deal(Position, Probability, Worths). Worths and Averages are lists
%   of Move-Value, and Best is the first best of Averages.

openings(Position, Openings) :-
    empty_assoc(Passed),
    findall(Known-Deal, deal(Position, 1, [], Passed, Known, Deal), Deals),
    merged(Deals, Groups),
    maplist(opening, Groups, Openings).

deal(Position, Probability, Earlier, Passed0, Known, Deal) :-
    position_key(Position, Key),
    ( get_assoc(Key, Passed0, _) -> refuse(endless_deal) ; put_assoc(Key, Passed0, true, Passed) ),
    node(Position, Node),
    (   Node = chance(Outcomes)
    ->  member(Share-(_-Next), Outcomes),
        Share > 0,
        Joint is Probability * Share,
        deal(Next, Joint, [Position|Earlier], Passed, Known, Deal)
    ;   Node = turn(Seat, Moves),
        known([Position|Earlier], Seat, Seen),
        Known = Seat-Seen,
        maplist(worth(Seat), Moves, Worths),
        Deal = deal(Position, Probability, Worths)
    ).

worth(Seat, Move-Next, Move-Value) :-
    face_up_value(Next, Seat, Value).

% A player remembers each change of their view. Without views, they see every move.
known(Trail, Seat, Changes) :-
    defined(view),
    !,
    maplist(view_key(Seat), Trail, Views),
    clumped(Views, Runs),
    pairs_keys(Runs, Changes).
known([Position|_], _, Moves) :-
    played(Position, Moves).

view_key(Seat, Position, Key) :-
    view(Position, Seat, View),
    variant_sha1(View, Key).

opening((Seat-_)-Deals, opening(Seat, Deals, Averages, Best)) :-
    Deals = [First|Others],
    forall(member(Other, Others), same_moves(First, Other)),
    First = deal(_, _, Worths),
    pairs_keys(Worths, Moves),
    maplist(average(Deals), Moves, Averages),
    sort(2, @>=, Averages, [Best|_]).

same_moves(deal(First, _, Worths), deal(Other, _, OtherWorths)) :-
    maplist(sorted_moves, [Worths, OtherWorths], [Moves, OtherMoves]),
    (   Moves == OtherMoves
    ->  true
    ;   played(First, Played),
        ask_rules(Other, fault(different_moves(Played)))
    ).

sorted_moves(Worths, Sorted) :-
    pairs_keys(Worths, Moves),
    msort(Moves, Sorted).

average(Deals, Move, Move-Average) :-
    aggregate_all(sums(sum(Probability), sum(Probability * Value)),
                  ( member(deal(_, Probability, Worths), Deals), memberchk(Move-Value, Worths) ),
                  sums(Total, Sum)),
    Average is Sum rdiv Total.
