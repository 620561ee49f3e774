:- module(games_clauses,
          [ clause_place/2,             % +Clause, -Place
            as_written/4,               % +Clause, +Instance, -Names, -Goals
            source_text/2               % +File, +Text
          ]).
:- set_module(base(system)).
:- use_module(library(apply), [include/3]).
:- use_module(library(lists), [member/2]).
:- use_module(library(readutil), [read_file_to_string/3]).

/** <module> A clause as its author wrote it

```
?- [prolog/games/clauses, examples/grundy].
?- clause(initial(_), _, Clause), clause_place(Clause, _:Line).
Line = 2.
```

Prolog keeps a clause's first line, but neither the names of its
variables nor the lines of its goals. Those are read from the text again.
*/

:- dynamic given/3.

%!  clause_place(+Clause, -Place) is det.
%
%   Place is File:Line, or `none` for a clause that was asserted.

clause_place(Clause, Place) :-
    (   clause_property(Clause, file(File)), clause_property(Clause, line_count(Line))
    ->  Place = File:Line
    ;   Place = none
    ).

%!  source_text(+File, +Text) is det.
%
%   File was loaded from Text, whatever is on the disk.

source_text(File, Text) :-
    variant_sha1(Text, Version),
    retractall(given(File, _, _)),
    assertz(given(File, Version, Text)).

%!  as_written(+Clause, +Instance, -Names, -Goals) is det.
%
%   Instance is Head :- Body. Names lists Name = Value for its variables,
%   and Goals lists Goal-Place. Both are empty if the text is not found.

as_written(Clause, (Head :- Body), Names, Goals) :-
    (   clause_place(Clause, File:Line),
        clause_property(Clause, module(Module)),
        clauses_in(File, Module, Clauses),
        ( Shape = (Head :- Body) ; Shape = (Head :- _) ),
        member(Line-Written, Clauses),
        copy_term(Written, written(Term, All, Goals)),
        subsumes_term(Term, Shape)
    ->  Term = Shape,
        include(is_named, All, Names)
    ;   Names-Goals = []-[]
    ).

is_named(Name = _) :- \+ sub_atom(Name, 0, 1, _, '_').

% Kept in a global variable, as derivations undo whatever is asserted while they unfold.
clauses_in(File, Module, Clauses) :-
    ( given(File, Version, Text) -> true ; catch(time_file(File, Version), error(_, _), fail) ),
    atom_concat('games_clauses ', File, Key),
    (   nb_current(Key, Version-Known)
    ->  Clauses = Known
    ;   ( var(Text) -> read_file_to_string(File, Text, []) ; true ),
        setup_call_cleanup(open_string(Text, In), findall(Each, read_in(In, Text, File, Module, Each), Clauses), close(In)),
        nb_setval(Key, Version-Clauses)
    ).

read_in(In, Text, File, Module, Line-Written) :-
    repeat,
    read_term(In, Term, [ module(Module), variable_names(Names), term_position(Start),
                          subterm_positions(Layout), syntax_errors(dec10) ]),
    (   Term == end_of_file
    ->  !, fail
    ;   stream_position_data(line_count, Start, Line),
        stream_position_data(char_count, Start, Offset),
        (   Term = (_ :- Body), Layout = term_position(_, _, _, _, [_, Inner])
        ->  once(phrase(goals(Body, Inner, from(Text, Offset, File:Line)), Goals)),
            Written = written(Term, Names, Goals)
        ;   Written = written((Term :- true), Names, [])
        )
    ).

goals(Body, parentheses_term_position(_, _, Layout), From) --> !, goals(Body, Layout, From).
goals(Body, Layout, from(Text, Offset, File:First)) -->
    {   arg(1, Layout, Start),
        Length is max(0, Start - Offset),
        sub_string(Text, Offset, Length, _, Before),
        split_string(Before, "\n", "", Lines),
        length(Lines, Count),
        Line is First + Count - 1
    },
    [Body-(File:Line)],
    (   { compound(Body), compound_name_arguments(Body, Name, Parts), Layout = term_position(_, _, _, _, Layouts),
          memberchk(Name, [',', ;, ->, *->, \+, once, forall]) }
    ->  each(Parts, Layouts, from(Text, Start, File:Line))
    ;   []
    ).

each([], [], _) --> [].
each([Part|Parts], [Layout|Layouts], From) --> goals(Part, Layout, From), each(Parts, Layouts, From).
