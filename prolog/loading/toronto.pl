:- module(loading_toronto, []).
:- set_module(base(system)).
:- use_module(library(lists), [member/2]).
:- use_module(host, [blame/3, blame/4, first/2, has/1, holds/1]).

/** <module> The game shell of the University of Toronto's course

The players are 1 and 2. moves(Player, State, Moves) lists the moves,
nextState(Player, Move, State, Next, NextPlayer) makes one, and terminal/1,
winner/2 and tie/1 end the game. Here a state is State-Player.
*/

players([1, 2]).

:- if(has(initialize/2)).
initial(State-Player) :-
    (   first(initialize(State, Player), State-Player), is_player(Player)
    ->  true
    ;   blame(initialize/2, "initialize(State, Player) does not name 1 or 2 to move first", [])
    ).
:- endif.

to_move(_-Player, Player).

move(State-Player, Move, Next-NextPlayer) :-
    (   first(moves(Player, State, Moves), Moves), is_list(Moves), Moves \== []
    ->  member(Move, Moves)
    ;   has(validmove/3), member(Pass, [n, pass]), catch(holds(validmove(Player, State, Pass)), error(_, _), fail)
    ->  Move = Pass
    ;   blame(moves/3, "moves/3 lists no move for player ~s in ~s, which is not terminal", [Player, State])
    ),
    (   first(nextState(Player, Move, State, Next, NextPlayer), Next-NextPlayer), is_player(NextPlayer)
    ->  true
    ;   blame(nextState/5, "nextState/5 gives no state and player after the move ~s in ~s", [Move, State])
    ).

ending(State-_, Ending) :-
    (   first(winner(State, Winner), Winner), is_player(Winner)
    ->  (   holds(terminal(State))
        ->  Ending = win(Winner)
        ;   not_terminal(winner/2, State)
        )
    ;   holds(terminal(State))
    ->  (   ( has(tie/1) -> holds(tie(State)) ; \+ holds(winner(State, _)) )
        ->  Ending = draw
        ;   blame(terminal/1, "~s is terminal, but is no tie, and neither 1 nor 2 is its winner", [State])
        )
    ;   has(tie/1),
        holds(tie(State)),
        not_terminal(tie/1, State)
    ).

not_terminal(Predicate, State) :-
    blame(Predicate, "~s ends the game in ~s, which is not terminal", [Predicate, State],
          "the shell's play stops at a winner or a tie, and its search at terminal/1, so they must agree").

:- if(has(h/2)).
estimate(State-_, Player, Value) :-
    first(h(State, Given), Given),
    ( Player == 1 -> Value = Given ; Value is -Given ).
:- endif.

:- if(has(showState/1)).
show(State-_) :- holds(showState(State)).
:- endif.

is_player(Player) :- ( Player == 1 -> true ; Player == 2 ).

own_state(State, State-Player) :-
    ( has(initialize/2), first(initialize(_, First), First), is_player(First) -> Player = First ; Player = 1 ).

with_mover(State-_, Player, State-Player).

lists_moves(State-Player, moves(Player, State, _)).
