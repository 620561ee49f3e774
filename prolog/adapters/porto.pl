:- module(adapters_porto, []).
:- set_module(base(system)).
:- use_module(library(lists), [member/2]).
:- use_module(host, [blame/3, blame/4, draw_word/1, first/2, has/1, holds/1]).
:- use_module(porto_layout).

/** <module> The convention of the University of Porto's course

valid_moves/2,3 lists the moves, move/3 makes one, and game_over(State,
Winner) ends the game. Where the state says whose turn it is, and the order
of the arguments of move/3, are left to each student: see porto_layout.pl.
*/

:- dynamic layout/4.

prepare(Start) :-
    retractall(layout(_, _, _, _)),
    find_layout(Start, layout(Path, Order, Players, Undecided)),
    assertz(layout(Path, Order, Players, Undecided)).

players(Players) :- layout(_, _, Players, _).

initial(State) :- own_start(State).

to_move(State, Player) :-
    layout(Path, _, Players, _),
    (   at_path(Path, State, Found), memberchk(Found, Players)
    ->  Player = Found
    ;   blame(move/3, "the state ~s does not name one of ~s where the others do", [State, Players])
    ).

move(State, Move, Next) :-
    layout(_, Order, _, _),
    to_move(State, Player),
    (   listed_moves(State, Player, [First|Rest])
    ->  member(Move, [First|Rest])
    ;   blame(game_over/2, "~s has no valid move in ~s, but the game is not over", [Player, State])
    ),
    (   made_move(Order, State, Move, Next)
    ->  true
    ;   blame(move/3, "move/3 gives no result for the valid move ~s in ~s", [Move, State])
    ).

ending(State, Ending) :-
    layout(_, _, Players, Undecided),
    first(game_over(State, Winner), Winner),
    (   atomic(Winner), memberchk(Winner, Players)
    ->  Ending = win(Winner)
    ;   Undecided == said(Winner)
    ->  fail
    ;   ( draw_word(Winner) ; no_one(Winner), to_move(State, Player), listed_moves(State, Player, []) )
    ->  Ending = draw
    ;   blame(game_over/2, "game_over/2 gives the winner ~s, which is not one of ~s or `draw`", [Winner, Players],
              "the winner must be named as the state names the player to move")
    ).

:- if(has(value/3)).
estimate(State, Player, Value) :- first(value(State, Player, Value), Value).
:- endif.

:- if(has(display_game/1)).
show(State) :- holds(display_game(State)).
:- endif.

own_state(Given, State) :- given_start(Given, State).

remark(Text) :-
    layout(Path, Order, [First, Second], _),
    atomic_list_concat(Path, '.', Place),
    format(string(Text), ", with ~w; part ~w of a state says whether ~q or ~q is to move",
           [Order, Place, First, Second]).
