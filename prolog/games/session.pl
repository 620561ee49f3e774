:- module(games_session,
          [ question/2,                 % +State, -Position
            question/3,                 % +State, -Position, +Information
            asked_for/2,                % ?Player, -Seat
            keep_rules/1                % +Module
          ]).
:- set_module(base(system)).
:- use_module(contract, [use_rules/1, defined/1, player/2]).
:- use_module(faults, [refuse/1]).
:- use_module(positions, [position/2]).
:- use_module(tables, [forget_tables/0]).

/** <module> Which rules a question is about

```
?- question([7], Position).
Position = at(0, [7], []).
```

At the toplevel the rules are those consulted into `user`, and they may
have changed since the last question. A host program fixes them once.
*/

:- thread_local kept/0.

%!  keep_rules(+Module) is det.
%
%   All later questions are about the rules in Module, which will not
%   change, so tables are kept between them.

keep_rules(Module) :-
    use_rules(Module),
    forget_tables,
    assertz(kept).

%!  question(+State, -Position) is det.
%!  question(+State, -Position, +Information) is det.
%
%   Get ready to answer a question about State. Information is
%   `perfect`, the default, or `any` for a method that allows views.

question(State, Position) :-
    question(State, Position, perfect).

question(State, Position, Information) :-
    (   var(State)
    ->  throw(error(instantiation_error, _))
    ;   kept
    ->  true
    ;   use_rules(user),
        forget_tables
    ),
    (   Information == perfect, defined(view)
    ->  refuse(hidden_information)
    ;   position(State, Position)
    ).

%!  asked_for(+Player, -Seat) is det.
%!  asked_for(-Player, -Seat) is multi.
%
%   Seat is the number of the player that a question names.

asked_for(Player, Seat) :-
    (   var(Player)
    ->  player(Seat, Player)
    ;   player(Seat, Player)
    ->  true
    ;   throw(error(existence_error(player, Player), _))
    ).
