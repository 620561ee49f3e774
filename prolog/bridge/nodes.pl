:- module(bridge_nodes,
          [ nodes/2,                    % +Texts, -Nodes
            estimate_of/3,              % +Text, +Seat, -Number
            view_of/3,                  % +Text, +Seat, -View
            canonical_of/2,             % +Text, -Key
            parts_of/2,                 % +Text, -Positions
            seat_and_state/2,           % +Text, -Reply
            shown/2                     % +Text, -Picture
          ]).
:- set_module(base(system)).
:- use_module(library(apply), [maplist/3]).
:- use_module('../games/contract', [by_rules/1, defined/1]).
:- use_module('../games/positions', [ask_rules/2, estimate/3, node/2, parts/2, symmetric_key/2, view/3]).
:- use_module(game, [loaded_module/1]).
:- use_module(wire, [text_position/2]).
:- autoload(terms, [term_tokens/2]).
:- autoload(reports, [error_report/2]).

/** <module> The rules, one position at a time, for solvers in Python

Text is a position as position_text/2 writes it.
*/

%!  nodes(+Texts, -Nodes) is det.
%
%   A fault is reported in its node's place. Writing positions is the
%   costly part, so one that comes again is given as a number: how many
%   different positions came before it first did.

nodes(Texts, Nodes) :-
    setup_call_cleanup(trie_new(Sent), maplist(node_reply(Sent), Texts, Nodes), trie_destroy(Sent)).

node_reply(Sent, Text, Reply) :-
    text_position(Text, Position),
    Error = error(game_fault(_, _), _),
    catch(( node(Position, Node), reply(Node, Sent, Reply) ),
          Error,
          ( error_report(Error, Report), Reply = [fault, Report] )).

reply(end(Payoffs, Seat), _, [end, Payoffs, Mover]) :-
    ( Seat == none -> Mover = null ; Mover = Seat ).
reply(turn(Seat, Moves), Sent, [turn, Seat, Pairs]) :-
    maplist(move_reply(Sent), Moves, Pairs).
reply(chance(Outcomes), Sent, [chance, Triples]) :-
    maplist(outcome_reply(Sent), Outcomes, Triples).
reply(simultaneous(Choices, Results), Sent, [simultaneous, Names, Positions]) :-
    maplist(maplist(name_reply), Choices, Names),
    maplist(result_reply(Sent), Results, Positions).

move_reply(Sent, Move-Next, [move(Move), Result]) :-
    result_reply(Sent, Move-Next, Result).

outcome_reply(Sent, Probability-(Move-Next), [move(Move), Probability, Result]) :-
    result_reply(Sent, Move-Next, Result).

% The trie holds whole states, so that the Python engine never depends on a hash.
result_reply(Sent, _-Next, Result) :-
    Next = at(Turn, State, _),
    (   trie_lookup(Sent, Turn-State, Number)
    ->  Result = Number
    ;   trie_property(Sent, value_count(Count)),
        trie_insert(Sent, Turn-State, Count),
        Result = position(Next)
    ).

name_reply(Move, move(Move)).
position_reply(Position, position(Position)).

%!  estimate_of(+Text, +Seat, -Number) is det.
%!  view_of(+Text, +Seat, -View:string) is det.
%!  canonical_of(+Text, -Key) is det.
%!  parts_of(+Text, -Positions) is det.

estimate_of(Text, Seat, Number) :-
    text_position(Text, Position),
    estimate(Position, Seat, Number).

view_of(Text, Seat, Written) :-
    text_position(Text, Position),
    view(Position, Seat, View),
    written(View, Written).

canonical_of(Text, Key) :-
    text_position(Text, Position),
    symmetric_key(Position, Key).

parts_of(Text, Replies) :-
    text_position(Text, Position),
    parts(Position, Parts),
    maplist(position_reply, Parts, Replies).

%!  seat_and_state(+Text, -Reply) is det.
%
%   Reply is [Seat, Tokens]. Seat is null where the state says who moves.

seat_and_state(Text, [Seat, Tokens]) :-
    text_position(Text, at(Turn, State, _)),
    ( Turn == ruled -> Seat = null ; Seat = Turn ),
    term_tokens(State, Tokens).

%!  shown(+Text, -Picture:string) is det.
%
%   What show/1 prints, or else the state.

shown(Text, Picture) :-
    text_position(Text, Position),
    Position = at(_, State, _),
    (   defined(show),
        ask_rules(Position, with_output_to(string(Printed), by_rules(show(State))))
    ->  split_string(Printed, "", "\n", [Picture])
    ;   written(State, Picture)
    ).

written(Term, Text) :-
    loaded_module(Module),
    copy_term(Term, Copy),
    numbervars(Copy, 0, _, [singletons(true)]),
    format(string(Text), "~W", [Copy, [quoted(true), numbervars(true), module(Module)]]).
