:- module(games_clauses,
          [ clause_place/2,             % +Clause, -Place
            as_written/4,               % +Clause, +Instance, -Names, -Goals
            source_text/2               % +File, +Text
          ]).
:- set_module(base(system)).
:- use_module(library(apply), [include/3]).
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

:- dynamic given/2, read_at/2, written/5.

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
    retractall(given(File, _)),
    retractall(read_at(File, _)),
    assertz(given(File, Text)).

%!  as_written(+Clause, +Instance, -Names, -Goals) is det.
%
%   Instance is Head :- Body. Names lists Name = Value for its variables,
%   and Goals lists Goal-Place. Both are empty if the text is not found.

as_written(Clause, (Head :- Body), Names, Goals) :-
    (   clause_place(Clause, File:Line),
        clause_property(Clause, module(Module)),
        read_file(File, Module),
        ( Shape = (Head :- Body) ; Shape = (Head :- _) ),
        written(File, Line, Term, All, Goals),
        subsumes_term(Term, Shape)
    ->  Term = Shape,
        include(is_named, All, Names)
    ;   Names-Goals = []-[]
    ).

is_named(Name = _) :- \+ sub_atom(Name, 0, 1, _, '_').

read_file(File, Module) :-
    ( given(File, _) -> Time = given ; catch(time_file(File, Time), error(_, _), fail) ),
    (   read_at(File, Time)
    ->  true
    ;   retractall(read_at(File, _)),
        retractall(written(File, _, _, _, _)),
        ( given(File, Text) -> true ; read_file_to_string(File, Text, []) ),
        setup_call_cleanup(open_string(Text, In), read_clauses(In, Text, File, Module), close(In)),
        assertz(read_at(File, Time))
    ).

read_clauses(In, Text, File, Module) :-
    repeat,
    read_term(In, Term, [ module(Module), variable_names(Names), term_position(Start),
                          subterm_positions(Layout), syntax_errors(dec10) ]),
    (   Term == end_of_file
    ->  !
    ;   stream_position_data(line_count, Start, Line),
        stream_position_data(char_count, Start, Offset),
        (   Term = (_ :- Body), Layout = term_position(_, _, _, _, [_, Inner])
        ->  phrase(goals(Body, Inner, from(Text, Offset, File:Line)), Goals),
            assertz(written(File, Line, Term, Names, Goals))
        ;   assertz(written(File, Line, (Term :- true), Names, []))
        ),
        fail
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
