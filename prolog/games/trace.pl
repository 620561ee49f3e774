:- module(games_trace,
          [ new_trace/2,                % +Options, -Trace
            entered/4,                  % +Trace, +Position, +Depth, +Sight
            left/3,                     % +Trace, +Window, +Value
            left_with_payoffs/3,        % +Trace, +Mover, +Payoffs
            leaves_cancelled/1,         % +Trace
            cut_short/2,                % +Trace, -Counts
            recorded_events/2           % -Distinct, -Codes
          ]).
:- set_module(base(system)).
:- set_prolog_flag(optimise, true).
:- use_module(library(lists), [member/2]).
:- use_module(library(option), [option/2, option/3]).
:- use_module(library(pairs), [pairs_keys/2]).

/** <module> The trace: what one textbook search saw and did

```
?- [prolog/games/trace].
?- new_trace([], Trace), entered(Trace, _, 2, leaf(estimate, [1, -1])), cut_short(Trace, Counts).
Counts = [depth-1, symmetry-0, threshold-0, keep-0].
```
*/

:- thread_local happened/1, coded/3.

%!  new_trace(+Options, -Trace) is det.
%
%   With deadline(Time), entering a node after Time throws
%   `games_out_of_time`. With record(Nodes, Depth) the events are kept,
%   and going past those sizes throws `games_trace_too_large` or
%   games_trace_too_deep(Position).

new_trace(Options, Trace) :-
    option(deadline(Deadline), Options, none),
    (   option(record(Nodes, Depth), Options)
    ->  forget_events,
        Record = room(Nodes, Depth)
    ;   Record = none
    ),
    duplicate_term(trace(Deadline, Record, true, counts(0, 0, 0, 0)), Trace).

%!  entered(+Trace, +Position, +Depth, +Sight) is det.
%
%   Sight is leaf(end|estimate, Payoffs), or fork(max|min|chance,
%   NumberedMoves, Probabilities, Dropped).

entered(Trace, Position, Depth, Sight) :-
    Trace = trace(Deadline, Record, _, _),
    ( Deadline \== none, get_time(Now), Now > Deadline -> throw(games_out_of_time) ; true ),
    tally(Sight, Trace),
    ( Record == none -> true ; record(Record, Position, Depth, Sight) ).

tally(leaf(Kind, Payoffs), Trace) :-
    ( Payoffs = [A, B], opposite(A, B) -> true ; nb_setarg(3, Trace, false) ),
    ( Kind == estimate -> count(depth, Trace) ; true ).
tally(fork(_, _, _, Dropped), Trace) :-
    forall(member(_-Reason, Dropped), count(Reason, Trace)).

opposite(A, B) :- Negated is -B, A == Negated.

count(Reason, trace(_, _, _, Counts)) :-
    reason(Reason, Index),
    arg(Index, Counts, Before),
    After is Before + 1,
    nb_setarg(Index, Counts, After).

reason(depth, 1).
reason(symmetry, 2).
reason(threshold, 3).
reason(keep, 4).

record(Room, Position, Depth, Sight) :-
    Room = room(Nodes, Deepest),
    ( Nodes > 0 -> true ; throw(games_trace_too_large) ),
    ( Depth =< Deepest -> true ; throw(games_trace_too_deep(Position)) ),
    Left is Nodes - 1,
    nb_setarg(1, Room, Left),
    opening(Sight, Event),
    note(Event).

% A long search repeats a few events over and over, so each is kept once, and then by its number.
note(Event) :-
    term_hash(Event, Hash),
    (   coded(Hash, Event, Code)
    ->  true
    ;   nb_getval(games_event_codes, Code),
        Next is Code + 1,
        nb_setval(games_event_codes, Next),
        assertz(coded(Hash, Event, Code))
    ),
    assertz(happened(Code)).

opening(leaf(Kind, _), [open, Kind, [], [], []]).
opening(fork(Kind, Moves, Probabilities, Dropped), [open, Kind, Numbers, Probabilities, Reasons]) :-
    pairs_keys(Moves, Numbers),
    findall([Number, Reason], member(Number-Reason, Dropped), Reasons).

%!  left(+Trace, +Window, +Value) is det.
%
%   The node that was entered with Window has returned Value.

left(trace(_, Record, _, _), Alpha-Beta, Value) :-
    ( Record == none -> true ; note([close, Value, Alpha, Beta]) ).

%!  left_with_payoffs(+Trace, +Mover, +Payoffs) is det.
%
%   The same for maxn. Mover is a seat, or `null` where nobody chose.

left_with_payoffs(trace(_, Record, _, _), Mover, Payoffs) :-
    ( Record == none -> true ; note([payoffs, Payoffs, Mover]) ).

%!  leaves_cancelled(+Trace) is semidet.
%
%   There are two players, whose payoffs were opposite at every leaf.

leaves_cancelled(trace(_, _, true, _)).

%!  cut_short(+Trace, -Counts) is det.
%
%   How many positions were estimated, and how many moves each limit dropped.

cut_short(trace(_, _, _, Counts), Pairs) :-
    findall(Reason-Count, ( reason(Reason, Index), arg(Index, Counts, Count) ), Pairs).

%!  recorded_events(-Distinct, -Codes) is det.
%
%   Takes the events of the last recorded search. Codes has them in
%   order of time, as places in Distinct counted from 0.

recorded_events(Distinct, Codes) :-
    findall(Event, coded(_, Event, _), Distinct),
    findall(Code, happened(Code), Codes),
    forget_events.

forget_events :-
    retractall(happened(_)),
    retractall(coded(_, _, _)),
    nb_setval(games_event_codes, 0).
