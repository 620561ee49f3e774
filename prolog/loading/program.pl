:- module(loading_program,
          [ program_module/1,           % ?Module
            program_clause/3,           % ?Head, -Body, -Reference
            body_goal/2,                % +Body, -Goal
            reaches/3,                  % +Module, +Goal, :Test
            reached/3,                  % +Module, +Name/Arity, ?Predicate
            reached_goal/3,             % +Module, +Body, -Goal
            harmless/2,                 % +Module, +Goal
            changes/3,                  % +Goal, -Name, -Arity
            kept_in_database/1,         % -Text
            mentions/1                  % +Name
          ]).
:- set_module(base(system)).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module('../games/contract', [own_predicate/2]).
:- autoload(library(occurs), [contains_var/2, sub_term/2]).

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
    \+ own_module(Module),
    % Libraries put their hooks in modules that have no file, such as `prolog`.
    once(( Module == rules
         ; module_property(Module, file(_))
         ; source_file_property(File, load_context(Module, _, _)), \+ source_file_property(File, module(_))
         )).

own_module(Module) :-
    member(Prefix, [games, bridge_, loading_]),
    sub_atom(Module, 0, _, _, Prefix),
    module_property(loading_program, file(Here)),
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
% GDL's disjunction.
body_goal(Body, Goal) :-
    compound(Body),
    compound_name_arguments(Body, or, Branches),
    member(Branch, Branches),
    body_goal(Branch, Goal).
body_goal(Body, Goal) :-
    compound(Body),
    predicate_property(loading_program:Body, meta_predicate(Modes)),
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

reaches(Module, Body, Test) :-
    reached_goal(Module, Body, Home:Goal),
    \+ users(Module, Home),
    functor(Goal, Name, Arity, _),
    call(Test, Name/Arity),
    !.

%!  reached(+Module, +Indicator, ?Predicate) is nondet.
%
%   The user's predicate Indicator is, or may call, the user's Predicate,
%   which is Home:Name/Arity.

reached(Module, Root/RootArity, Home:Name/Arity) :-
    functor(Head, Root, RootArity),
    reached_goal(Module, Head, Home:Goal),
    users(Module, Home),
    functor(Goal, Name, Arity, _).

%!  reached_goal(+Module, +Body, -Goal) is nondet.
%
%   Each goal that running Body may call, with the module that defines
%   it. That is `system` unless the predicate is the user's.

reached_goal(Module, Body, Goal) :-
    setup_call_cleanup(trie_new(Seen), reached_goal(Module, Module, Body, Seen, Goal), trie_destroy(Seen)).

reached_goal(Main, Module, Body, Seen, Found) :-
    body_goal(Body, Goal),
    functor(Goal, Name, Arity, _),
    functor(Head, Name, Arity),
    (   defined_in(Main, Module, Head, Home)
    ->  trie_insert(Seen, Home:Name/Arity),
        (   Found = Home:Goal
        ;   clause(Home:Head, Inner),
            reached_goal(Main, Home, Inner, Seen, Found)
        )
    ;   Found = system:Goal
    ).

% body_goal/2 drops a goal's module, so one that is not visible here is looked for in all.
defined_in(Main, Module, Head, Home) :-
    functor(Head, Name, Arity),
    (   current_predicate(Module:Name/Arity)
    ->  predicate_property(Module:Head, implementation_module(Home))
    ;   program_module(Home),
        own_predicate(Home, Name/Arity)
    ),
    users(Main, Home).

users(Main, Home) :-
    ( Home == Main -> true ; program_module(Home) ).

%!  harmless(+Module, +Goal) is semidet.
%
%   As far as the text shows, Goal only computes and prints. It may be
%   tried although the user never asked for it.

harmless(Module, Body) :-
    forall(reached_goal(Module, Body, system:Goal), computes(Goal)).

computes(Goal) :-
    functor(Goal, Name, Arity, _),
    (   memberchk(Name, [ ',', ;, ->, *->, \+, not, !, true, fail, false, once, ignore, forall, findall, bagof, setof,
                          aggregate_all, =, \=, ==, \==, @<, @>, @=<, @>=, =.., is, <, >, =<, >=, =:=, =\=, succ,
                          plus, between, var, nonvar, atom, atomic, number, integer, compound, is_list, ground, functor,
                          arg, copy_term, length, sort, msort, keysort, memberchk, compare, dif, atom_chars, atom_codes,
                          atom_length, atom_concat, sub_atom, maplist, include, exclude, foldl, partition ])
    ;   memberchk(Name/Arity, [write/1, writeln/1, print/1, format/1, format/2, nl/0, tab/1])
    ;   member(Library, [lists, ordsets, pairs]),
        predicate_property(loading_program:Goal, implementation_module(Library))
    ),
    !,
    % A goal that is passed in could be anything.
    \+ ( predicate_property(loading_program:Goal, meta_predicate(Modes)),
         arg(Index, Modes, Mode), ( integer(Mode) ; Mode == (^) ), arg(Index, Goal, Inner), var(Inner) ).

%!  changes(+Goal, -Name, -Arity) is semidet.
%
%   Goal adds or removes clauses of Name/Arity. Both stay unbound if the
%   text does not show which predicate.

changes(Goal, Name, Arity) :-
    compound(Goal),
    compound_name_arguments(Goal, Action, [Qualified|_]),
    memberchk(Action, [assert, asserta, assertz, retract, retractall]),
    strip_module(Qualified, _, Clause),
    ( nonvar(Clause), Clause = (Head :- _) -> true ; Head = Clause ),
    ( callable(Head) -> functor(Head, Name, Arity, _) ; true ).

%!  mentions(+Name) is semidet.
%
%   Some clause of the user's holds a compound term of this name.

mentions(Name) :-
    program_clause(_:Head, Body, _),
    sub_term(Term, Head-Body),
    compound(Term),
    compound_name_arity(Term, Name, _),
    !.

%!  kept_in_database(-Text:string) is semidet.
%
%   A predicate that seems to make moves changes the database, and Text
%   says why that cannot be searched.

kept_in_database(Text) :-
    setof(Name/Arity, changed_by_moves(Name/Arity), Changed),
    maplist(term_to_atom, Changed, Texts),
    atomic_list_concat(Texts, ', ', List),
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
% In any language: a clause stores what its caller chose, in place of a fact that it has looked up.
changed_by_moves(Name/Arity) :-
    program_clause(_:Head, Body, _),
    body_goal(Body, Store),
    changes(Store, Name, Arity),
    nonvar(Name),
    Store =.. [Action, Fact],
    memberchk(Action, [assert, asserta, assertz]),
    term_variables(Head, Chosen),
    once(( member(Choice, Chosen), contains_var(Choice, Fact) )),
    functor(Old, Name, Arity),
    (   body_goal(Body, Removal), Removal =.. [Remove, Old], memberchk(Remove, [retract, retractall]),
        member(Key, Chosen), contains_var(Key, Old)
    ->  true
    ;   % A cache has one reader, and a setting replaces its old value.
        \+ ( body_goal(Body, Other), Other \== Store, changes(Other, Name, Arity) ),
        setof(Reader, reads(Reader, Name/Arity), [_, _|_])
    ).

reads(Caller/Count, Name/Arity) :-
    program_clause(_:Head, Body, _),
    body_goal(Body, Goal),
    functor(Goal, Name, Arity, _),
    functor(Head, Caller, Count).
