:- module(loading_gdl_simultaneous, []).
:- set_module(base(system)).
:- use_module(library(lists), [list_to_set/2, member/2]).
:- use_module(library(pairs), [pairs_keys_values/3]).
:- use_module(gdl_order, [follow_gdl/1, forget_answers/1]).
:- use_module(host, [blame/3, has/1, host/1, theirs/1]).

/** <module> GDL in Prolog's syntax

The file defines role/1, init/1, legal/2, next/1, terminal/0 and goal/2.
We supply true/1 and does/2, and distinct/2 and or/2.. where it lacks them.
*/

:- include('gdl_steps.inc').

players(Roles) :-
    findall(Role, theirs(role(Role)), Answers),
    list_to_set(Answers, Roles).

choice(State, Role, Move) :- gdl_choice(State, Role, Move).
joint(State, Moves, Next) :- gdl_result(State, Moves, Next).

prepare(_) :-
    host(Module),
    nb_setval(loading_gdl_step, none),
    supply(Module, true(Fact), ( b_getval(loading_gdl_state, Facts-_), member(Fact, Facts) )),
    supply(Module, does(Role, Move), ( b_getval(loading_gdl_state, _-Made), member(Role-Move, Made) )),
    forall(( helper(Head, Body), functor(Head, Name, Arity), \+ has(Name/Arity) ),
           ( dynamic(Module:Name/Arity), assertz(Module:(Head :- Body)) )),
    follow_gdl(Module).

supply(Module, Head, Body) :-
    functor(Head, Name, Arity),
    (   has(Name/Arity), \+ predicate_property(Module:Head, dynamic)
    ->  blame(Name/Arity, "the file defines ~s, which must be left to the program that plays it", [Name/Arity])
    ;   dynamic(Module:Name/Arity),
        retractall(Module:Head),
        assertz(( Module:Head :- Body ))
    ).

% dif/2 waits for its variables, as GDL's `distinct` does.
helper(distinct(A, B), dif(A, B)).
helper(Or, ( lists:member(Goal, Goals), call(Goal) )) :-
    between(2, 9, Arity),
    length(Goals, Arity),
    Or =.. [or|Goals].

gdl_init(Fact) :- has(init/1), ask([], [], init(Fact)).
gdl_terminal(State) :- ask(State, [], terminal).
gdl_goal(State, Role, Value) :- ask(State, [], goal(Role, Value)).
gdl_legal(State, Role, Move) :- ask(State, [], legal(Role, Move)), known(legal/2, Move).
gdl_next(State, Moves, Fact) :-
    players(Roles),
    pairs_keys_values(Made, Roles, Moves),
    ask(State, Made, next(Fact)),
    known(next/1, Fact).

gdl_game(loading_gdl_step).
gdl_enter(_).
gdl_line(Keyword, Line) :-
    host(Module),
    functor(Head, Keyword, 2),
    predicate_property(Module:Head, line_count(Line)).

ask(State, Made, Goal) :-
    host(Module),
    forget_answers(Module),
    b_setval(loading_gdl_state, State-Made),
    theirs(Goal).

known(Predicate, Term) :-
    ( ground(Term) -> true ; blame(Predicate, "~s leaves a variable unbound in ~s", [Predicate, Term]) ).
