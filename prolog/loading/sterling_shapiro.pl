:- module(loading_sterling_shapiro, []).
:- set_module(base(system)).
:- use_module(library(lists), [member/2]).
:- use_module(library(occurs), [sub_term/2]).
:- use_module('../games/contract', [player/2]).
:- use_module(host, [blame/3, blame/4, draw_word/1, first/2, has/1, host/1, theirs/1]).

/** <module> Sterling and Shapiro's framework, from The Art of Prolog

move(Position, Move) lists the moves, move(Move, Position, Next) makes one,
next_player/2 passes the turn, and game_over(Position, Player, Result) ends
the game. Here a state is Position-Player.
*/

:- dynamic result_names/1.

prepare(_) :-
    retractall(result_names(_)),
    ( announces_the_loser -> assertz(result_names(loser)) ; assertz(result_names(winner)) ).

% The book's Kalah gives the winner as its result, but its Nim greets the result `computer` with "You won!".
announces_the_loser :-
    announces(computer, 'you w'),
    \+ announces(computer, 'i w'),
    announces(Other, 'i w'),
    Other \== computer,
    !.

announces(Result, Opening) :-
    has(announce/1),
    host(Module),
    clause(Module:announce(Result), Body),
    sub_term(Text, Body),
    ( atom(Text) ; string(Text) ),
    downcase_atom(Text, Lower),
    sub_atom(Lower, 0, _, _, Opening).

opening(Position, Player) :-
    member(Name, [initialize, initialise]),
    has(Name/3),
    !,
    Goal =.. [Name, _, Position, Player],
    first(Goal, Position-Player).

players([First, Second]) :-
    (   ( opening(_, First) -> true ; first(next_player(First, _), First) ),
        ground(First),
        first(next_player(First, Second), Second),
        ground(Second),
        Second \== First,
        first(next_player(Second, Third), Third),
        Third == First
    ->  true
    ;   blame(next_player/2, "next_player/2 does not pass the turn back and forth between two players", [])
    ).

:- if(( has(initialize/3) ; has(initialise/3) )).
initial(Position-Player) :- opening(Position, Player).
:- endif.

to_move(_-Player, Player).

move(Position-Player, Move, Next-Other) :-
    other(Player, Other),
    findall(Listed, theirs(move(Position, Listed)), Moves),
    (   Moves == []
    ->  blame(move/2, "move/2 lists no move for ~s in ~s, but the game is not over", [Player, Position])
    ;   member(Move, Moves)
    ),
    (   first(move(Move, Position, Next), Next)
    ->  true
    ;   blame(move/3, "move/3 gives no result for the move ~s in ~s", [Move, Position])
    ).

ending(Position-Player, Ending) :-
    first(game_over(Position, Player, Result), Result),
    (   ground(Result), player(_, Result)
    ->  ( result_names(winner) -> Ending = win(Result) ; Ending = lose(Result) )
    ;   draw_word(Result)
    ->  Ending = draw
    ;   blame(game_over/3, "game_over/3 gives the result ~s, which is neither a player nor a draw", [Result],
              "give the winner as next_player/2 names them, or `draw`")
    ).

:- if(has(value/2)).
estimate(Position-Mover, Player, Value) :-
    first(value(Position, Given), Given),
    ( Player == Mover -> Value = Given ; Value = -Given ).
:- endif.

other(Player, Other) :-
    once(( player(_, Other), Other \== Player )).

own_state(Position, Position-First) :- player(0, First).

with_mover(Position-_, Player, Position-Player).

remark(Text) :-
    (   result_names(winner)
    ->  Text = ", where game_over/3 names the winner"
    ;   Text = ", where game_over/3 names the loser, as announce/1 shows"
    ).
