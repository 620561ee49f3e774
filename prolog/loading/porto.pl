:- module(loading_porto, []).
:- set_module(base(system)).
:- use_module(library(lists), [member/2]).
:- use_module(host, [blame/3, blame/4, draw_word/1, first/2, has/1, holds/1]).
:- use_module(porto_calls).
:- use_module(porto_layout, [find_layout/2]).

/** <module> The convention of the University of Porto's course

valid_moves/2,3 lists the moves, move/3 makes one, and game_over(State,
Winner) ends the game. Where the state says whose turn it is, and the order
of the arguments of move/3, are left to each student: see porto_layout.pl.
Where the file keeps the player beside the state, ours is State-Player.
*/

:- dynamic layout/4.

prepare(Start) :-
    retractall(layout(_, _, _, _)),
    find_layout(Start, layout(Path, Order, Players, Undecided)),
    assertz(layout(Path, Order, Players, Undecided)).

players(Players) :- layout(_, _, Players, _).

initial(State) :-
    own_start(Theirs),
    own_state(Theirs, State).

to_move(State, Player) :-
    layout(Path, _, Players, _),
    (   mover_at(Path, State, Found), memberchk(Found, Players)
    ->  Player = Found
    ;   blame(move/3, "the state ~s does not name one of ~s where the others do", [State, Players])
    ).

move(State, Move, Next) :-
    layout(Path, Order, _, _),
    to_move(State, Player),
    their_state(Path, State, Theirs),
    (   listed_moves(Theirs, Player, [First|Rest])
    ->  member(Move, [First|Rest])
    ;   the_end(End),
        blame(End, "~s has no valid move in ~s, but the game is not over", [Player, Theirs])
    ),
    (   made_move(Path, Order, State, Move, Next)
    ->  true
    ;   blame(move/3, "move/3 gives no result for the valid move ~s in ~s", [Move, State])
    ).

ending(State, Ending) :-
    layout(Path, _, Players, Undecided),
    their_state(Path, State, Theirs),
    ( has(game_over/2) -> true ; to_move(State, Mover) ),
    verdict(Undecided, Players, Theirs, Mover, Winner),
    (   atomic(Winner), memberchk(Winner, Players)
    ->  Ending = win(Winner)
    ;   (   draw_word(Winner)
        ;   ( no_one(Winner) ; Undecided == tie(Winner) ), to_move(State, Player), listed_moves(Theirs, Player, [])
        )
    ->  Ending = draw
    ;   the_end(End),
        blame(End, "~s gives the winner ~s, which is not one of ~s or `draw`", [End, Winner, Players],
              "the winner must be named as the state names the player to move")
    ).

lists_moves(State, Listing) :-
    unwrapped(State, Theirs),
    (   has(valid_moves/2)
    ->  Listing = valid_moves(Theirs, _)
    ;   to_move(State, Player), Listing = valid_moves(Theirs, Player, _)
    ).

the_end(game_over/Arity) :-
    end_goal(_, _, _, Goal),
    functor(Goal, _, Arity).

:- if(has(value/3)).
estimate(State, Player, Value) :-
    unwrapped(State, Theirs),
    first(value(Theirs, Player, Value), Value).
:- endif.

:- if(has(display_game/1)).
show(State) :-
    unwrapped(State, Theirs),
    holds(display_game(Theirs)).
:- endif.

unwrapped(State, Theirs) :-
    layout(Path, _, _, _),
    their_state(Path, State, Theirs).

own_state(Given, State) :-
    given_start(Given, Theirs),
    ( layout(beside(First, _), _, _, _) -> State = Theirs-First ; State = Theirs ).

with_mover(State, Player, Turned) :-
    ( layout(beside(_, _), _, _, _) -> State = Theirs-_, Turned = Theirs-Player ; Turned = State ).

needs_turn(Text) :-
    layout(beside(First, Second), _, _, _),
    format(string(Text), "if ~q and ~q always take turns, say who starts with --turn", [First, Second]).

remark(Text) :-
    layout(Path, Order, [First, Second], Word),
    (   is_list(Path)
    ->  atomic_list_concat(Path, '.', Place),
        format(string(Turns), "part ~w of a state says whether ~q or ~q is to move", [Place, First, Second])
    ;   format(string(Turns), "~q and ~q take turns", [First, Second])
    ),
    ( has(game_over/2) -> End = "" ; End = " and game_over(State, PlayerToMove, Winner)" ),
    ( Word = tie(Tie) -> format(string(Draw), "; ~q is a draw", [Tie]) ; Draw = "" ),
    format(string(Text), ", with ~w~s; ~s~s", [Order, End, Turns, Draw]).
