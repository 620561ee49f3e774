:- module(loading_start_up,
          [ starts_the_program/2,       % +Module, +Directive
            set_up/3,                   % +Module, +Goal, -Skipped
            prints/1                    % +Indicator
          ]).
:- set_module(base(system)).
:- use_module(program, [reached_goal/3, reaches/3]).

/** <module> Telling a goal that plays the game from one that sets it up

A goal that only fills the database is part of the rules, however it is
started. One that waits for input or prints a game is not.
*/

%!  starts_the_program(+Module, +Directive) is semidet.
%
%   This plain directive is no declaration, but talks to a person.

starts_the_program(Module, Goal) :-
    functor(Goal, Name, _, _),
    \+ memberchk(Name, [module, use_module, dynamic, discontiguous, op, set_module, halt, if, elif]),
    (   reaches(Module, Goal, interacts)
    ->  true
    ;   once(( reached_goal(Module, Goal, Home:_), Home \== system )),
        reaches(Module, Goal, prints),
        \+ reaches(Module, Goal, stores)
    ).

%!  set_up(+Module, +Goal, -Skipped) is semidet.
%
%   Run what Goal stores before it starts to play. Skipped is the rest of
%   it, or `true`.

set_up(Module, Goal, Skipped) :-
    set_up(Module, Goal, 5, Skipped).

set_up(Module, Goal, Depth, Skipped) :-
    (   \+ reaches(Module, Goal, stores)
    ->  Skipped = Goal
    ;   \+ reaches(Module, Goal, interacts)
    ->  once(Module:Goal),
        Skipped = true
    ;   Goal = (First, Rest), \+ reaches(Module, First, interacts), First \== repeat
    ->  once(Module:First),
        set_up(Module, Rest, Depth, Skipped)
    ;   Goal = (First, Rest)
    ->  set_up(Module, First, Depth, Left),
        Skipped = (Left, Rest)
    ;   Depth > 0, only_clause(Module, Goal, Body)
    ->  Deeper is Depth - 1,
        set_up(Module, Body, Deeper, Skipped)
    ;   Skipped = Goal
    ).

only_clause(Module, Goal, Body) :-
    current_predicate(_, Module:Goal),
    predicate_property(Module:Goal, implementation_module(Module)),
    findall(Goal-Found, clause(Module:Goal, Found), [Goal-Body]).

interacts(Name/_) :-
    memberchk(Name, [ halt, read, read_term, get, get0, get_char, get_code, get_byte, get_single_char,
                      peek_char, peek_code, read_line_to_string, read_line_to_codes, readln, read_string,
                      read_line, sleep ]).

%!  prints(+Indicator) is semidet.
%
%   This built-in predicate writes text.

prints(Name/_) :-
    memberchk(Name, [write, writeln, writeq, print, format, nl, put_char, portray_clause]).

stores(Name/_) :-
    memberchk(Name, [ assert, asserta, assertz, retract, retractall, abolish, nb_setval, recorda, recordz, flag,
                      consult, ensure_loaded, use_module, load_files, '[|]', op, set_prolog_flag, dynamic, table ]).
