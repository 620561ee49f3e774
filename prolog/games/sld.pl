:- module(games_sld,
          [ sld_tree/4                  % :Goal, +Names, +Room, -Tree
          ]).
:- set_module(base(system)).
:- use_module(library(apply), [include/3, maplist/2, maplist/3]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module(library(solution_sequences), [limit/2]).
:- use_module(clauses, [as_written/4, clause_place/2]).
:- use_module(prove, [users_goal/2]).

/** <module> The SLD tree of a goal, with its failed and cut branches

```
?- [prolog/games/sld].
?- sld_tree(( member(X, [1, 2]), ! ), ['X' = X], 50, node(_, _, _, [_, node(_, _, Second, _)])).
Second = cut.
```

A tree is node(Edge, Goals, Kind, Children). The leftmost goal is selected
and clauses are tried in order. Kind is `goals`, success(Answer), `failure`,
`cut` for a branch that a cut removed, or `unexplored` once the room is
used up. Edge is edge(Place, Unifier). Variables are written '$VAR'(Name),
and those of a clause are renamed apart with the depth at which it is used.

Negation and if-then-else are drawn by their definitions with cut, so
`\+ G` has the branch `G, !, fail` and then one that goes on.
*/

:- meta_predicate sld_tree(:, +, +, -).

deepest(100).

%!  sld_tree(:Goal, +Names, +Room, -Tree) is det.
%
%   Names lists Name = Variable for Goal. About Room nodes are explored.

sld_tree(Module:Goal, Names, Room, Tree) :-
    conjuncts(Goal, Module, 0, Goals, []),
    Root = branch(none, [], Goals, Names, Names),
    with_output_to(string(_), snapshot(grow(Root, 0, Tree, Room, _, _))).

% A goal is Module-Goal, and cut(Depth) prunes the branches that wait at Depth or below it.
conjuncts(Goal, Module, _) --> { var(Goal) }, !, [Module-call(Goal)].
conjuncts(true, _, _) --> !.
conjuncts((A, B), Module, Depth) --> !, conjuncts(A, Module, Depth), conjuncts(B, Module, Depth).
conjuncts(!, _, Depth) --> !, [cut(Depth)].
conjuncts(Module:Goal, _, Depth) --> { atom(Module) }, !, conjuncts(Goal, Module, Depth).
conjuncts(Goal, Module, Depth) --> { is_control(Goal) }, !, [control(Module, Goal, Depth)].
conjuncts(Goal, Module, _) --> [Module-Goal].

is_control((_ ; _)).
is_control((_ -> _)).

% grow(+Branch, +Depth, -Tree, +Room0, -Room, -Pruned): Pruned is the least depth that a cut reached.
grow(Branch, Depth, node(Edge, Shown, Kind, Children), Room0, Room, Pruned) :-
    Branch = branch(_, _, Goals, _, _),
    labelled(Branch, Edge, Shown, Answer),
    deepest(Deepest),
    (   Goals == []
    ->  Kind = success(Answer), Children = [], Room is Room0 - 1, Pruned = inf
    ;   ( Room0 =< 0 ; Depth >= Deepest )
    ->  Kind = unexplored, Children = [], Room = 0, Pruned = inf
    ;   findall(Next, limit(Room0, resolvent(Branch, Depth, Next)), Branches),
        ( Branches == [] -> Kind = failure ; Kind = goals ),
        Room1 is Room0 - 1,
        children(Branches, Depth, Children, Room1, Room, Below),
        ( Goals = [cut(Level)|_] -> Pruned is min(Level, Below) ; Pruned = Below )
    ).

children([], _, [], Room, Room, inf).
children([Branch|Branches], Depth, [Tree|Trees], Room0, Room, Pruned) :-
    Deeper is Depth + 1,
    grow(Branch, Deeper, Tree, Room0, Room1, First),
    (   First =< Depth
    ->  maplist(left(cut), Branches, Trees), Room = Room1, Pruned = First
    ;   Room1 =< 0, Branches = [Next|_]
    ->  left(unexplored, Next, Waiting), Trees = [Waiting], Room = 0, Pruned = inf
    ;   children(Branches, Depth, Trees, Room1, Room, Pruned)
    ).

left(Kind, Branch, node(Edge, Shown, Kind, [])) :-
    labelled(Branch, Edge, Shown, _).

resolvent(branch(_, _, [Selected|Rest], Names0, Query), Depth, branch(Place, Before, Goals, Names, Query)) :-
    include(is_free, Names0, Free),
    term_variables([Selected|Rest]-Query, Live),
    first_names(Live, Free, Before),
    step(Selected, Depth, Place, Own, Goals, Rest),
    Suffix is Depth + 1,
    maplist(renamed(Suffix), Own, Fresh),
    append(Before, Fresh, Names).

is_free(_ = Value) :- var(Value).

first_names([], _, []).
first_names([Variable|Variables], Names, Firsts) :-
    ( member(Name = Same, Names), Same == Variable -> Firsts = [Name = Variable|Rest] ; Firsts = Rest ),
    first_names(Variables, Names, Rest).

renamed(Suffix, Name = Value, Fresh = Value) :-
    ( sub_atom(Name, _, 1, 0, Last), char_type(Last, digit) -> Joint = '_' ; Joint = '' ),
    atomic_list_concat([Name, Joint, Suffix], Fresh).

step(cut(_), _, none, []) --> [].
step(control(Module, Goal, Level), Depth, none, []) --> alternative(Goal, Module, Level, Depth).
step(Module-Goal, Depth, Place, Names) -->
    (   { defined_as(Goal, Body) }
    ->  { Place-Names = none-[] },
        alternative(Body, Module, Depth, Depth)
    ;   { users_goal(Module:Goal, Home), \+ predicate_property(Home:Goal, tabled) }
    ->  { clause(Home:Goal, Body, Clause), clause_place(Clause, Place), as_written(Clause, (Goal :- Body), Names, _) },
        conjuncts(Body, Home, Depth)
    ;   { call(Module:Goal), Place-Names = none-[] }
    ).

defined_as(\+ Goal, (Goal -> fail ; true)).
defined_as(not(Goal), (Goal -> fail ; true)).
defined_as(once(Goal), (Goal -> true)).
defined_as(call(Goal), Goal) :- nonvar(Goal).

% A cut in a branch belongs to the clause at Level. One in a condition belongs to the condition.
alternative((If -> Then ; Else), Module, Level, Depth) --> !,
    ( alternative((If -> Then), Module, Level, Depth) ; conjuncts(Else, Module, Level) ).
alternative((If *-> Then ; Else), Module, Level, _) --> !,
    ( { \+ Module:If } -> conjuncts(Else, Module, Level) ; [Module-call(If)], conjuncts(Then, Module, Level) ).
alternative((A ; B), Module, Level, _) --> !,
    ( conjuncts(A, Module, Level) ; conjuncts(B, Module, Level) ).
alternative((If -> Then), Module, Level, Depth) --> !,
    { Inside is Depth + 1 },
    conjuncts(If, Module, Inside), [cut(Depth)], conjuncts(Then, Module, Level).
alternative(Goal, Module, Level, _) --> conjuncts(Goal, Module, Level).

labelled(Branch, edge(Place, Unifier), Shown, Answer) :-
    copy_term_nat(Branch, branch(Place, Before, Goals, Names, Query)),
    maplist(name_variable, Names),
    maplist(plain, Goals, Shown),
    include(is_changed, Before, Unifier),
    include(is_changed, Query, Answer).

name_variable(Name = Value) :- ignore(( var(Value), Value = '$VAR'(Name) )).

is_changed(Name = Value) :- Value \== '$VAR'(Name).

plain(cut(_), !).
plain(control(_, Goal, _), Goal).
plain(_-Goal, Goal).
