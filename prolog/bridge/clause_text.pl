:- module(bridge_clause_text,
          [ written_goal/5              % +Clause, +Path, -Text, -File, -Line
          ]).
:- set_module(base(system)).
:- use_module(library(apply), [exclude/3, foldl/4]).
:- use_module(library(lists), [nth1/3]).
:- use_module('../loading/loader', [loaded_text/2]).

/** <module> A goal of a clause, as and where the user wrote it
*/

%!  written_goal(+Clause, +Path, -Text:string, -File, -Line) is semidet.
%
%   Path lists the arguments that lead from the body to the goal. If loading
%   has rewritten the clause, Line is that of its head.

written_goal(Clause, Path, Text, File, Line) :-
    clause_property(Clause, file(File)),
    clause_property(Clause, line_count(First)),
    clause_property(Clause, module(Module)),
    clause(Module:Head, Body, Clause),
    (   loaded_text(File, Source),
        setup_call_cleanup(open_string(Source, In), layout_of(In, Module, First, (Head :- Body), Whole), close(In)),
        foldl(argument_layout, [2|Path], Whole, Layout)
    ->  arg(1, Layout, From),
        arg(2, Layout, To),
        Length is To - From,
        sub_string(Source, From, Length, _, Written),
        one_line(Written, Text),
        sub_string(Source, 0, From, _, Before),
        split_string(Before, "\n", "", Lines),
        length(Lines, Line)
    ;   foldl(arg, Path, Body, Goal),
        numbervars(Head-Body, 0, _),
        format(string(Text), "~W", [Goal, [quoted(true), numbervars(true), max_depth(12), spacing(next_argument)]]),
        Line = First
    ).

layout_of(In, Module, Line, Clause, Layout) :-
    repeat,
    read_term(In, Term, [module(Module), subterm_positions(Layout), term_position(Start), syntax_errors(quiet)]),
    (   Term == end_of_file
    ->  !, fail
    ;   stream_position_data(line_count, Start, Line),
        Term =@= Clause,
        !
    ).

argument_layout(Index, parentheses_term_position(_, _, Inner), Layout) :-
    argument_layout(Index, Inner, Layout).
argument_layout(Index, term_position(_, _, _, _, Arguments), Layout) :-
    nth1(Index, Arguments, Layout).

one_line(Written, Text) :-
    split_string(Written, "\n", " \t", Parts),
    exclude(==(""), Parts, Filled),
    atomic_list_concat(Filled, ' ', Joined),
    atom_string(Joined, Text).
