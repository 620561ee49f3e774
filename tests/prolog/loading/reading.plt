:- use_module('../../../prolog/loading/loader', [load_program/4]).
:- use_module('../../../prolog/games/session', [keep_rules/2]).

:- load_program("/game.pl", "
    initial(4).
    move(N, M) :- between(1, 2, K), M is N - K, not M < 0.
    fim(1).
    total(List, Sum) :- ( foreach(X, List), fromto(0, A, B, Sum) do B is A + X ).
    spin(X) :- spin(X).
    nat(0).
    nat(N) :- nat(M), N is M + 1.", _, _),
   keep_rules(rules, rules).

tree:moves(a, [b, c]).
tree:moves(b, [d]).
tree:staticval(Position, Value) :- ( memberchk(Position, [b, c]) -> Value = 1 ; Value = 0 ).

:- begin_tests(reading).
:- use_module('../../../prolog/loading/dialects').
:- use_module('../../../prolog/loading/host', [set_host/1]).
:- use_module('../../../prolog/loading/max_min', [max_min_concern/3, plays_past_a_win/3]).
:- use_module('../../../prolog/loading/reading').
:- use_module('../../../prolog/loading/recursion').
:- use_module('../../../prolog/loading/trial', [trial_opening/3]).

test(the_opening_is_in_order_of_distance, States == [4, 3, 2]) :- trial_opening(4, 3, Visits), pairs_keys(Visits, States).
test(a_sample_starts_at_the_start, States == [4, 0, 1, 2, 3, 4]) :- sampled(4, Visits), pairs_keys(Visits, States).
test(an_unread_ending, true(memberchk(warning(_, rules:fim/1), Concerns))) :-
    findall(Concern, misreading(rules, none, Concern), Concerns).
test(play_past_a_win, Blamed == tree:staticval/2) :-
    set_host(tree), plays_past_a_win(moves/2, [a-turn(0, []), b-turn(1, []), c-end([1, -1], 1)], warning(_, Blamed)).

test(no_plays_no_concern, fail) :- max_min_concern(moves/2, [], _).
test(an_ending_that_a_convention_leaves_unread, true(memberchk(warning(_, rules:fim/1), Concerns))) :-
    sampled(4, Visits), findall(Concern, unread_by(rules, [move/2], Visits, Concern), Concerns).

test(left_recursion, error(game_fault(left_recursion(spin/1, _), _))) :- guard_left_recursion, rules:spin(_).
test(a_generator_may_nest, N == 600) :- guard_left_recursion, once(( rules:nat(N), N >= 600 )).

test(a_loop, Sum == 6) :- rules:total([1, 2, 3], Sum).
test(an_unknown_iterator, fail) :- loop_call(do(often, true), _).
test(an_operator_that_is_not_needed, fail) :- admit_operators("a(not - 1).", plain), current_op(_, _, plain:not).
test(operators_leave_user, fail) :- admit_operators("a :- not b.", old), withdraw_operators, current_op(_, _, user:not).
test(a_library_that_only_sicstus_has, Nothing == []) :- once(library_directive(use_module(library(between)), Nothing)).

:- end_tests(reading).
