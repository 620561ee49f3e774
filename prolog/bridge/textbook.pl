:- module(bridge_textbook,
          [ textbook_answer/4           % +Algorithm, +Cutoff, +Text, -Answer
          ]).
:- set_module(base(system)).
:- use_module(library(lists), [member/2]).
:- use_module('../games/textbook', [textbook_values/6]).
:- use_module(wire, [text_position/2]).

/** <module> The textbook searches, for Python
*/

%!  textbook_answer(+Algorithm, +Cutoff, +Text, -Answer) is det.
%
%   Answer is [Values, Line, Nodes].

textbook_answer(Algorithm, Cutoff, Text, [Values, Moves, Nodes]) :-
    text_position(Text, Position),
    textbook_values(Algorithm, [cutoff(Cutoff)], Position, Values, Line, Nodes),
    findall(move(Move), member(Move, Line), Moves).
