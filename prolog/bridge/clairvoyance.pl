:- module(bridge_clairvoyance,
          [ face_up/2                   % +Text, -Reply
          ]).
:- set_module(base(system)).
:- use_module(library(apply), [maplist/3]).
:- use_module('../games/clairvoyance', [face_up_value/3, openings/2]).
:- use_module('../games/contract', [player/2]).
:- use_module('../games/positions', [played/2]).
:- use_module('../games/tables', [nodes_entered/1]).
:- use_module(wire, [text_position/2]).

/** <module> Averaging over clairvoyance, for Python
*/

%!  face_up(+Text, -Reply) is det.
%
%   Reply is [Values, Openings, Nodes].

face_up(Text, [Values, Replies, Nodes]) :-
    text_position(Text, Position),
    nodes_entered(Before),
    findall(Value, ( player(Seat, _), face_up_value(Position, Seat, Value) ), Values),
    nodes_entered(After),
    Nodes is max(1, After - Before),
    openings(Position, Openings),
    maplist(opening_reply, Openings, Replies).

opening_reply(opening(Seat, Deals, Averages, Best-_), [Seat, DealReplies, Pairs, move(Best)]) :-
    maplist(deal_reply, Deals, DealReplies),
    maplist(worth_reply, Averages, Pairs).

deal_reply(deal(Position, Probability, Worths), [Names, Probability, Pairs]) :-
    played(Position, Moves),
    maplist(move_reply, Moves, Names),
    maplist(worth_reply, Worths, Pairs).

worth_reply(Move-Value, [move(Move), Value]).
move_reply(Move, move(Move)).
