:- module(bridge_estimates,
          [ load_estimate/2,            % +Path, -Defined
            estimate_by_file/3          % +Position, +Seat, -Number
          ]).
:- set_module(base(system)).
:- use_module('../games/contract', [own_predicate/2, player/2]).
:- use_module('../games/faults', [fault/1]).
:- use_module('../games/numbers', [exact/2]).
:- use_module('../loading/loader', [load_program/4]).
:- use_module(game, [loaded_module/1]).
:- use_module(states, [given_state/2]).

/** <module> An estimate from a file of its own, in place of the rules'
*/

%!  load_estimate(+Path, -Defined) is det.
%
%   Load a file that may call the game's predicates. Defined tells
%   whether it has estimate/3.

load_estimate(Path, Defined) :-
    atom_string(File, Path),
    format(string(Driver), ":- load_files(given_estimate:~q, []).", [File]),
    load_program("/estimate", Driver, _, _),
    ( own_predicate(given_estimate, estimate/3) -> Defined = true ; Defined = false ),
    forall(loaded_module(Rules), add_import_module(given_estimate, Rules, start)).

% Its clauses come from the user's file.
estimate_module(given_estimate).

%!  estimate_by_file(+Position, +Seat, -Number) is det.
%
%   Position is as for given_state/2.

estimate_by_file(Position, Seat, Number) :-
    given_state(Position, State),
    once(player(Seat, Player)),
    estimate_module(Module),
    Goal = Module:estimate(State, Player, Given),
    (   catch(Goal, error(Formal, Context), raised(error(Formal, Context)))
    ->  ( exact(Given, Number) -> true ; fault(not_a_number(estimate, Given)) )
    ;   fault(no_answer(estimate, State))
    ).

raised(Error) :-
    ( Error = error(resource_error(_), _) -> throw(Error) ; fault(raised(Error)) ).
