:- module(bridge_program,
          [ program_module/1,           % ?Module
            program_clause/3,           % ?Head, -Body, -Reference
            body_goal/2,                % +Body, -Goal
            reaches/3,                  % +Module, +Goal, :Test
            mentions/1                  % +Name
          ]).
:- set_module(base(system)).
:- use_module(library(lists), [append/3, member/2]).
:- use_module('../games/contract', [own_predicate/2]).
:- autoload(library(occurs), [sub_term/2]).

/** <module> Reading the user's program as data
*/

:- meta_predicate reaches(+, +, 1).

%!  program_module(?Module) is nondet.
%
%   The rules file was loaded into `rules`, and may declare modules.

program_module(Module) :-
    current_module(Module),
    module_property(Module, class(user)),
    Module \== user,
    \+ own_module(Module).

own_module(Module) :-
    member(Prefix, [games_, bridge_]),
    sub_atom(Module, 0, _, _, Prefix),
    module_property(bridge_program, file(Here)),
    file_directory_name(Here, Folder),
    file_directory_name(Folder, Core),
    module_property(Module, file(File)),
    sub_atom(File, 0, _, _, Core).

%!  program_clause(?Head, -Body, -Reference) is nondet.
%
%   A clause of the user's. Head has its module.

program_clause(Module:Head, Body, Reference) :-
    program_module(Module),
    own_predicate(Module, Name/Arity),
    functor(Head, Name, Arity),
    \+ predicate_property(Module:Head, foreign),
    catch(clause(Module:Head, Body, Reference), error(permission_error(_, _, _), _), fail).

%!  body_goal(+Body, -Goal) is nondet.
%
%   Body calls Goal, directly or through a built-in such as findall/3.

body_goal(Body, _) :- \+ callable(Body), !, fail.
body_goal(_:Body, Goal) :- !, body_goal(Body, Goal).
body_goal(_^Body, Goal) :- !, body_goal(Body, Goal).
body_goal(Goal, Goal).
body_goal(Body, Goal) :-
    compound(Body),
    predicate_property(bridge_program:Body, meta_predicate(Modes)),
    arg(Index, Modes, Mode),
    ( Mode == (^) -> Extra = 0 ; integer(Mode), Extra = Mode ),
    arg(Index, Body, Closure),
    extended(Closure, Extra, Inner),
    body_goal(Inner, Goal).

extended(Closure, 0, Closure) :- !.
extended(Qualified, Extra, Goal) :-
    strip_module(Qualified, _, Closure),
    callable(Closure),
    Closure =.. Parts,
    length(More, Extra),
    append(Parts, More, All),
    Goal =.. All.

%!  reaches(+Module, +Goal, :Test) is semidet.
%
%   Running Goal may call some predicate for which call(Test, Name/Arity)
%   holds, as far as the text of the user's clauses shows.

reaches(Module, Goal, Test) :-
    setup_call_cleanup(trie_new(Seen), once(reaches(Module, Goal, Test, Seen)), trie_destroy(Seen)).

reaches(Module, Body, Test, Seen) :-
    body_goal(Body, Goal),
    functor(Goal, Name, Arity, _),
    trie_insert(Seen, Module:Name/Arity),
    functor(Head, Name, Arity),
    (   current_predicate(Module:Name/Arity),
        predicate_property(Module:Head, implementation_module(Home)),
        program_module(Home)
    ->  clause(Home:Head, Inner),
        reaches(Home, Inner, Test, Seen)
    ;   call(Test, Name/Arity)
    ).

%!  mentions(+Name) is semidet.
%
%   Some clause of the user's holds a compound term of this name.

mentions(Name) :-
    program_clause(_:Head, Body, _),
    sub_term(Term, Head-Body),
    compound(Term),
    compound_name_arity(Term, Name, _),
    !.
