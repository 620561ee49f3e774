tree:moves(a, [b, c]).
tree:moves(a, [never]).
tree:staticval(b, 3).
tree:staticval(c, high).
tree:max_to_move(a).
tree:terminal(b).
tree:initial_state(a).

unread:moves(a, [b]).
unread:staticval(b, 1).
unread:game_over(b).

:- begin_tests(host).
:- use_module('../../../prolog/loading/host').
:- use_module('../../../prolog/loading/max_min').
:- use_module('../../../prolog/games/faults', [wording/4]).

blamed(Goal, Predicate-Message) :-
    catch(( Goal, fail ), error(game_fault(Fault, _), _), wording(Fault, Predicate, Message, _)).

test(there_is_one_host, all(Module == [tree])) :- set_host(unread), set_host(tree), host(Module).
test(a_library_is_not_the_users, all(Indicator == [moves/2])) :-
    set_host(tree), member(Indicator, [moves/2, moves/3, append/3, atom/1]), has(Indicator).
test(another_module) :- set_host(tree), has(unread, game_over/1).

test(every_answer, all(List == [[b, c], [never]])) :- set_host(tree), theirs(moves(a, List)).
test(the_first_answer_binds_nothing_else, State-List =@= _-[b, c]) :- set_host(tree), first(moves(State, List), List).
test(a_test_binds_nothing, true(var(State))) :- set_host(tree), holds(terminal(State)).

test(blame, Found == (tree:moves/2)-"it gave 'A'") :- set_host(tree), blamed(blame(moves/2, "it gave ~s", ['A']), Found).
test(blame_with_a_hint, error(game_fault(against_convention(_, _, _, "a hint"), _))) :-
    set_host(tree), blame(moves/2, "no", [], "a hint").

test(ending_names, all(Name == [game_over])) :- member(Name, [game_over, moves]), ending_name(Name).
test(draw_words, all(Word == ['Draw', tie])) :- member(Word, ['Draw', tie, none, x, draw(x)]), draw_word(Word).

test(whoever_is_not_max_is_min, all(Player == [max, min])) :- set_host(tree), member(State, [a, b]), mover(State, Player).
test(the_value_is_for_max, Ending-Value == payoffs([3, -3]) - -3) :-
    set_host(tree), leaf_payoffs(b, Ending), worth(b, min, Value).
test(a_value_must_be_a_number, Message == "staticval/2 gives high for c, where a number is needed") :-
    set_host(tree), blamed(worth(c, max, _), _-Message).
test(named_leaves, all(State == [b])) :- set_host(tree), member(State, [a, b]), marked_terminal(State).
test(a_start, all(State == [a])) :- set_host(tree), has_start, start(State).
test(no_start, fail) :- set_host(unread), has_start.

test(a_plain_tree_is_confirmed) :- set_host(tree), confirm_max_min(moves/2, []).
test(an_ending_that_would_be_ignored, Predicate == unread:game_over/1) :-
    set_host(unread), blamed(confirm_max_min(moves/2, []), Predicate-_).

:- end_tests(host).
