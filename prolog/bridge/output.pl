:- module(bridge_output,
          [ show_output/1               % -Reply
          ]).
:- set_module(base(system)).
:- use_module(library(prolog_stream), [open_prolog_stream/4]).
:- use_module(server, []).

/** <module> What the rules print, passed on as they print it

It goes at once, as it is most wanted from a rule that never returns.
*/

%!  show_output(-Reply) is det.
%
%   From now on, printed text is sent as ["progress", Text].

show_output(null) :-
    open_prolog_stream(bridge_output, write, Stream, []),
    set_stream(Stream, buffer(false)),
    set_stream(Stream, alias(user_output)),
    set_stream(Stream, alias(user_error)),
    set_output(Stream).

stream_write(_, Text) :-
    bridge_server:send(["progress", Text]).

stream_close(_).
