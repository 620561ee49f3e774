:- module(games_session,
          [ answer/4,                   % +Information, +State, -Position, +Goal
            question/2,                 % +State, -Position
            asked_for/2,                % ?Player, -Seat
            keep_rules/2                % +Module, +Owner
          ]).
:- set_module(base(system)).
:- use_module(library(lists), [member/2]).
:- use_module(contract, [use_rules/1, defined/1, game_in/2, player/2]).
:- use_module(faults, [refuse/1]).
:- use_module(positions, [position/2]).
:- use_module(tables, [forget_tables/0, with_own_tables/1]).

/** <module> Which rules a question is about

```
?- [prolog/games/session, examples/grundy].
?- question([7], Position).
Position = at(0, [7], []).
```

The rules are those of the calling module, or of `user` if it has none.
They may have changed since the last question, unless they are kept.
*/

:- thread_local kept/2, in_use/1.
% Not meta-predicates, which would take the state a:b for b in the module a.
:- module_transparent answer/4, question/2.

games_faults:words(which_game(Modules), none, "a call through games: or `as` hides which game is meant: ~q",
                   [Modules], "import the predicate under its own name, or call @(games:Goal, Module)").
games_faults:words(superseded(Module), none, "another convention has been adopted since that of ~q", [Module],
                   "call use_convention there again").

%!  keep_rules(+Module, +Owner) is det.
%
%   Questions from Owner are about the rules visible in Module, which will
%   not change, so tables are kept between them.

keep_rules(Module, Owner) :-
    findall(Visible, default_module(Module, Visible), Modules),
    forget_tables,
    read_rules(Modules),
    retractall(kept(Owner, _)),
    asserta(kept(Owner, Modules)).

%!  answer(+Information, +State, -Position, +Goal) is nondet.
%!  question(+State, -Position) is det.
%
%   Call Goal, which names its module, with the caller's rules in use.
%   Information is `perfect`, or `any` for a method that allows views.
%   question/2 only gets ready, for trying the inner modules by hand.

answer(Information, State, Position, Goal) :-
    context_module(Caller),
    ( var(State) -> throw(error(instantiation_error, _)) ; owner(Caller, Owner) ),
    with_rules_of(Owner, ( start(Information, State, Position), Goal )).

question(State, Position) :-
    answer(perfect, State, Position, true).

start(Information, State, Position) :-
    ( Information == perfect, defined(view) -> refuse(hidden_information) ; position(State, Position) ).

% A qualified call has lost its caller, which is no harm while there is only one game to mean.
owner(games, Owner) :-
    module_property(games, file(Core)),
    findall(Game-Module,
            ( ( once(kept(Module, _)) ; Module = user ; source_file_property(Core, load_context(Module, _, _)) ),
              ( game_in(Module, Game) -> true ; kept(Module, _), Game = Module ) ),
            Pairs),
    sort(1, @<, Pairs, [_-First|Others]),
    !,
    ( Others == [] -> Owner = First ; findall(Module, member(_-Module, Others), Rest), refuse(which_game([First|Rest])) ).
owner(Caller, Owner) :-
    ( default_module(Caller, Owner), ( kept(Owner, _) ; game_in(Owner, _) ) ; kept(Owner, _) ; Owner = user ),
    !.

% Rules may ask about another game in mid-search. The rules and tables in use are put back afterwards.
with_rules_of(Owner, Goal) :-
    (   \+ kept(Owner, _) -> Modules = [Owner]
    ;   once(kept(Latest, Modules)), Latest == Owner -> true
    ;   refuse(superseded(Owner))
    ),
    (   kept(Owner, _), in_use(Modules)
    ->  call(Goal)
    ;   ( kept(_, _) ; nb_current(games_answering, true) ), in_use(Outer)
    ->  call_cleanup(with_own_tables(findall(Goal, afresh(Modules, Goal), Answers)), read_rules(Outer)),
        member(Goal, Answers)
    ;   afresh(Modules, Goal)
    ).

afresh(Modules, Goal) :-
    forget_tables,
    read_rules(Modules),
    b_setval(games_answering, true),
    call(Goal),
    b_setval(games_answering, false).

read_rules(Modules) :-
    retractall(in_use(_)),
    use_rules(Modules),
    assertz(in_use(Modules)).

%!  asked_for(+Player, -Seat) is det.
%!  asked_for(-Player, -Seat) is multi.
%
%   Seat is the number of the player that a question names. Between two
%   answers, another game may have been asked about.

asked_for(Player, Seat) :-
    (   var(Player)
    ->  once(in_use(Modules)),
        player(Seat, Player),
        ( in_use(Modules) -> true ; forget_tables, read_rules(Modules) )
    ;   player(Seat, Player)
    ->  true
    ;   throw(error(existence_error(player, Player), _))
    ).
