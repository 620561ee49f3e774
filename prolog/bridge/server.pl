:- module(bridge_server,
          [ serve/2                     % +InputDescriptor, +OutputDescriptor
          ]).
:- set_module(base(system)).
:- use_module(library(lists), [append/3]).
:- use_module('../games/positions', [last_asked/1, played/2]).
:- use_module('../games/tables', [nodes_entered/1, taken_bounds/1]).
:- use_module(wire, [write_json/2]).
:- autoload(reports, [error_report/2]).

/** <module> Answers the Python side, one request at a time

A request is the term request(File, Name, Arguments, StackLimit). It
calls Name in the module of File, in this folder, with one more argument
for the reply. Each message back is a line of JSON: ["ok", Reply],
["error", Report] or ["progress", [Positions, Bounds]], with Bounds as in
taken_bounds/1.
*/

:- dynamic channel/1, started_at/1.

%!  serve(+InputDescriptor, +OutputDescriptor) is det.
%
%   Returns at the end of the input, and may then be called again.

serve(InputDescriptor, OutputDescriptor) :-
    ( channel(_) -> true ; begin(OutputDescriptor) ),
    setup_call_cleanup(open_descriptor(InputDescriptor, read, In), respond_to_all(In), close(In)).

begin(OutputDescriptor) :-
    open_descriptor(OutputDescriptor, write, Out),
    assertz(channel(Out)),
    set_prolog_flag(debug_on_error, false),
    set_prolog_flag(encoding, utf8),
    % Searches make much garbage and keep little, so collect it less often.
    set_prolog_stack(global, min_free(262144)),
    at_halt(report_halt).

respond_to_all(In) :-
    repeat,
    read_term(In, Request, [double_quotes(string), module(bridge_server)]),
    (   Request == end_of_file
    ->  !
    ;   once(respond(Request)),
        fail
    ).

% Windows hands on only the standard streams. They lose their names, so that rules cannot print into them.
open_descriptor(0, read, Stream) :-
    !,
    open_string("", Empty),
    take_over(user_input, Empty, Stream),
    set_input(Empty),
    prompt(_, '').
open_descriptor(1, write, Stream) :-
    !,
    open_null_stream(Null),
    take_over(user_output, Null, Stream),
    set_output(Null).
open_descriptor(Descriptor, Mode, Stream) :-
    format(atom(Path), "/dev/fd/~d", [Descriptor]),
    open(Path, Mode, Stream, [encoding(utf8), bom(false)]).

take_over(Alias, Substitute, Stream) :-
    stream_property(Stream, alias(Alias)),
    set_stream(Stream, encoding(utf8)),
    set_stream(Substitute, alias(Alias)).

% The first request, which shows that the transport works.
greet("hello").

respond(request(File, Name, Arguments, StackLimit)) :-
    nodes_entered(Nodes),
    retractall(started_at(_)),
    assertz(started_at(Nodes)),
    taken_bounds(_),
    set_prolog_flag(stack_limit, StackLimit),
    set_prolog_flag(table_space, StackLimit),
    catch(answered(File, Name, Arguments), Error, complain(Error)).

answered(File, Name, Arguments) :-
    service(File, Module),
    append(Arguments, [Reply], All),
    Goal =.. [Name|All],
    (   call(Module:Goal)
    ->  nodes_entered(Total),
        ( started_at(Total) -> true ; report_progress(Total) ),
        send(["ok", Reply])
    ;   throw(error(determinism_error(Module:Name, det, fail, guard), _))
    ).

service(File, Module) :-
    atom_concat(bridge_, File, Module),
    (   module_property(Module, file(_))
    ->  true
    ;   module_property(bridge_server, file(Here)),
        absolute_file_name(File, Path, [relative_to(Here), file_type(prolog), access(read)]),
        use_module(Path, [])
    ).

% From version 9.3.8, halt/1 unwinds the stack first.
complain(unwind(halt(_))) :- !, report_halt.
% Prolog throws an abort again once it is caught, which ends the worker.
complain(Abort) :-
    memberchk(Abort, ['$aborted', unwind(abort)]),
    !,
    error_report(error(game_fault(aborted, none), _), Report),
    send(["halted", Report]).
complain(Error) :-
    error_report(Error, Report),
    send(["error", Report]).

report_halt :-
    (   last_asked(Position)
    ->  played(Position, Moves)
    ;   Moves = none
    ),
    error_report(error(game_fault(halted, Moves), _), Report),
    send(["halted", Report]).

% The whole line is made first, so that an error cannot leave half a message.
send(Message) :-
    channel(Out),
    with_output_to(string(Line), ( current_output(Draft), write_json(Draft, Message) )),
    write(Out, Line),
    nl(Out),
    flush_output(Out).

% The first few are all told, in case a rule never returns.
games_tables:on_progress(Total) :-
    get_time(Now),
    \+ ( Total > 16, nb_current(bridge_reported_at, Then), abs(Now - Then) < 0.02 ),
    nb_setval(bridge_reported_at, Now),
    report_progress(Total).

report_progress(Total) :-
    started_at(Before),
    Positions is Total - Before,
    taken_bounds(Bounds),
    send(["progress", [Positions, Bounds]]).
