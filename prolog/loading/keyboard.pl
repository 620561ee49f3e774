:- module(loading_keyboard,
          [ forbid_input/0
          ]).
:- set_module(base(system)).
:- use_module(library(prolog_stream), [open_prolog_stream/4]).

/** <module> Rules may not ask a person

A rule that reads an empty input would quietly fail, and lose its player
the game.
*/

%!  forbid_input is det.
%
%   From now on, reading standard input is a fault in the rules.

forbid_input :-
    open_prolog_stream(loading_keyboard, read, Stream, []),
    set_stream(Stream, alias(user_input)),
    set_input(Stream).

stream_read(_, _) :-
    throw(rule_error("the rules read input, but must give every move without asking")).

stream_close(_).
