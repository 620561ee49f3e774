:- module(adapters_porto_layout,
          [ find_layout/2,              % +Start, -Layout
            own_start/1,                % -State
            given_start/2,              % +Given, -State
            at_path/3,                  % ?Path, +State, -Part
            listed_moves/3,             % +State, +Player, -Moves
            made_move/4,                % ?Order, +State, +Move, -Next
            no_one/1                    % +Winner
          ]).
:- set_module(base(system)).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [append/2, list_to_set/2, member/2, nextto/3, nth1/3]).
:- use_module(library(occurs), [contains_var/2, occurrences_of_var/3]).
:- use_module('../games/faults', [fault/1]).
:- use_module(host, [blame/3, blame/4, draw_word/1, first/2, has/1, host/1, theirs/1]).
:- use_module(trial, [sample_plays/4, undoing/1]).
:- autoload(advice, [kept_in_database/1]).

/** <module> What the Porto convention leaves open, found by trial plays

```
?- find_layout(given(state([e, e, e], x)), Layout).
Layout = layout([2], 'move(State, Move, Next)', [x, o], nothing).
```

Every short path into the start is tried as the place of the player to move,
with every order of arguments. Exactly one reading must survive.
*/

%!  find_layout(+Start, -Layout) is det.
%
%   Layout is layout(Path, Order, Players, Undecided). Undecided is said(Word)
%   if game_over/2 answers Word while play goes on, and otherwise `nothing`.

find_layout(Start, Layout) :-
    (   Start = given(Given), ( Given = initial_state(_) ; \+ guarded(own_start(_)) )
    ->  given_start(Given, State)
    ;   own_start(State)
    ),
    findall(Reading, possible_reading(State, Reading), Readings),
    (   Readings = [Layout-Movers|Others]
    ->  (   member(Other-OtherMovers, Others),
            \+ ( OtherMovers == Movers, arg(2, Other, Order), arg(2, Layout, Order) )
        ->  unclear(Layout, Other)
        ;   true
        )
    ;   no_reading(State)
    ).

possible_reading(State, Reading) :-
    order(Order, _, _, _, _),
    at_path(Path, State, _),
    named_as_mover(Path, State),
    undoing(guarded(reading(State, Path, Order, Reading))).

% A file that has a predicate for the player to move settles the matter.
named_as_mover(Path, State) :-
    (   member(Name, [current_player, get_current_player, player_to_move]),
        has(Name/2),
        Goal =.. [Name, State, Player],
        guarded(first(Goal, Player)),
        at_path(_, State, Part), Part == Player
    ->  at_path(Path, State, Player)
    ;   true
    ).

% A wrong guess may raise any error, or loop.
guarded(Goal) :-
    catch(call_with_inference_limit(Goal, 20000000, Result), error(_, _), fail),
    Result \== inference_limit_exceeded,
    !.

reading(State, Path, Order, layout(Path, Order, Players, Undecided)-Opening) :-
    undecided(State, Undecided),
    Step = step(Path, Order, Undecided),
    sample_plays(Step, State, effort(1, 8, 10000000), [Short]),
    findall(Mover, member(_-seen(Mover, _), Short), Opening),
    list_to_set(Opening, Players),
    Players = [_, _],
    sample_plays(Step, State, effort(12, 300, 400000), Plays),
    append(Plays, Visits),
    forall(member(_-seen(Mover, Winner), Visits), plausible(Mover, Winner, Players)),
    changes_often(Plays),
    \+ names_the_last_mover(Plays).

plausible(Mover, Winner, Players) :-
    memberchk(Mover, Players),
    once(( Winner == nobody_yet ; draw_word(Winner) ; no_one(Winner) ; atomic(Winner), memberchk(Winner, Players) )).

% A cell of the board changes once or twice; the turn keeps coming back.
changes_often(Plays) :-
    findall(A-B, ( member(Play, Plays), nextto(_-seen(A, _), _-seen(B, _), Play) ), Steps),
    findall(A, ( member(A-B, Steps), A \== B ), Changes),
    length(Steps, Count),
    length(Changes, Changed),
    3 * Changed >= Count.

% Each move puts a piece of the player that the state names afterwards, and never one of the other's.
names_the_last_mover(Plays) :-
    findall(Own-Other,
            ( member(Play, Plays), nextto(State-seen(A, _), Next-seen(B, _), Play), A \== B,
              gain(A, State, Next, Own), gain(B, State, Next, Other) ),
            Gains),
    forall(member(Own-Other, Gains), ( Own < 0, Other > 1 )).

gain(Name, State, Next, Gain) :-
    occurrences_of_var(Name, State, Before),
    occurrences_of_var(Name, Next, After),
    Gain is After - Before.

undecided(State, Undecided) :-
    (   first(game_over(State, Winner), Winner), no_one(Winner)
    ->  Undecided = said(Winner)
    ;   Undecided = nothing
    ).

step(Path, Order, Undecided, State, seen(Mover, Outcome), Nexts) :-
    at_path(Path, State, Mover),
    (   first(game_over(State, Winner), Winner), Undecided \== said(Winner)
    ->  Outcome = Winner,
        Nexts = []
    ;   Outcome = nobody_yet,
        listed_moves(State, Mover, Moves),
        maplist(made_move(Order, State), Moves, Nexts)
    ).

unclear(layout(Path, Order, _, _), layout(OtherPath, OtherOrder, _, _)) :-
    (   Order == OtherOrder
    ->  atomic_list_concat(Path, '.', A), atomic_list_concat(OtherPath, '.', B),
        format(string(Text), "both part ~w and part ~w of a state could be the player to move", [A, B])
    ;   format(string(Text), "both ~w and ~w work", [Order, OtherOrder])
    ),
    fault(unsettled(Text)).

no_reading(State) :-
    (   kept_in_database(_)
    ->  fault(unsettled("the states do not follow from the moves"))
    ;   at_path(_, State, Player), guarded(listed_moves(State, Player, [Move|_]))
    ->  (   order(Order, _, _, _, _), guarded(made_move(Order, State, Move, _))
        ->  fault(unsettled("no part of the state holds the player to move, \c
                             under the name that game_over/2 gives a winner"))
        ;   blame(move/3, "move/3 gives no result for the valid move ~s, in any order of its arguments", [Move])
        )
    ;   fault(unsettled("no part of the start names a player who has a valid move"))
    ).

games_faults:words(unsettled(Text), none, "~s", [Text], "").

%!  own_start(-State) is det.
%
%   The file's start, if it needs no configuration.

own_start(State) :-
    (   has(initial_state/1), first(initial_state(Found), Found)
    ->  State = Found
    ;   has(initial_state/2), guarded(only_configuration(Found))
    ->  State = Found
    ;   has(initial_state/2)
    ->  blame(initial_state/2, "initial_state/2 needs a configuration", [],
              "give one as in --state 'initial_state(8)', or give a whole state with --state")
    ;   fault(unsettled("there is no initial_state/1 or initial_state/2, so --state must give the start"))
    ).

only_configuration(State) :-
    host(Module),
    findall(Configuration, clause(Module:initial_state(Configuration, _), _), [Written]),
    once(theirs(initial_state(Configuration, State))),
    (   ground(Written)
    ->  true
    ;   var(Configuration), \+ contains_var(Configuration, State)
    ).

%!  given_start(+Given, -State) is det.
%
%   Given is a state, or initial_state(Configuration).

given_start(Given, State) :-
    (   nonvar(Given), Given = initial_state(Configuration), has(initial_state/2)
    ->  (   catch(first(initial_state(Configuration, State), State), error(_, _), fail)
        ->  true
        ;   blame(initial_state/2, "initial_state/2 gives no state for ~s", [Configuration])
        )
    ;   State = Given
    ).

%!  at_path(?Path, +State, -Part) is nondet.
%
%   Part is a name or a number, at most two levels inside State.

at_path([Index], State, Part) :-
    part(Index, State, Part),
    atomic(Part).
at_path([Index, Inner], State, Part) :-
    part(Index, State, Middle),
    part(Inner, Middle, Part),
    atomic(Part).

part(Index, Term, Part) :-
    (   is_list(Term)
    ->  nth1(Index, Term, Part)
    ;   compound(Term),
        arg(Index, Term, Part)
    ).

%!  listed_moves(+State, +Player, -Moves) is semidet.
%!  made_move(+Order, +State, +Move, -Next) is semidet.
%
%   Only the first answer of each counts, as in the file's own game loop.

listed_moves(State, Player, Moves) :-
    ( has(valid_moves/2) -> Goal = valid_moves(State, List) ; Goal = valid_moves(State, Player, List) ),
    (   first(Goal, List)
    ->  is_list(List),
        Moves = List
    ;   Moves = []
    ).

made_move(Order, State, Move, Next) :-
    order(Order, State, Move, Result, Goal),
    first(Goal, Result),
    !,
    nonvar(Result),
    Next = Result.

order('move(State, Move, Next)', State, Move, Next, move(State, Move, Next)).
order('move(Move, State, Next)', State, Move, Next, move(Move, State, Next)).
order('move(State, Next, Move)', State, Move, Next, move(State, Next, Move)).

%!  no_one(+Winner) is semidet.
%
%   Winner could mean either a draw or that play goes on.

no_one(Winner) :-
    atomic(Winner),
    downcase_atom(Winner, Word),
    memberchk(Word, [none, nobody, noone, no_one, no_winner, nil, null, false, '0']).
