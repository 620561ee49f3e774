:- module(games_watch,
          [ new_watch/2,                % +Options, -Watch
            entered/3,                  % +Watch, +Depth, +Sight
            left/3,                     % +Watch, +Window, +Value
            leaves_cancelled/1,         % +Watch
            cut_short/2,                % +Watch, -Counts
            recorded_events/1           % -Events
          ]).
:- set_module(base(system)).
:- set_prolog_flag(optimise, true).
:- use_module(library(lists), [member/2]).
:- use_module(library(option), [option/2, option/3]).
:- use_module(library(pairs), [pairs_keys/2]).

/** <module> What one textbook search saw and did

```
?- new_watch([], Watch), entered(Watch, 2, leaf(estimate, [1, -1])), cut_short(Watch, Counts).
Counts = [depth-1, symmetry-0, threshold-0, keep-0].
```
*/

:- thread_local event/1.

%!  new_watch(+Options, -Watch) is det.
%
%   With deadline(Time), entering a node after Time throws
%   `games_out_of_time`. With record(Nodes, Depth) the events are kept,
%   and going past either size throws `games_trace_too_large`.

new_watch(Options, Watch) :-
    option(deadline(Deadline), Options, none),
    (   option(record(Nodes, Depth), Options)
    ->  retractall(event(_)),
        Record = room(Nodes, Depth)
    ;   Record = none
    ),
    duplicate_term(watch(Deadline, Record, true, counts(0, 0, 0, 0)), Watch).

%!  entered(+Watch, +Depth, +Sight) is det.
%
%   Sight is leaf(end|estimate, Payoffs), or fork(max|min|chance,
%   NumberedMoves, Probabilities, Dropped).

entered(Watch, Depth, Sight) :-
    Watch = watch(Deadline, Record, _, _),
    ( Deadline \== none, get_time(Now), Now > Deadline -> throw(games_out_of_time) ; true ),
    tally(Sight, Watch),
    ( Record == none -> true ; record(Record, Depth, Sight) ).

tally(leaf(Kind, Payoffs), Watch) :-
    ( Payoffs = [A, B], opposite(A, B) -> true ; nb_setarg(3, Watch, false) ),
    ( Kind == estimate -> count(depth, Watch) ; true ).
tally(fork(_, _, _, Dropped), Watch) :-
    forall(member(_-Reason, Dropped), count(Reason, Watch)).

opposite(A, B) :- Negated is -B, A == Negated.

count(Reason, watch(_, _, _, Counts)) :-
    reason(Reason, Index),
    arg(Index, Counts, Before),
    After is Before + 1,
    nb_setarg(Index, Counts, After).

reason(depth, 1).
reason(symmetry, 2).
reason(threshold, 3).
reason(keep, 4).

record(Room, Depth, Sight) :-
    Room = room(Nodes, Deepest),
    ( Nodes > 0, Depth =< Deepest -> true ; throw(games_trace_too_large) ),
    Left is Nodes - 1,
    nb_setarg(1, Room, Left),
    opening(Sight, Event),
    assertz(event(Event)).

opening(leaf(Kind, _), [open, Kind, [], [], []]).
opening(fork(Kind, Moves, Probabilities, Dropped), [open, Kind, Numbers, Probabilities, Reasons]) :-
    pairs_keys(Moves, Numbers),
    findall([Number, Reason], member(Number-Reason, Dropped), Reasons).

%!  left(+Watch, +Window, +Value) is det.
%
%   The node that was entered with Window has returned Value.

left(watch(_, Record, _, _), Alpha-Beta, Value) :-
    ( Record == none -> true ; assertz(event([close, Value, Alpha, Beta])) ).

%!  leaves_cancelled(+Watch) is semidet.
%
%   There are two players, whose payoffs were opposite at every leaf.

leaves_cancelled(watch(_, _, true, _)).

%!  cut_short(+Watch, -Counts) is det.
%
%   How many positions were estimated, and how many moves each limit dropped.

cut_short(watch(_, _, _, Counts), Pairs) :-
    findall(Reason-Count, ( reason(Reason, Index), arg(Index, Counts, Count) ), Pairs).

%!  recorded_events(-Events) is det.
%
%   Takes the events of the last recorded search.

recorded_events(Events) :-
    findall(Event, event(Event), Events),
    retractall(event(_)).
