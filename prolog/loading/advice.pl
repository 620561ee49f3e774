:- module(loading_advice,
          [ advice/3                    % +Module, +File, -Text
          ]).
:- set_module(base(system)).
:- use_module(library(lists), [member/2]).
:- use_module(library(solution_sequences), [limit/2]).
:- use_module(program, [kept_in_database/1, program_module/1]).
:- use_module('../games/contract', [own_predicate/2]).
:- use_module(conventions, [convention/3]).
:- use_module(host, [lacking/3]).

/** <module> What to tell the owner of a file that fits no convention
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
    findall(Text, ( limit(6, likely(Fragments, Indicator)), term_to_atom(Indicator, Text) ), [First|Rest]),
    atomic_list_concat([First|Rest], ', ', List),
    format(string(Line), "Likely predicates for ~w: ~w", [Purpose, List]).
advice_line(Module, File, Line) :-
    (   kept_in_database(Why)
    ->  format(string(Line), "Note that ~s.", [Why])
    ;   file_base_name(File, Name),
        ( module_property(Module, file(_)) -> Home = Module ; Home = game ),
        member(Format-Arguments,
               [ "To leave the file as it is, fill in this adapter beside it, and solve that. The players take \c
                  turns, unless you add to_move(State, Player):"-[],
                 "    :- load_files(game:~q, [])."-[Name],
                 "    players([First, Second])."-[],
                 "    initial(State) :- ~q:..."-[Home],
                 "    move(State, Move, Next) :- ~q:..."-[Home],
                 "    ending(State, win(Player)) :- ~q:...      % and ending(State, draw)"-[Home] ]),
        format(string(Line), Format, Arguments)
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
    findall(Count-(Title-Unmet),
            ( convention(_, Title, Needs),
              lacking(Module, Needs, Unmet),
              length(Unmet, Count),
              length(Needs, Total),
              Count > 0, Total - Count >= 2 ),
            Near),
    keysort(Near, [_-(Title-Fewest)|_]),
    atomic_list_concat(Fewest, ', ', Lacking).
