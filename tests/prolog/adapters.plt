:- use_module('../../prolog/games').
:- use_module('../../prolog/adapters/conventions').
:- use_module('../../prolog/adapters/porto_calls').
:- use_module('../../prolog/bridge/program').

tree:moves(a, [b, c]).
tree:moves(a, [never]).
tree:staticval(b, 3).
tree:staticval(c, Value) :- helper(Value).
tree:max_to_move(a).

helper(8).

:- begin_tests(adapters).

test(only_the_first_list_of_moves_counts, Move-Value == c-8) :-
    adopt([tree], guess, given(a), _),
    minimax(a, Move, Value).

test(a_module_that_fits_nothing, fail) :-
    adopt([lists], guess, none, _).

test(a_named_convention_must_fit, throws(error(game_fault(not_in_convention(_, _), _), _))) :-
    adopt([tree], toronto, none, _).

test(paths_reach_two_levels, Found == [[2]-x, [1, 1]-a]) :-
    findall(Path-Part, at_path(Path, s([a, [b]], x), Part), Found).

test(what_a_goal_changes, Changed == cell/2) :-
    changes(assertz(m:(cell(_, _) :- true)), Name, Arity),
    Changed = Name/Arity.

:- end_tests(adapters).
