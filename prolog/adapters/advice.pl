:- module(adapters_advice,
          [ advice/3,                   % +Module, +File, -Text
            lacking/3,                  % +Module, +Needs, -Text
            kept_in_database/1          % -Text
          ]).
:- set_module(base(system)).
:- use_module(library(apply), [exclude/3, maplist/3]).
:- use_module(library(lists), [member/2]).
:- use_module(library(solution_sequences), [limit/2]).
:- use_module('../bridge/program', [body_goal/2, changes/3, program_clause/3, program_module/1]).
:- use_module('../games/contract', [own_predicate/2]).
:- use_module(conventions, [convention/3]).
:- use_module(host, [has/2]).

/** <module> What to tell the owner of a file that fits no convention

```
?- lacking(user, [[moves/2], [max_to_move/1, min_to_move/1]], Text).
Text = 'moves/2, max_to_move/1 or min_to_move/1'.
```
*/

%!  advice(+Module, +File, -Text:string) is semidet.
%
%   Lines on the nearest convention, the likely predicates, and an adapter
%   to fill in. Fails if the file defines nothing.

advice(Module, File, Text) :-
    once(defined_anywhere(_)),
    findall(Line, advice_line(Module, File, Line), Lines),
    atomic_list_concat(Lines, '\n', Joined),
    atom_string(Joined, Text).

advice_line(Module, _, Line) :-
    nearest(Module, Title, Lacking),
    format(string(Line), "For ~s the file lacks ~w.", [Title, Lacking]).
advice_line(_, _, Line) :-
    clue(Purpose, Fragments),
    findall(Indicator, limit(6, likely(Fragments, Indicator)), [First|Rest]),
    listed([First|Rest], ', ', List),
    format(string(Line), "Likely predicates for ~w: ~w", [Purpose, List]).
advice_line(_, File, Line) :-
    (   kept_in_database(Why)
    ->  format(string(Line), "Note that ~s.", [Why])
    ;   file_base_name(File, Name),
        format(string(Load), "    :- load_files(game:~q, []).", [Name]),
        member(Line, [ "To leave the file as it is, fill in this adapter beside it, and solve that:",
                       Load,
                       "    players([First, Second]).",
                       "    initial(State) :- game:...",
                       "    move(State, Move, Next) :- game:...",
                       "    ending(State, win(Player)) :- game:...      % and ending(State, draw)" ])
    ).

clue('the start', [init, start, empty, new]).
clue('the moves', [move, legal, valid, next, succ, play, turn]).
clue('the end', [over, end, win, won, los, terminal, final, draw, tie, full, util]).

likely(Fragments, Name/Arity) :-
    setof(Found, defined_anywhere(Found), All),
    member(Name/Arity, All),
    Arity > 0,
    downcase_atom(Name, Lower),
    once(( member(Fragment, Fragments), sub_atom(Lower, _, _, _, Fragment) )).

defined_anywhere(Indicator) :-
    program_module(Module),
    own_predicate(Module, Indicator).

nearest(Module, Title, Lacking) :-
    findall(Count-(Title-Needs),
            ( convention(_, Title, Needs),
              exclude(met(Module), Needs, Unmet),
              length(Unmet, Count),
              length(Needs, Total),
              Count > 0, Total - Count >= 2 ),
            Near),
    keysort(Near, [_-(Title-Needs)|_]),
    lacking(Module, Needs, Lacking).

met(Module, Choices) :-
    member(Indicator, Choices),
    has(Module, Indicator).

%!  lacking(+Module, +Needs, -Text) is det.
%
%   Those of a convention's needs that Module does not meet.

lacking(Module, Needs, Text) :-
    exclude(met(Module), Needs, Unmet),
    findall(Either, ( member(Choices, Unmet), listed(Choices, ' or ', Either) ), Texts),
    atomic_list_concat(Texts, ', ', Text).

listed(Indicators, Separator, Text) :-
    maplist(term_to_atom, Indicators, Texts),
    atomic_list_concat(Texts, Separator, Text).

%!  kept_in_database(-Text:string) is semidet.
%
%   A predicate that seems to make moves changes the database, and Text
%   says why that cannot be searched.

kept_in_database(Text) :-
    setof(Name/Arity, changed_by_moves(Name/Arity), Changed),
    listed(Changed, ', ', List),
    format(string(Text),
           "the file seems to keep its board in the database (~w), which cannot be searched: a search goes \c
            back to earlier positions, and backtracking does not undo assert or retract. Pass the board \c
            from move to move as an argument", [List]).

changed_by_moves(Name/Arity) :-
    program_clause(_:Head, Body, _),
    functor(Head, Caller, _),
    downcase_atom(Caller, Lower),
    once(( member(Fragment, [move, play, place, put, mark, drop, turn, next, take, update]),
           sub_atom(Lower, _, _, _, Fragment) )),
    body_goal(Body, Goal),
    changes(Goal, Name, Arity),
    nonvar(Name).
