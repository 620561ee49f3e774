:- module(loading_loader,
          [ load_program/4,             % +Path, +Text, -Module, -Warnings
            neighbour/1,                % ?Path
            check_whole/2               % +Module, +Predicates
          ]).
:- set_module(base(system)).
:- use_module(library(lists), [member/2]).
:- use_module(decoding, [decoded/2]).
:- use_module(program, [changes/3, reached/3, reached_goal/3]).
:- use_module(start_up, [set_up/3, starts_the_program/2]).

/** <module> Loading a rules file, strictly and without starting it

Left alone, Prolog skips a clause that it cannot read and goes on. A
proof from the remaining clauses would be about some other game.
*/

:- dynamic neighbour/1, loading/0, heard/2, main_file/1, skipped/3, overridden/2.
:- multifile prolog:open_source_hook/3.

%!  neighbour(?Path) is nondet.
%
%   The rules file loaded this file, which is no library.

%!  load_program(+Path, +Text, -Module, -Warnings) is det.
%
%   Load Text as if it were the file Path. Warnings is a list of
%   said(Message, File, Line, Column).
%
%   @error load_error(Said) for the first error.

load_program(Path, Text, Module, Warnings) :-
    atom_string(File, Path),
    set_module(rules:base(system)),
    assertz(main_file(File)),
    setup_call_cleanup(( open_string(Text, Stream), set_stream(Stream, file_name(File)), assertz(loading) ),
                       catch(load_files(rules:File, [stream(Stream)]), error(Formal, Context),
                             print_message(error, error(Formal, Context))),
                       ( retractall(loading), close(Stream) )),
    (   heard(error, Said)
    ->  throw(error(load_error(Said), _))
    ;   findall(Warning, retract(heard(warning, Warning)), Warnings)
    ),
    % Modules see what `user` defines, and here the rules file stands in for that.
    forall(( ( Loaded = File ; neighbour(Loaded) ), module_property(Inner, file(Loaded)), Inner \== rules ),
           add_import_module(Inner, rules, start)),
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
    hear(Severity, Term, Message),
    note_override(Term).

% As in any Prolog, the later file's clauses replace the earlier one's.
note_override(Term) :-
    (   compound(Term), compound_name_arguments(Term, redefined_procedure, [_, Procedure|_]),
        strip_module(Procedure, _, Name/Arity),
        prolog_load_context(module, Module),
        functor(Head, Name, Arity),
        main_file(Main),
        predicate_property(Module:Head, file(Main)),
        source_location(File, Line),
        File \== Main
    ->  assertz(overridden(Name/Arity, File:Line))
    ;   true
    ).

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

system:term_expansion(Term, Replacement) :-
    loading_loader:loading,
    loading_loader:directive(Term, Replacement).

directive(Term, Replacement) :-
    nonvar(Term),
    ( Term = (:- Goal) ; Term = (?- Goal) ),
    callable(Goal),
    prolog_load_context(module, Module),
    module_property(Module, class(user)),
    source_location(File, Line),
    replaced(Goal, Module, File:Line, Replacement).

% The text has been decoded already.
replaced(encoding(_), _, _, []) :-
    !,
    \+ ( prolog_load_context(stream, Stream), stream_property(Stream, file_no(_)) ).
% SICStus keeps between/3 in a library.
replaced(use_module(library(between)), _, _, []) :-
    !,
    \+ exists_source(library(between)).
replaced(include(Name), _, _, []) :-
    !,
    \+ exists_source(Name),
    format(string(Message), "there is no file ~q to include", [Name]),
    hear(error, none, Message).
replaced(initialization(Goal, now), Module, Place, Replacement) :-
    !,
    replaced(Goal, Module, Place, Replacement).
replaced(Directive, Module, Place, (:- initialization(loading_loader:start_up(Module, Goal, Place)))) :-
    ( Directive = initialization(Goal) ; Directive = initialization(Goal, _) ),
    !.
replaced(Goal, Module, Place, (:- loading_loader:start_up(Module, Goal, Place))) :-
    starts_the_program(Module, Goal).

% Whatever goes wrong in setting up may have left the rules half built.
start_up(Module, Goal, File:Line) :-
    (   catch(set_up(Module, Goal, Skipped), error(Formal, Context), true)
    ->  (   nonvar(Formal)
        ->  message_to_string(error(Formal, Context), Message),
            assertz(heard(error, said(Message, File, Line, null)))
        ;   Skipped == true
        ->  true
        ;   format(string(Message), "the start-up goal ~W was not run",
                   [Skipped, [quoted(true), max_depth(8), spacing(next_argument)]]),
            assertz(heard(warning, said(Message, File, Line, null))),
            assertz(skipped(Module, Skipped, File:Line))
        )
    ;   format(string(Message), "the start-up goal ~q failed", [Goal]),
        assertz(heard(error, said(Message, File, Line, null)))
    ).

%!  check_whole(+Module, +Predicates) is det.
%
%   Predicates are the rules in Module, as a list of Name/Arity.
%
%   @error load_error(Said) if a skipped goal or another file may have
%   made them some other game than the one that the file describes.

check_whole(Module, Predicates) :-
    (   doubt(Module, Predicates, Format, Arguments, File:Line)
    ->  format(string(Message), Format, Arguments),
        throw(error(load_error(said(Message, File, Line, null)), _))
    ;   true
    ).

doubt(Module, Predicates, "this replaces the rules file's own ~q; rename one of the two", [Indicator], Place) :-
    overridden(Indicator, Place),
    member(Root, Predicates),
    reached(Module, Root, _:Indicator).
doubt(Module, Predicates,
      "this goal plays the game, so it was not run, but it also sets ~q, which the rules read; \c
       set that in a directive of its own", [Name/Arity], Place) :-
    skipped(Starter, Goal, Place),
    findall(Set, written(Starter, Goal, Set), Written),
    Written \== [],
    findall(Set, ( member(Root/Count, Predicates), functor(Head, Root, Count), written(Module, Head, Set) ), Own),
    member(Root, Predicates),
    reached(Module, Root, Home:Name/Arity),
    functor(Read, Name, Arity),
    predicate_property(Home:Read, dynamic),
    \+ \+ memberchk(Name/Arity, Written),
    \+ memberchk(Name/Arity, Own).

written(Module, Body, Name/Arity) :-
    reached_goal(Module, Body, system:Goal),
    changes(Goal, Name, Arity).

prolog:open_source_hook(Path, Stream, _) :-
    loading_loader:loading,
    loading_loader:open_neighbour(Path, Stream).

open_neighbour(Path, Stream) :-
    current_prolog_flag(home, Home),
    \+ sub_atom(Path, 0, _, _, Home),
    \+ file_name_extension(_, qlf, Path),
    decoded(Path, Text),
    assertz(neighbour(Path)),
    open_string(Text, Stream),
    set_stream(Stream, file_name(Path)).
