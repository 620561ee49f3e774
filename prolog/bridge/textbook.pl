:- module(bridge_textbook,
          [ textbook_answer/4           % +Algorithm, +Settings, +Text, -Answer
          ]).
:- set_module(base(system)).
:- use_module(library(lists), [member/2]).
:- use_module('../games/positions', [played/2]).
:- use_module('../games/tree_search', [textbook_report/4]).
:- use_module('../games/trace', [cut_short/2, leaves_cancelled/1, recorded_events/2]).
:- use_module(wire, [text_position/2]).

/** <module> The textbook searches, for Python
*/

%!  textbook_answer(+Algorithm, +Settings, +Text, -Answer) is det.
%
%   A setting is an option as [Name|Arguments]. Answer is [too_large],
%   [too_deep, Moves], [false_bounds, Value, Moves] or [found, Values,
%   Line, Nodes, Depth, CutShort, Cancelled, Bounds, Events, Codes].

textbook_answer(Algorithm, Settings, Text, Answer) :-
    text_position(Text, Position),
    findall(Option, ( member(Setting, Settings), Option =.. Setting ), Options),
    catch(found(Algorithm, Options, Position, Answer), Stop, stopped(Stop, Answer)).

found(Algorithm, Options, Position,
      [found, Values, Moves, Nodes, Limit, object(Counts), Cancelled, Range, Events, Codes]) :-
    textbook_report(Algorithm, Options, Position, report(Values, Line, Nodes, Depth, Bounds, Trace)),
    moves(Line, Moves),
    ( Depth == none -> Limit = null ; Limit = Depth ),
    cut_short(Trace, Counts),
    ( leaves_cancelled(Trace) -> Cancelled = true ; Cancelled = false ),
    ( Bounds = Low-High -> Range = [Low, High] ; Range = null ),
    recorded_events(Events, Codes).

stopped(Stop, Answer) :-
    recorded_events(_, _),
    (   Stop == games_trace_too_large
    ->  Answer = [too_large]
    ;   Stop = games_trace_too_deep(Position)
    ->  played(Position, Line),
        moves(Line, Moves),
        Answer = [too_deep, Moves]
    ;   Stop = error(not_applicable(false_bounds(Value, Line)), _)
    ->  moves(Line, Moves),
        Answer = [false_bounds, Value, Moves]
    ;   throw(Stop)
    ).

moves(Line, Moves) :-
    findall(move(Move), member(Move, Line), Moves).
