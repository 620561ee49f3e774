:- use_module('../with_rules').

:- begin_tests(tree_search).
:- use_module('../../../prolog/games/alphabeta').
:- use_module('../../../prolog/games/bounds').
:- use_module('../../../prolog/games/limits').
:- use_module('../../../prolog/games/maxn').
:- use_module('../../../prolog/games/minimax').
:- use_module('../../../prolog/games/numbers', [below/2]).
:- use_module('../../../prolog/games/star').
:- use_module('../../../prolog/games/tree_search').
:- use_module('../../../prolog/games/tree').

% A tree of 7 nodes with the value 3. The first leaf on the right ties, so only the cutoff `equal` skips the second.
two_ply(Position) :-
    playing("move(s, left, l). move(s, right, r). move(l, x, 3). move(l, y, 5). move(r, x, 3). move(r, y, 1).
             ending(N, payoffs([N, M])) :- integer(N), M is -N.
             estimate(l, first, 4). estimate(l, second, -4). estimate(r, first, 6). estimate(r, second, -6).",
            s, Position).

tried(Options, Numbers-Dropped) :-
    two_ply(_),
    limits(Options, Limits),
    moves_to_try(Limits, 0, [1-(left-at(1, l, [])), 2-(right-at(1, r, []))], Tried, Dropped),
    pairs_keys(Tried, Numbers).

leaf(Value, _, none-Value) :- assertion(number(Value)).
closed(Alpha-Beta) :- \+ below(Alpha, Beta).

test(minimax, Line-Value == [left, x]-3) :-
    two_ply(Position), root(minimax, [], 0, Position, Root), minimax(Root, Line, Value).
test(alphabeta_for_the_second_seat, Value == -3) :-
    two_ply(Position), root(alphabeta, [], 1, Position, Root), alphabeta(strict, Root, _, Value).
test(maxn, Line-Payoffs == [left, x]-[3, -3]) :-
    two_ply(Position), root(maxn, [], 0, Position, Root), maxn(Root, Line, Payoffs).

test(nodes_visited, all(Nodes == [7, 6, 7])) :-
    member(Algorithm-Options, [minimax-[], alphabeta-[], alphabeta-[cutoff(strict)]]),
    two_ply(Position), textbook_report(Algorithm, Options, Position, report([3, -3], [left, x], Nodes, _, _, _)).
test(a_horizon_can_mislead, Move-Value == right-6) :-
    two_ply(Position), textbook_move(minimax, [depth(1)], Position, Move, Value).
test(deepening_ends_with_the_game, Values-Depth == [3, -3]-2) :-
    two_ply(Position), textbook_report(alphabeta, [think(600)], Position, report(Values, _, _, Depth, _, _)).

test(the_seat_of_the_root_is_max, all(Side == [max, min])) :-
    member(Seat, [0, 1]), two_ply(Position), root(minimax, [], Seat, Position, Root), expand(Root, Kind),
    functor(Kind, Side, 1).
test(the_horizon_is_an_end, Kind == end([4, -4])) :-
    two_ply(_), root(minimax, [depth(0)], 0, at(1, l, []), Root), unfold(Root, Kind).
test(depth_is_part_of_a_place_only_under_a_horizon, all(Same == [true, false])) :-
    member(Options, [[], [depth(5)]]),
    playing("players([p]). move(a, a). estimate(_, _, 0).", a, Position), root(minimax, Options, 0, Position, Root),
    unfold(Root, turn(_, [_-Child])), node_place(Root, _, Key), node_place(Child, _, Other),
    ( Key == Other -> Same = true ; Same = false ).
test(a_return_is_recorded, Events == [[close, 3, 0, 9]]) :-
    two_ply(Position), root(minimax, [record(9, 9)], 0, Position, Root), returned(Root, 0-9, 3),
    games_trace:recorded_events(Events, _).
test(a_tree_watches_its_leaves, Estimated == 2) :-
    two_ply(Position), root(minimax, [depth(1)], 0, Position, Root), minimax(Root, _, _),
    node_trace(Root, Trace), games_trace:cut_short(Trace, [depth-Estimated|_]).

test(a_horizon, all(Depth == [2])) :-
    two_ply(_), limits([depth(2)], Limits), has_horizon(Limits), between(0, 4, Depth), horizon(Limits, Depth).
test(no_horizon, fail) :- two_ply(_), limits([], Limits), has_horizon(Limits).
test(wins_outrank_estimates_only_under_a_horizon, all(Worths == [[1.0Inf, -1.0Inf], [1, -1]])) :-
    member(Options, [[depth(1)], []]), playing(tictactoe, any, _), limits(Options, Limits),
    leaf_payoffs(Limits, [1, -1], Worths).
test(an_estimate_for_each_seat, Estimates == [6, -6]) :- two_ply(_), estimates(at(1, r, []), Estimates).
test(ranking, all(Found == [[2, 1]-[], [2]-[1-keep], [2]-[1-threshold], [1, 2]-[]])) :-
    member(Option, [order(best), keep(1), threshold(5), threshold(4)]), tried([Option], Found).

test(bounds_serve_both_seats, BySeat == [0-(1-5), 1-(-5 - -1)]) :-
    two_ply(Position), checked_bounds(alphabeta, [bounds(1, 5)], Position, BySeat).
test(a_leaf_that_would_be_pruned_is_checked, error(not_applicable(false_bounds(1, [right, y])))) :-
    two_ply(Position), checked_bounds(alphabeta, [bounds(2, 5)], Position, _).

test(star1_averages, Value == 4) :-
    star1(leaf, closed, [1r2-(a-0), 1r2-(b-8)], 0-10, -1.0Inf-1.0Inf, Value).
test(star1_stops_when_alpha_is_out_of_reach, Value == 5) :-
    star1(leaf, closed, [1r2-(a-0), 1r2-(b-unread)], 0-10, 6-1.0Inf, Value).
test(star1_stops_when_beta_is_sure, Value == 5) :-
    star1(leaf, closed, [1r2-(a-10), 1r2-(b-unread)], 0-10, -1.0Inf-4, Value).

:- end_tests(tree_search).
