:- module(games_tree_search,
          [ textbook_move/5,            % +Algorithm, +Options, +Position, -Move, -Value
            textbook_report/4           % +Algorithm, +Options, +Position, -Report
          ]).
:- set_module(base(system)).
:- use_module(library(apply), [exclude/3]).
:- use_module(library(error), [domain_error/2, must_be/2]).
:- use_module(library(lists), [member/2, nth0/3]).
:- use_module(library(option), [option/2, option/3]).
:- use_module(contract, [player/2]).
:- use_module(positions, [node/2, mover/2]).
:- use_module(tables, [nodes_entered/1]).
:- use_module(tree, [node_trace/2, root/5]).
:- use_module(trace, [cut_short/2, leaves_cancelled/1]).
:- use_module(alphabeta, [alphabeta/4]).
:- use_module(bounds, [checked_bounds/4]).
:- use_module(maxn, [maxn/3]).
:- use_module(minimax, [minimax/3]).

/** <module> Running the textbook searches on a position

```
?- [prolog/games/session, prolog/games/tree_search, examples/grundy].
?- question([6], Position), textbook_report(alphabeta, [], Position, report(Values, _, Nodes, _, _, _)).
Values = [1, -1],
Nodes = 10.
```

The options are cutoff(equal|strict), depth(N), keep(N), threshold(X),
symmetry(true), order(rules|best|worst), bounds(Low, High), and
think(Seconds) for iterative deepening.
*/

%!  textbook_move(+Algorithm, +Options, +Position, -Move, -Value) is det.
%
%   Value is the mover's, or for maxn everyone's. Move is `none` where no
%   player has one.

textbook_move(Algorithm, Options, Position, Move, Value) :-
    must_be(list, Options),
    forall(member(Option, Options), known(Option)),
    reported(mover, Algorithm, Options, Position, report(Values, Line, _, _, _, _)),
    ( Algorithm == maxn -> Found = Values ; movers_value(Position, Values, Found) ),
    ( Line = [First|_] -> Move-Value = First-Found ; Move-Value = none-Found ).

known(Option) :-
    (   memberchk(Option, [cutoff(_), depth(_), keep(_), threshold(_), symmetry(_), order(_), bounds(_, _),
                           think(_), wins(_)])
    ->  true
    ;   domain_error(search_option, Option)
    ).

%!  textbook_report(+Algorithm, +Options, +Position, -Report) is det.
%
%   One search for each player, unless the first settles the second.
%   Report is report(Values, Line, Nodes, Depth, Bounds, Trace), in which
%   all but Values describe the mover's search.

textbook_report(Algorithm, Options, Position, Report) :-
    reported(everyone, Algorithm, Options, Position, Report).

reported(Who, Algorithm, Options, Position, Report) :-
    (   option(think(Seconds), Options)
    ->  must_be(number, Seconds),
        get_time(Now),
        Deadline is Now + Seconds,
        option(depth(Limit), Options, none),
        ( Limit == 0 -> Depth = 0 ; Depth = 1 ),
        % The first round always finishes, so that there is a move to give.
        round(Who, Algorithm, [depth(Depth)|Options], Position, First),
        deepened(First, Limit, Who, Algorithm, [deadline(Deadline)|Options], Position, Report)
    ;   round(Who, Algorithm, Options, Position, Report)
    ).

deepened(Last, Limit, Who, Algorithm, Options, Position, Report) :-
    Last = report(Values, _, _, Depth, _, Trace),
    (   Depth \== Limit,
        cut_short(Trace, Counts), \+ memberchk(depth-0, Counts),
        movers_value(Position, Values, Value), rational(Value),
        Deeper is Depth + 1,
        catch(round(Who, Algorithm, [depth(Deeper)|Options], Position, Found), games_out_of_time, fail)
    ->  holding_out(Position, Last, Found, Next),
        deepened(Next, Limit, Who, Algorithm, Options, Position, Report)
    ;   Report = Last
    ).

% Where every move loses, the last round's choice holds out longest.
holding_out(Position, report(_, [Move|_], _, _, _, _), report(Values, _, Nodes, Depth, Bounds, Trace), Next) :-
    movers_value(Position, Values, -1.0Inf),
    !,
    Next = report(Values, [Move], Nodes, Depth, Bounds, Trace).
holding_out(_, _, Found, Found).

round(Who, Algorithm, Options, Position, report(Values, Line, Nodes, Depth, Bounds, Trace)) :-
    option(depth(Depth), Options, none),
    checked_bounds(Algorithm, Options, Position, BySeat),
    moving(Position, Mover),
    bounds_for(Mover, BySeat, Bounds),
    nodes_entered(Before),
    searched(Algorithm, [trusted(Bounds)|Options], Position, Mover, Line, Found, Trace),
    nodes_entered(After),
    Nodes is After - Before,
    exclude(=(record(_, _)), Options, Quiet),
    (   Algorithm == maxn
    ->  Values = Found
    ;   findall(Value,
                (   player(Seat, _),
                    (   Seat == Mover -> Value = Found
                    ;   Who == mover -> Value = unasked
                    ;   settles_both(Trace, BySeat) -> Value is -Found
                    ;   bounds_for(Seat, BySeat, Theirs),
                        searched(Algorithm, [trusted(Theirs)|Quiet], Position, Seat, _, Value, _)
                    )
                ),
                Values)
    ).

% A cut at a chance node settles the other's value only if the bounds hold for both.
settles_both(Trace, BySeat) :-
    leaves_cancelled(Trace),
    BySeat \= [_].

moving(Position, Mover) :-
    node(Position, Node),
    mover(Node, Mover).

movers_value(Position, Values, Value) :-
    moving(Position, Mover),
    nth0(Mover, Values, Value).

bounds_for(Seat, BySeat, Bounds) :-
    ( memberchk(Seat-Found, BySeat) -> Bounds = Found ; Bounds = none ).

searched(Algorithm, Options, Position, Seat, Line, Value, Trace) :-
    root(Algorithm, Options, Seat, Position, Root),
    search(Algorithm, Options, Root, Line, Value),
    node_trace(Root, Trace).

search(minimax, _, Root, Line, Value) :-
    minimax(Root, Line, Value).
search(maxn, _, Root, Line, Payoffs) :-
    maxn(Root, Line, Payoffs).
search(alphabeta, Options, Root, Line, Value) :-
    option(cutoff(Cutoff), Options, equal),
    must_be(oneof([equal, strict]), Cutoff),
    alphabeta(Cutoff, Root, Line, Value).
