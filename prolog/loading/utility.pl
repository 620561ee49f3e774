:- module(loading_utility, []).
:- set_module(base(system)).
:- use_module(library(lists), [member/2]).
:- use_module(host, [blame/4, has/1, holds/1, theirs/1]).
:- use_module(max_min).

/** <module> The common variant of Bratko's convention

move(Position, Next) gives one successor at a time, and utility(Position,
Value) is for MAX.
*/

players([max, min]).

:- if(has_start).
initial(Position) :- start(Position).
:- endif.

to_move(Position, Player) :- mover(Position, Player).

move(Position, Next) :- theirs(move(Position, Next)).

ending(Position, Ending) :-
    ( marked_terminal(Position) -> true ; \+ holds(move(Position, _)) ),
    leaf_payoffs(Position, Ending).

estimate(Position, Player, Value) :- worth(Position, Player, Value).

concern(Visits, Concern) :- max_min_concern(move/2, Visits, Concern).

% A utility that most positions lack marks an ending, so the moves must stop there.
confirm(Visits) :-
    confirm_max_min(move/2, Visits),
    (   has(utility/2), \+ has(terminal/1),
        member(Plain-turn(_, _), Visits), \+ valued(Plain)
    ->  forall(( member(Position-turn(_, _), Visits), valued(Position) ),
               blame(utility/2, "utility/2 values ~s, but move/2 plays on from there", [Position],
                     "if the game is over there, move/2 must fail; if not, give --convention utility"))
    ;   true
    ).

valued(Position) :-
    catch(holds(utility(Position, _)), error(_, _), fail).
