:- module(bridge_compiled,
          [ load_form/2,                % +Text, -Reply
            findings/3,                 % +States, +Length, -Reply
            tabulated/3,                % +States, +Most, -Reply
            table_size/1                % -Entries
          ]).
:- set_module(base(system)).
:- use_module('../compiled/retrograde', [solved_positions/3]).
:- use_module('../compiled/search', [best_line/4, entries/1, state_value/2, use_program/1]).
:- use_module('../games/tables', [nodes_entered/1]).

/** <module> The compiled search, for Python
*/

%!  load_form(+Text, -Reply) is det.

load_form(Text, true) :-
    use_program(Text).

%!  findings(+States, +Length, -Reply) is det.
%
%   Reply has [Value, Line, Nodes] for each state. It ends early with
%   [Code, Path] at a state whose search meets trouble.

findings([], _, []).
findings([State|States], Length, [Finding|Findings]) :-
    catch(finding(State, Length, Finding), stopped(Code, Path), Finding = [Code, Path]),
    (   var(Code)
    ->  findings(States, Length, Findings)
    ;   Findings = []
    ).

finding(State, Length, [Value, Line, Nodes]) :-
    nodes_entered(Before),
    state_value(State, Value),
    nodes_entered(After),
    Nodes is After - Before,
    best_line(State, Value, Length, Line).

%!  tabulated(+States, +Most, -Reply) is det.
%
%   Reply is [0, Rows] as solved_positions/3 gives them, [Code, Path] at
%   trouble, or [0, []] past Most positions.

tabulated(States, Most, Reply) :-
    catch(( solved_positions(States, Most, Rows) -> Reply = [0, Rows] ; Reply = [0, []] ),
          stopped(Code, Path),
          Reply = [Code, Path]).

%!  table_size(-Entries) is det.

table_size(Entries) :-
    entries(Entries).
