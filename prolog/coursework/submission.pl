:- module(bridge_submission,
          [ load/5,                     % +Path, +Name, +Arity, +Supply, -Defined
            defined/2,                  % +Arity, -Names
            enter_by/3,                 % +Name, +Arity, -Defined
            search/3,                   % +Nodes, +Depth, -Answer
            choose/2,                   % +Position, -Answer
            estimate/3,                 % +Position, +Seat, -Answer
            reseed/2                    % +Seed, -Reply
          ]).
:- set_module(base(system)).
:- use_module(library(lists), [append/3, member/2]).
:- use_module('../bridge/game', [loaded_module/1]).
:- use_module('../loading/loader', [load_program/4]).
:- use_module('../bridge/server', []).
:- use_module('../bridge/wire', [move_text/2]).
:- use_module('../bridge/states', [given_state/2]).
:- use_module('../games/contract', [own_predicate/2, player/2, provider/2]).
:- use_module(admission, [error_text/2]).
:- use_module(guard, [student_module/1]).

/** <module> Running a student's search or strategy

This process holds the questions and never the answers. Python judges.
*/

:- dynamic entry/2, given/2, turn/2, edge/3, odds/4, payoff/2, guess/2, was_read/1.

%!  load(+Path, +Name, +Arity, +Supply, -Defined) is det.
%
%   Load the student's file. Supply lists [Name, Arity] for questions
%   about a tree, or is "rules" for the predicates of the game that is
%   loaded already. Defined tells whether the file has Name/Arity.

load(Path, Text, Arity, Supply, Defined) :-
    atom_string(File, Path),
    format(string(Driver), ":- load_files(submission:~q, []).", [File]),
    load_program("/submission", Driver, _, _),
    forall(( student_module(Module), supplied(Supply, Module, Head, Body) ),
           ( retractall(Module:Head), assertz(Module:(Head :- Body)), assertz(given(Module, Head)) )),
    enter_by(Text, Arity, Defined).

%!  defined(+Arity, -Names:list(string)) is det.
%
%   The student's own predicates with so many arguments.

defined(Arity, Names) :-
    findall(Text,
            (   student_module(Module), own_predicate(Module, Name/Arity),
                functor(Head, Name, Arity), \+ given(Module, Head),
                atom_string(Name, Text)
            ),
            Found),
    sort(Found, Names).

%!  enter_by(+Name, +Arity, -Defined) is det.
%
%   Put the questions to this predicate, if the student has it.

enter_by(Text, Arity, Defined) :-
    atom_string(Name, Text),
    (   student_module(Home), own_predicate(Home, Name/Arity)
    ->  retractall(entry(_, _)),
        assertz(entry(Home, Name)),
        Defined = true
    ;   Defined = false
    ).

supplied(Given, _, Head, bridge_submission:Body) :-
    is_list(Given),
    member([Text, Arity], Given),
    atom_string(Name, Text),
    functor(Head, Name, Arity),
    about_the_tree(Head, Body).
supplied("rules", Module, Head, Source:Head) :-
    (   provider(_, Source:Head)
    ;   loaded_module(Source), own_predicate(Source, Name/Arity), functor(Head, Name, Arity)
    ),
    functor(Head, Name, Arity),
    \+ current_predicate(Module:Name/Arity).

about_the_tree(move(State, Move, Next), edge(State, Move, Next)).
about_the_tree(chance(State, Move, Odds, Next), odds(State, Move, Odds, Next)).
about_the_tree(to_move(State, Player), turn(State, Player)).
about_the_tree(leaf(State, Value), read_from(payoff, State, Value)).
about_the_tree(estimate(State, Value), read_from(guess, State, Value)).

read_from(Table, State, Value) :-
    call(Table, State, Found),
    ( was_read(State) -> true ; assertz(was_read(State)) ),
    Value = Found.

%!  search(+Nodes, +Depth, -Answer) is det.
%
%   Run the student's search from the first of Nodes, each of which is
%   [State, Player, Number, Moves]. Depth is null if there is no limit.

search(Nodes, Depth, object([read-Read|Answer])) :-
    forall(member(Fact, [turn(_, _), edge(_, _, _), odds(_, _, _, _), payoff(_, _), guess(_, _), was_read(_)]),
           retractall(Fact)),
    forall(member(Node, Nodes), plant(Node)),
    Nodes = [[RootText|_]|_],
    atom_string(Root, RootText),
    ( Depth == null -> Given = [Root] ; Given = [Root, Depth] ),
    append(Given, [Move, Value], Arguments),
    attempt(Arguments, ( written(Move, Shown), number_reply(Value, Number) ), [move-Shown, value-Number], Answer),
    findall(State, was_read(State), Read).

plant([StateText, PlayerText, Number, Moves]) :-
    atom_string(State, StateText),
    atom_string(Player, PlayerText),
    assertz(turn(State, Player)),
    assertz(guess(State, Number)),
    ( Moves == [] -> assertz(payoff(State, Number)) ; true ),
    forall(member([Move, Odds, NextText], Moves),
           (   atom_string(Next, NextText),
               ( Odds == null -> assertz(edge(State, Move, Next)) ; assertz(odds(State, Move, Odds, Next)) )
           )).

number_reply(Value, Reply) :-
    (   number(Value), abs(Value) < 1.0e100
    ->  Reply is float(Value)
    ;   ground(Value), memberchk(Value, [inf, +inf, -inf, 1.0Inf, -1.0Inf])
    ->  Reply is Value
    ;   written(Value, Reply)
    ).

written(Term, Text) :-
    copy_term(Term, Copy, _),
    numbervars(Copy, 0, _, [singletons(true)]),
    ( acyclic_term(Copy) -> move_text(Copy, Text) ; Text = "a cyclic term" ).

%!  choose(+Position, -Answer) is det.
%!  estimate(+Position, +Seat, -Answer) is det.
%
%   Position is as for given_state/2.

choose(Position, object(Answer)) :-
    given_state(Position, State),
    attempt([State, Move], written(Move, Shown), [move-Shown], Answer).

estimate(Position, Seat, object(Answer)) :-
    given_state(Position, State),
    once(player(Seat, Player)),
    attempt([State, Player, Value], number_reply(Value, Number), [value-Number], Answer).

%!  reseed(+Seed, -Reply) is det.

reseed(Seed, true) :-
    set_random(seed(Seed)).

% Running out of memory is left to the server, which reports it as a limit.
attempt(Arguments, Finish, Success, Answer) :-
    entry(Module, Name),
    Goal =.. [Name|Arguments],
    (   catch(Module:Goal, Error, ( is_limit(Error) -> throw(Error) ; true ))
    ->  (   var(Error)
        ->  call(Finish),
            Answer = Success
        ;   error_text(Error, Text),
            Answer = [error-Text]
        )
    ;   functor(Goal, Name, Arity),
        format(string(Text), "~w/~d failed", [Name, Arity]),
        Answer = [error-Text]
    ).

is_limit(error(resource_error(_), _)).
is_limit(unwind(_)).
