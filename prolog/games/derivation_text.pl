:- module(games_derivation_text,
          [ print_derivation/2,         % +Module, +Tree
            goal_text/3,                % +Module, +Term, -Text
            shown_bindings/2            % +Notes, -Bindings
          ]).
:- set_module(base(system)).
:- use_module(library(apply), [include/3]).
:- use_module(library(lists), [member/2]).

/** <module> A derivation as text

```
?- [prolog/games/derivation_text].
?- goal_text(user, \+ p(X, X, _), Text).
Text = "\\+p(A,A,_)".
```
*/

%!  print_derivation(+Module, +Tree) is det.
%
%   One line for each step, indented under the goal that it serves.

print_derivation(Module, Tree) :-
    print_step(Module, 0, Tree).

print_step(Module, Indent, step(Goal, Holds, Notes, Steps)) :-
    goal_text(Module, Goal, Text),
    format("~*c~s", [Indent, 0'\s, Text]),
    ( Holds == false -> format(" fails") ; true ),
    forall(( member(kind(Kind), Notes), remark(Kind, Remark) ), format(" (~w)", [Remark])),
    (   memberchk(at(Path:Line), Notes), \+ ( Holds == true, memberchk(kind(built_in), Notes) )
    ->  file_base_name(Path, File),
        format("  % ~w:~d", [File, Line])
    ;   true
    ),
    shown_bindings(Notes, Bindings),
    forall(member(Name = Value, Bindings), ( goal_text(Module, Value, Shown), format(", ~w = ~s", [Name, Shown]) )),
    nl,
    Deeper is Indent + 2,
    forall(member(Step, Steps), print_step(Module, Deeper, Step)),
    forall(member(omitted(Count), Notes), format("~*c... and ~D more~n", [Deeper, 0'\s, Count])).

remark(no_match, 'no clause matches').
remark(cut, 'not tried, after a cut').
remark(repeated, 'shown elsewhere').
remark(folded, folded).

%!  shown_bindings(+Notes, -Bindings) is det.
%
%   Name = Value for each variable of a step's clause that has a value.

shown_bindings(Notes, Bindings) :-
    ( memberchk(bindings(All), Notes) -> include(has_value, All, Bindings) ; Bindings = [] ).

has_value(_ = Value) :- nonvar(Value).

%!  goal_text(+Module, +Term, -Text:string) is det.
%
%   Term with the operators of Module. A variable that occurs once is `_`.

goal_text(Module, Term, Text) :-
    copy_term_nat(Term, Copy),
    ( acyclic_term(Copy) -> numbervars(Copy, 0, _, [singletons(true)]) ; true ),
    format(string(Text), "~W",
           [Copy, [quoted(true), numbervars(true), module(Module), max_depth(200), cycles(true)]]).
