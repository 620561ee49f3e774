:- module(loading_gdl, []).
:- set_module(base(system)).
:- use_module('../games/faults', [fault/1]).
:- use_module(gdl_simultaneous, []).

/** <module> GDL in Prolog's syntax, where the roles take turns

Without choice/3, the textbook searches and proofs apply.
*/

games_faults:words(simultaneous_step, none, "several roles have a choice at once, which the trial plays did not show",
                   [], "give --convention gdl_simultaneous").

prepare(Start) :- loading_gdl_simultaneous:prepare(Start).

players(Roles) :- loading_gdl_simultaneous:players(Roles).
par_payoff(Par) :- loading_gdl_simultaneous:par_payoff(Par).
initial(State) :- loading_gdl_simultaneous:initial(State).
ending(State, Ending) :- loading_gdl_simultaneous:ending(State, Ending).
to_move(State, Role) :- loading_gdl_simultaneous:to_move(State, Role).
show(State) :- loading_gdl_simultaneous:show(State).

move(State, Move, Next) :-
    (   loading_gdl_simultaneous:choice(State, _, _)
    ->  fault(simultaneous_step)
    ;   loading_gdl_simultaneous:move(State, Move, Next)
    ).
