:- module(loading_porto_layout,
          [ find_layout/2               % +Start, -Layout
          ]).
:- set_module(base(system)).
:- use_module(library(apply), [include/3, maplist/3]).
:- use_module(library(lists), [append/2, list_to_set/2, member/2, nextto/3]).
:- use_module(library(occurs), [occurrences_of_var/3]).
:- use_module('../games/faults', [fault/1]).
:- use_module(program, [kept_in_database/1, program_module/1]).
:- use_module('../games/contract', [own_predicate/2]).
:- use_module(host, [blame/3, draw_word/1, first/2, has/1, holds/1]).
:- use_module(porto_calls).
:- use_module(trial, [sample_plays/4, undoing/1]).

/** <module> What the Porto convention leaves open, found by trial plays

A layout is a term such as layout([2], 'move(State, Move, Next)', [x, o], nothing).
Every short path into the start is tried as the place of the player to move,
with every order of arguments. Failing those, every pair of names that the
file swaps is tried as players who take turns. Exactly one reading must survive.
*/

:- dynamic odd_winner/2.

%!  find_layout(+Start, -Layout) is det.
%
%   Layout is layout(Path, Order, Players, Undecided). Undecided is said(Word)
%   if game_over/2 answers Word while play goes on, said_first(Word) if it
%   has further answers even at the start, tie(Word) if it has a word of
%   its own for a draw, and otherwise `nothing`.

find_layout(Start, Layout) :-
    retractall(stumbled(_)),
    retractall(odd_winner(_, _)),
    (   Start = given(Given), ( Given = initial_state(_) ; \+ guarded(own_start(_)) )
    ->  given_start(Given, State)
    ;   own_start(State)
    ),
    (   readings(State, [Layout-Movers|Others])
    ->  (   member(Other-OtherMovers, Others),
            \+ ( OtherMovers == Movers, arg(2, Other, Order), arg(2, Layout, Order) )
        ->  unclear(Layout, Other)
        ;   true
        )
    ;   no_reading(State)
    ).

readings(State, Readings) :-
    member(Kind, [inside, beside]),
    findall(Reading, possible_reading(Kind, State, Reading), All),
    include(heeds_the_move(State), All, Readings),
    Readings \== [].
readings(State, Readings) :-
    member(Kind, [inside, beside]),
    findall(Reading, possible_reading(Kind, State, Reading), Readings).

possible_reading(inside, State, Reading) :-
    order(Order),
    at_path(Path, State, _),
    named_as_mover(Path, State),
    undoing(guarded(reading(State, Path, Order, Reading))).
possible_reading(beside, State, Reading) :-
    \+ has(valid_moves/2),
    setof(Pair, swapped(Pair), Pairs),
    member(First-Second, Pairs),
    order(Order),
    undoing(guarded(reading(State-First, beside(First, Second), Order, Reading))).

% Where moves and players are both numbers, one can pass for the other, but then all moves have one result.
heeds_the_move(Theirs, layout(Path, Order, _, _)-_) :-
    ( Path = beside(First, _) -> State = Theirs-First ; State = Theirs ),
    undoing(guarded(( mover_at(Path, State, Mover),
                      listed_moves(Theirs, Mover, Moves),
                      maplist(made_move(Path, Order, State), Moves, Nexts) ))),
    sort(Nexts, [_, _|_]).

% The file has facts such as other(x, o) and other(o, x).
swapped(First-Second) :-
    program_module(Module),
    own_predicate(Module, Name/2),
    Swap =.. [Name, A, B],
    findall(A-B, clause(Module:Swap, _), [One-Other, Back]),
    atomic(One),
    atomic(Other),
    Back == Other-One,
    sort([One, Other], [First, Second]).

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

reading(State, Path, Order, layout(Path, Order, Players, Word)-Opening) :-
    their_state(Path, State, Theirs),
    mover_at(Path, State, Starter),
    undecided(Theirs, Starter, Undecided),
    Step = step(Path, Order, Undecided),
    sample_plays(Step, State, effort(1, 8, 10000000), [Short]),
    findall(Mover, member(_-seen(Mover, _), Short), Opening),
    list_to_set(Opening, Players),
    Players = [_, _],
    sample_plays(Step, State, effort(12, 300, 400000), Plays),
    append(Plays, Visits),
    forall(member(_-seen(Mover, _), Visits), memberchk(Mover, Players)),
    (   Path = beside(_, _)
    ->  once(( member(_-seen(_, Winner), Visits), memberchk(Winner, Players) )),
        \+ holds_a_turn(Plays)
    ;   changes_often(Plays),
        \+ names_the_last_mover(Plays)
    ),
    findall(Odd, ( member(_-seen(_, Odd), Visits), \+ plausible(Odd, Players) ), Odds),
    sort(Odds, Strange),
    (   Strange == []
    ->  Word = Undecided
    ;   Strange = [Tie], Undecided == nothing, own_tie(Tie, Path, Players, Visits)
    ->  Word = tie(Tie)
    ;   Strange = [First|_],
        assertz(odd_winner(First, Players)),
        fail
    ).

% Each player wins under their own name, and the one other word comes only when the moves run out.
own_tie(Tie, Path, Players, Visits) :-
    atomic(Tie),
    forall(member(Player, Players), memberchk(_-seen(_, Player), Visits)),
    forall(member(State-seen(Mover, Tie), Visits),
           ( their_state(Path, State, Theirs), listed_moves(Theirs, Mover, []) )).

% Some part, however deep, keeps going back and forth between two values, and so may rule the turns.
holds_a_turn(Plays) :-
    Plays = [[(Start-_)-_|_]|_],
    deep_part(Path, Start, _),
    maplist(maplist(seen_at(Path)), Plays, Parts),
    append(Parts, Visits),
    setof(Part, State^member(State-seen(Part, part), Visits), [_, _]),
    changes_often(Parts).

seen_at(Path, (State-_)-_, State-seen(Part, part)) :-
    deep_part(Path, State, Part).

deep_part([], Part, Part) :- atomic(Part).
deep_part([Index|Path], Term, Part) :-
    compound(Term),
    arg(Index, Term, Inner),
    deep_part(Path, Inner, Part).

plausible(Winner, Players) :-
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

undecided(State, Mover, Undecided) :-
    end_goal(State, Mover, Winner, Goal),
    end_goal(State, Mover, Later, Again),
    (   first(Goal, Winner), no_one(Winner)
    ->  (   holds(( Again, Later \== Winner ))
        ->  Undecided = said_first(Winner)
        ;   Undecided = said(Winner)
        )
    ;   Undecided = nothing
    ).

step(Path, Order, Undecided, State, seen(Mover, Outcome), Nexts) :-
    mover_at(Path, State, Mover),
    their_state(Path, State, Theirs),
    (   verdict(Undecided, [], Theirs, Mover, Winner)
    ->  Outcome = Winner,
        Nexts = []
    ;   Outcome = nobody_yet,
        listed_moves(Theirs, Mover, Moves),
        maplist(made_move(Path, Order, State), Moves, Nexts)
    ).

unclear(layout(Path, Order, _, _), layout(OtherPath, OtherOrder, _, _)) :-
    (   Order == OtherOrder, Path = beside(A, B), OtherPath = beside(C, D)
    ->  format(string(Text), "the players could be ~q and ~q, or ~q and ~q", [A, B, C, D])
    ;   Order == OtherOrder
    ->  atomic_list_concat(Path, '.', A), atomic_list_concat(OtherPath, '.', B),
        format(string(Text), "both part ~w and part ~w of a state could be the player to move", [A, B])
    ;   format(string(Text), "both ~w and ~w work", [Order, OtherOrder])
    ),
    fault(unsettled(Text)).

no_reading(State) :-
    (   stumbled(Error)
    ->  ( Error = error(game_fault(Fault, _), _) -> fault(Fault) ; fault(raised(Error)) )
    ;   kept_in_database(_)
    ->  fault(unsettled("the states do not follow from the moves"))
    ;   odd_winner(Winner, [First, Second])
    ->  format(string(Text), "game_over gives the winner ~q, which is neither a player (~q or ~q) nor a draw; \c
                              name a winner as the state does, and call a draw `draw`", [Winner, First, Second]),
        fault(unsettled(Text))
    ;   at_path(Path, State, Player), guarded(listed_moves(State, Player, [Move|_]))
    ->  (   order(Order), guarded(made_move(Path, Order, State, Move, _))
        ->  fault(unsettled("no part of the state holds the player to move, \c
                             under the name that game_over/2 gives a winner"))
        ;   blame(move/3, "move/3 gives no result for the valid move ~s, in any order of its arguments", [Move])
        )
    ;   fault(unsettled("no part of the start names a player who has a valid move"))
    ).

