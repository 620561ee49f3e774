:- module(loading_loader,
          [ load_program/4,             % +Path, +Text, -Module, -Warnings
            neighbour/1,                % ?Path
            loaded_text/2,              % ?Path, ?Text
            check_whole/2               % +Module, +Predicates
          ]).
:- set_module(base(system)).
:- use_module(library(lists), [member/2]).
:- autoload(library(terms), [mapsubterms/3]).
:- use_module(decoding, [decoded/2]).
:- use_module(dialects, [admit_operators/2, library_directive/2, loop_call/2, withdraw_operators/0]).
:- use_module(program, [changes/3, program_module/1, reached/3, reached_goal/3]).
:- use_module(start_up, [set_up/3, starts_the_program/2]).

/** <module> Loading a rules file, strictly and without starting it

Left alone, Prolog skips a clause that it cannot read and goes on. A
proof from the remaining clauses would be about some other game.
*/

:- dynamic neighbour/1, loaded_text/2, loading/0, heard/2, main_file/1, skipped/3, overridden/2, renamed/1.
:- multifile prolog:open_source_hook/3.

%!  neighbour(?Path) is nondet.
%
%   The rules file loaded this file, which is no library.

%!  loaded_text(?Path, ?Text) is nondet.
%
%   The text of the rules file, or of a neighbour, as it was loaded.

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
    assertz(loaded_text(File, Text)),
    admit_operators(Text, rules),
    setup_call_cleanup(( open_string(Text, Stream), set_stream(Stream, file_name(File)), assertz(loading) ),
                       catch(load_files(rules:File, [stream(Stream)]), error(Formal, Context),
                             print_message(error, error(Formal, Context))),
                       ( retractall(loading), withdraw_operators, close(Stream) )),
    (   heard(error, Said)
    ->  throw(error(load_error(Said), _))
    ;   findall(Warning, retract(heard(warning, Warning)), Warnings)
    ),
    % Modules see what `user` defines, and here the rules file, or the file that an adapter wraps, stands in for that.
    forall(( ( Loaded = File ; neighbour(Loaded) ), module_property(Inner, file(Loaded)), Inner \== rules,
             ( Outer = rules ; program_module(Outer), Outer \== rules, \+ module_property(Outer, file(_)) ) ),
           add_import_module(Inner, Outer, start)),
    (   module_property(Declared, file(File))
    ->  Module = Declared
    ;   Module = rules
    ).

user:message_hook(Term, Kind, Lines) :-
    loading,
    memberchk(Kind, [error, warning]),
    in_words(Term, Lines, Message),
    ( Term = goal_failed(directive, Goal), driven_by_failure(Goal) -> true ; hear(Kind, Term, Message) ),
    note_override(Term).

driven_by_failure(Qualified) :-
    strip_module(Qualified, _, Goal),
    ( Goal = (_, Rest) -> driven_by_failure(Rest) ; memberchk(Goal, [fail, false]) ).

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
in_words(goal_failed(directive, _), _, "this directive failed, so the rules may lack what it was to set up") :- !.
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

system:term_expansion((Head :- Body), (Head :- Renamed)) :-
    loading_loader:loading,
    loading_loader:renamed(Name),
    loading_loader:calling(Name, Body, Renamed).

system:goal_expansion(do(Iterators, Body), Call) :-
    loading_loader:loading,
    once(loading_loader:loop_call(do(Iterators, Body), Call)).

calling(Name, Body, Renamed) :-
    prolog_load_context(module, Module),
    module_property(Module, class(user)),
    mapsubterms(requalified(Name), Body, Renamed),
    Renamed \== Body.

requalified(Name, Module:Goal, Name:Goal) :-
    Module == rules.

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
replaced(Directive, _, _, Replacement) :-
    library_directive(Directive, Replacement),
    !.
% An adapter lives in `rules`, so a module of that name in the program that it wraps must have another.
replaced(module(Name, Exports), Loader, _, (:- module(wrapped_rules, Exports))) :-
    Name == rules,
    Loader \== rules,
    !,
    use_module(library(terms), []),
    assertz(renamed(wrapped_rules)).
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
    assertz(loaded_text(Path, Text)),
    prolog_load_context(module, Module),
    admit_operators(Text, Module),
    open_string(Text, Stream),
    set_stream(Stream, file_name(Path)).
