:- module(bridge_loader,
          [ load_program/4              % +Path, +Text, -Module, -Warnings
          ]).
:- set_module(base(system)).
:- use_module(library(lists), [member/2]).
:- use_module(program, [reaches/3]).

/** <module> Loading a rules file, strictly and without starting it

Left alone, Prolog skips a clause that it cannot read and goes on. A
proof from the remaining clauses would be about some other game.
*/

:- dynamic loading/0, heard/2.

%!  load_program(+Path, +Text, -Module, -Warnings) is det.
%
%   Load Text as if it were the file Path. Warnings is a list of
%   said(Message, File, Line, Column).
%
%   @error load_error(Said) for the first error.

load_program(Path, Text, Module, Warnings) :-
    atom_string(File, Path),
    set_module(rules:base(system)),
    setup_call_cleanup(( open_string(Text, Stream), set_stream(Stream, file_name(File)), assertz(loading) ),
                       load_files(rules:File, [stream(Stream)]),
                       ( retractall(loading), close(Stream) )),
    (   heard(error, Said)
    ->  throw(error(load_error(Said), _))
    ;   findall(Warning, retract(heard(warning, Warning)), Warnings)
    ),
    (   module_property(Declared, file(File))
    ->  Module = Declared
    ;   Module = rules
    ).

user:message_hook(Term, Kind, Lines) :-
    loading,
    memberchk(Kind, [error, warning]),
    in_words(Term, Lines, Message),
    % A directive that fails may have left the rules half built.
    ( Term = goal_failed(_, directive) -> Severity = error ; Severity = Kind ),
    hear(Severity, Term, Message).

in_words(error(syntax_error(What), _), _, Message) :-
    !,
    message_to_string(error(syntax_error(What), _), Message).
in_words(_, Lines, Message) :-
    with_output_to(string(Text), print_message_lines(current_output, '', Lines)),
    split_string(Text, "\n", " ", [Message|_]).

hear(Kind, Term, Message) :-
    (   Term = error(syntax_error(_), Context), syntax_place(Context, File, Line, Column)
    ->  true
    ;   source_location(File, Line)
    ->  Column = null
    ;   File-Line-Column = null-null-null
    ),
    assertz(heard(Kind, said(Message, File, Line, Column))).

syntax_place(file(File, Line, Offset, _), File, Line, Column) :-
    Column is max(0, Offset) + 1.
syntax_place(stream(_, Line, Offset, _), File, Line, Column) :-
    prolog_load_context(file, File),
    Column is max(0, Offset) + 1.

system:term_expansion(Directive, []) :-
    bridge_loader:loading,
    bridge_loader:left_out(Directive).
system:term_expansion((:- initialization(Goal)), (:- initialization(Guarded))) :-
    bridge_loader:loading,
    prolog_load_context(module, Module),
    module_property(Module, class(user)),
    source_location(File, Line),
    Guarded = bridge_loader:set_up(Module, Goal, File:Line).

left_out(Directive) :-
    nonvar(Directive),
    member(Directive, [(:- Goal), (?- Goal)]),
    callable(Goal),
    prolog_load_context(module, Module),
    module_property(Module, class(user)),
    (   Goal = encoding(_)
    ->  \+ ( prolog_load_context(stream, Stream), stream_property(Stream, file_no(_)) )
    ;   starts_the_program(Module, Goal)
    ->  format(string(Message), "the start-up goal ~q was not run", [Goal]),
        hear(warning, none, Message)
    ).

starts_the_program(_, initialization(_, main)) :- !.
starts_the_program(_, Goal) :-
    functor(Goal, Name, _),
    memberchk(Name, [module, use_module, dynamic, discontiguous, op, set_module, halt]),
    !,
    fail.
starts_the_program(Module, Goal) :-
    \+ functor(Goal, initialization, _),
    reaches(Module, Goal, interacts).

% A goal that only fills the database is part of the rules, however it is started.
set_up(Module, Goal, File:Line) :-
    (   reaches(Module, Goal, stores),
        \+ reaches(Module, Goal, interacts)
    ->  call(Module:Goal)
    ;   format(string(Message), "the start-up goal ~q was not run", [Goal]),
        assertz(heard(warning, said(Message, File, Line, null)))
    ).

interacts(Name/_) :-
    memberchk(Name, [ halt, read, read_term, get, get0, get_char, get_code, get_byte, get_single_char,
                      peek_char, peek_code, read_line_to_string, read_line_to_codes, readln, read_string ]).

stores(Name/_) :-
    memberchk(Name, [assert, asserta, assertz, nb_setval, recorda, recordz, flag, consult, ensure_loaded, use_module]).
