:- use_module('../../../prolog/games').
:- use_module('../with_rules').

tree:moves(a, [b, c]).
tree:moves(a, [never]).
tree:staticval(b, 3).
tree:staticval(c, Value) :- helper(Value).
tree:max_to_move(a).

helper(8).

:- begin_tests(conventions).
:- use_module('../../../prolog/loading/conventions').

test(only_the_first_list_of_moves_counts, Move-Value == c-8) :-
    adopt([tree], guess, given(a), _),
    minimax(a, Move, Value).

test(a_module_that_fits_nothing, fail) :-
    adopt([lists], guess, none, _).

test(a_named_convention_must_fit, throws(error(game_fault(not_in_convention(_, _), _), _))) :-
    adopt([tree], toronto, none, _).

test(conventions_that_need_game_over, all(Name == [levesque, sterling_shapiro])) :-
    convention(Name, _, Needs), memberchk([game_over/_], Needs).

test(at_the_toplevel, Value == 4) :-
    rules("moves(a, [b, c]). staticval(b, 4). staticval(c, 7). min_to_move(a)."),
    use_convention,
    value(a, max, Value).

test(no_convention_at_the_toplevel, error(game_fault(no_convention, _))) :-
    rules("move(a, b)."), use_convention.

test(a_misspelt_name, error(not_applicable(unknown_convention(brakto)))) :-
    use_convention(brakto).

:- end_tests(conventions).
