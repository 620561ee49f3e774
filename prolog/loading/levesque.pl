:- module(loading_levesque, []).
:- set_module(base(system)).
:- use_module(library(lists), [list_to_set/2, member/2]).
:- use_module('../games/contract', [player/2]).
:- use_module(host, [blame/3, blame/4, draw_word/1, first/2, has/1, holds/1, theirs/1]).

/** <module> Levesque's convention

The two of player/1 take turns. legal_move(State, Player, Move, Next) gives
the moves, and game_over(State, Player, Winner) a player or `neither`. Here
a state is State-Player.
*/

players(Players) :-
    findall(Player, theirs(player(Player)), Answers),
    list_to_set(Answers, Players),
    (   Players = [_, _], ground(Players)
    ->  true
    ;   blame(player/1, "player/1 gives ~s, and not two players", [Players])
    ).

:- if(has(initial_state/2)).
initial(State-Player) :-
    (   first(initial_state(State, Player), State-Player), ground(Player), player(_, Player)
    ->  true
    ;   blame(initial_state/2, "initial_state(State, Player) names no player to move first", [])
    ).
:- endif.

to_move(_-Player, Player).

move(State-Player, Move, Next-Other) :-
    once(( player(_, Other), Other \== Player )),
    theirs(legal_move(State, Player, Move, Next)).

% A full board with a line on it is often given as both a win and a draw.
ending(State-Player, Ending) :-
    findall(Winner, theirs(game_over(State, Player, Winner)), Answers),
    findall(Name, ( player(_, Name), member(Answer, Answers), Answer == Name ), Names),
    sort(Names, Winners),
    (   Winners = [Only]
    ->  Ending = win(Only)
    ;   Winners = [_, _]
    ->  blame(game_over/3, "game_over/3 says that both players have won in ~s", [State])
    ;   member(Odd, Answers), \+ draw_word(Odd)
    ->  blame(game_over/3, "game_over/3 gives the winner ~s, which is not a player or `neither`", [Odd])
    ;   Answers \== []
    ->  Ending = draw
    ;   \+ holds(legal_move(State, Player, _, _)),
        blame(legal_move/4, "~s has no legal move in ~s, but the game is not over", [Player, State])
    ).

% A rule that only tests its winner would never end the game.
confirm(Visits) :-
    (   member((State-Player)-_, Visits),
        player(_, Winner),
        catch(holds(game_over(State, Player, Winner)), error(_, _), fail),
        \+ holds(game_over(State, Player, _))
    ->  blame(game_over/3, "game_over/3 agrees that ~s has won in ~s, but does not say so when asked who has",
              [Winner, State], "bind the winner first, as with player(Winner)")
    ;   true
    ).

own_state(State, State-Player) :-
    ( has(initial_state/2), first(initial_state(_, First), First) -> Player = First ; player(0, Player) ).

with_mover(State-_, Player, State-Player).
