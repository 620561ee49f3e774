% Take one or two; whoever takes the last wins. move/3 has the move first.
race:initial_state(Heap, state(Heap, x)) :- integer(Heap).
race:valid_moves(state(Heap, _), Moves) :- findall(Count, ( between(1, 2, Count), Count =< Heap ), Moves).
race:move(Count, state(Heap, Player), state(Left, Other)) :- Left is Heap - Count, race:other(Player, Other).
race:game_over(state(0, Loser), Winner) :- race:other(Loser, Winner).
race:other(x, o).
race:other(o, x).

% A row of empty cells is reported before the row that a player has filled.
rows:initial_state([none, x]).
rows:game_over(Rows, Winner) :- member(Winner, Rows).

:- begin_tests(porto).
:- use_module('../../../prolog/loading/host', [set_host/1]).
:- use_module('../../../prolog/loading/porto_calls').
:- use_module('../../../prolog/loading/porto_layout').

test(the_files_own_start, State == [none, x]) :- set_host(rows), own_start(State).
test(a_start_that_needs_a_size, error(game_fault(against_convention(race:initial_state/2, _, _, _), _))) :-
    set_host(race), own_start(_).
test(given_starts, all(State == [state(5, x), state(1, o)])) :-
    set_host(race), member(Given, [initial_state(5), state(1, o)]), given_start(Given, State).

test(paths_reach_two_levels, Found == [[2]-x, [1, 1]-a]) :-
    findall(Path-Part, at_path(Path, s([a, [b]], x), Part), Found).
test(the_mover_inside, Player-Theirs == o-state(1, o)) :-
    once(mover_at([2], state(1, o), Player)), their_state([2], state(1, o), Theirs).
test(the_mover_beside, Player-Theirs == o-board) :-
    mover_at(beside(x, o), board-o, Player), their_state(beside(x, o), board-o, Theirs).

test(listed_moves, Moves == [1]) :- set_host(race), listed_moves(state(1, o), o, Moves).
test(one_order_of_arguments_works, all(Order-Next == ['move(Move, State, Next)'-state(3, o)])) :-
    set_host(race), order(Order), guarded(made_move([2], Order, state(5, x), 2, Next)).
test(a_wrong_guess_that_raises, fail) :- guarded(atom_length(_, _)).

test(a_winner, Winner == x) :- set_host(race), verdict(nothing, [x, o], state(0, o), _, Winner).
test(undecided, fail) :- set_host(rows), verdict(said(none), [x, o], [none], _, _).
test(a_winner_behind_an_empty_row, error(game_fault(against_convention(rows:game_over/2, _, _, _), _))) :-
    set_host(rows), verdict(said(none), [x, o], [none, x], _, _).
test(the_end_is_asked_as_the_file_defines_it, Goal == game_over(s, w)) :- set_host(race), end_goal(s, x, w, Goal).
test(a_missing_predicate_is_remembered) :- \+ guarded(race:lacking), once(stumbled(error(existence_error(_, _), _))).
test(words_for_no_one, all(Word == ['None', 0])) :- member(Word, ['None', 0, draw, x]), no_one(Word).

test(the_layout_is_found, Layout == layout([2], 'move(Move, State, Next)', [x, o], nothing)) :-
    set_host(race), find_layout(given(initial_state(9)), Layout).

:- end_tests(porto).
