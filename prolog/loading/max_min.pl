:- module(loading_max_min,
          [ mover/2,                    % +Position, -Player
            leaf_payoffs/2,             % +Position, -Ending
            worth/3,                    % +Position, +Player, -Value
            marked_terminal/1,          % +Position
            start/1,                    % -Position
            has_start/0,
            max_min_concern/3,          % +Generator, +Visits, -Concern
            plays_past_a_win/3,         % +Generator, +Visits, -Concern
            confirm_max_min/2           % +Generator, +Visits
          ]).
:- set_module(base(system)).
:- use_module(library(lists), [max_list/2, member/2]).
:- use_module('../games/contract', [own_predicate/2]).
:- use_module('../games/numbers', [exact/2]).
:- use_module(host, [blame/3, blame/4, ending_name/1, first/2, has/1, holds/1, host/1, theirs/1]).
:- use_module(program, [reached/3, reaches/3]).
:- use_module(reading, [unread_by/4]).
:- use_module(start_up, [prints/1]).
:- use_module(trial, [bounded/2, undoing/1]).

/** <module> What Bratko's convention and its variant share
*/

%!  mover(+Position, -Player) is det.
%
%   Many files define only one of max_to_move/1 and min_to_move/1.

mover(Position, Player) :-
    findall(Side, moves_next(Side, Position), Sides),
    (   Sides = [Only]
    ->  Player = Only
    ;   Sides == []
    ->  blame(max_to_move/1, "neither max_to_move/1 nor min_to_move/1 holds for ~s", [Position])
    ;   blame(max_to_move/1, "both max_to_move/1 and min_to_move/1 hold for ~s", [Position])
    ).

moves_next(max, Position) :-
    ( has(max_to_move/1) -> holds(max_to_move(Position)) ; \+ holds(min_to_move(Position)) ).
moves_next(min, Position) :-
    ( has(min_to_move/1) -> holds(min_to_move(Position)) ; \+ holds(max_to_move(Position)) ).

%!  leaf_payoffs(+Position, -Ending) is det.
%!  worth(+Position, +Player, -Value) is det.
%
%   The file's value is for `max`.

leaf_payoffs(Position, payoffs([Value, Opposite])) :-
    worth(Position, max, Value),
    Opposite is -Value.

worth(Position, Player, Value) :-
    valuation(Name),
    Goal =.. [Name, Position, Given],
    (   first(Goal, Given)
    ->  true
    ;   blame(Name/2, "~s gives no value for ~s", [Name/2, Position])
    ),
    (   exact(Given, Number)
    ->  ( Player == max -> Value = Number ; Value is -Number )
    ;   blame(Name/2, "~s gives ~s for ~s, where a number is needed", [Name/2, Given, Position])
    ).

valuation(Name) :-
    ( has(staticval/2) -> Name = staticval ; Name = utility ).

%!  marked_terminal(+Position) is semidet.
%
%   Some files name their leaves, rather than give them no moves.

marked_terminal(Position) :-
    has(terminal/1),
    holds(terminal(Position)).

%!  has_start is semidet.
%!  start(-Position) is nondet.
%
%   The convention has no start, but a file may add one.

has_start :-
    once(( has(initial/1) ; has(initial_state/1) )).

start(Position) :-
    ( has(initial/1) -> theirs(initial(Position)) ; theirs(initial_state(Position)) ).

%!  max_min_concern(+Generator, +Visits, -Concern) is nondet.
%
%   A sign, short of proof, that play goes on where the file means it to stop.

max_min_concern(Generator, Visits, Concern) :-
    Visits = [_|_],
    (   plays_past_a_win(Generator, Visits, Concern)
    ;   host(Module),
        Rules = [Generator, staticval/2, utility/2, terminal/1, max_to_move/1, min_to_move/1, initial/1],
        unread_by(Module, Rules, Visits, Concern),
        % A test for whose turn it is holds in every other position, and ends nothing.
        Concern = warning(_, Home:Name/Arity),
        \+ ( member(Turn, [max_to_move/1, min_to_move/1]), reached(Home, Name/Arity, _:Turn) )
    ).

%!  plays_past_a_win(+Generator, +Visits, -Concern) is semidet.
%
%   A position that has moves has the value of a win. That is the largest
%   value, if it is the only one but 0, or stands far above all estimates.

plays_past_a_win(Generator, Visits, warning(Text, Module:Name/2)) :-
    undoing(findall(Size-(Value-Visit),
                    ( member(Visit, Visits), Visit = Position-_,
                      bounded(worth(Position, max, Value), 100_000), Size is abs(Value) ),
                    Valued)),
    findall(Size, member(Size-_, Valued), Sizes),
    max_list(Sizes, Win),
    Win > 0,
    forall(member(Size, Sizes), ( Size =:= Win ; 4 * Size =< Win )),
    memberchk(Win-(_-(_-end(_, _))), Valued),
    Visits = [Start-_|_],
    \+ memberchk(Win-(_-(Start-_)), Valued),
    memberchk(Win-(Value-(Position-turn(_, _))), Valued),
    host(Module),
    valuation(Name),
    games_faults:brief(Position, Shown),
    format(string(Text), "play goes on past a win: ~q gives ~w for ~s, but ~q has moves from there. \c
                          Only a position with no moves ends the game", [Name/2, Value, Shown, Generator]).

%!  confirm_max_min(+Generator, +Visits) is det.
%
%   Throws if the file may end its games, or mean its values, in some
%   other way than the convention does.

confirm_max_min(Generator, Visits) :-
    valuation(Name),
    Override = "--convention takes the file at the convention's word",
    (   unread_ending([Generator, Name/2], Unread)
    ->  blame(Unread, "~s is used by neither ~s nor ~s, so its endings would be ignored",
              [Unread, Generator, Name/2], Override)
    ;   has(staticval/2), has(utility/2), host(Module), \+ reached(Module, staticval/2, _:utility/2)
    ->  blame(utility/2, "both staticval/2 and utility/2 value positions", [], "--convention takes staticval/2")
    ;   ( has(negamax/_) ; blind_to_the_mover(Visits) )
    ->  blame(Name/2, "~s seems to give the value for the player to move, and not for MAX", [Name/2], Override)
    ;   true
    ).

unread_ending(Roots, Name/Arity) :-
    host(Module),
    ending_name(Name),
    own_predicate(Module, Name/Arity),
    Arity > 0,
    Name/Arity \== terminal/1,
    \+ ( Name/Arity == winner/1, only_announces(Module, winner(_)) ),
    \+ ( member(Root, [terminal/1|Roots]), reached(Module, Root, _:Name/Arity) ).

only_announces(Module, Head) :-
    reaches(Module, Head, prints),
    functor(Head, Name, Arity),
    forall(reached(Module, Name/Arity, _:Called), Called == Name/Arity).

% Whoever moved last, the decided plays all have one value, or are all losses.
blind_to_the_mover(Visits) :-
    findall(Value-Seat, ( member(_-end([Value, _], Seat), Visits), Value =\= 0 ), Ends),
    memberchk(First-0, Ends),
    memberchk(_-1, Ends),
    forall(member(Value-_, Ends), ( Value =:= First ; Value < 0, First < 0 )).
