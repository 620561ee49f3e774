:- use_module(library(plunit)).
:- use_module('../../../prolog/games/contract').
:- use_module('../../../prolog/games/numbers').
:- use_module('../../../prolog/games/positions', [node/2, position_key/2, symmetric_key/2]).
:- use_module('../../../prolog/games/session').
:- use_module('../with_rules').

node_of(Rules, State, Node) :-
    rules(Rules), answer(any, State, Position, true), node(Position, Node).

names(Rules, Names) :-
    node_of(Rules, a, turn(_, Moves)), pairs_keys(Moves, Names).

:- begin_tests(contract).

test(decimals, all(X == [1r10, 123456789r1000000000, 1r6, 1r6, 1r6, 100000000000000000000, -5r2, 0])) :-
    Sixth is 1 / 6.0,
    member(Given, [0.1, 0.123456789, 1/6, 1r6, Sixth, 1.0e20, -2.5, 0.0]), exact(Given, X).
test(not_numbers, fail) :-
    member(Given, [_, a, 1/0, 1.0Inf, "1"]), exact(Given, _).
test(below) :-
    Huge is 10^400, below(Huge, 1.0Inf), below(-1.0Inf, Huge), \+ below(1.0Inf, Huge), \+ below(1, 1).

test(repeated_answers_merge, Names == [z, y]) :-
    names("move(a, z, b). move(a, y, b). move(a, z, b).", Names).
test(one_name_with_two_results, Names == [go, stay, nth(2, go), nth(3, go)]) :-
    names("move(a, go, b). move(a, stay, a). move(a, go, c). move(a, go, b). move(a, go, d).", Names).
test(names_never_collide, Names == [nth(2, go), go, nth(3, go)]) :-
    names("move(a, nth(2, go), d). move(a, go, b). move(a, go, c).", Names).
test(a_move_named_by_its_result, Names == [b, c]) :-
    names("move(a, b). move(a, c).", Names).
test(repeated_outcomes_add_up, Probabilities == [3r4, 1r4]) :-
    node_of("chance(a, h, 0.5, b). chance(a, t, 1/4, c). chance(a, h, 1r4, b).", a, chance(Outcomes)),
    pairs_keys(Outcomes, Probabilities).
test(the_first_ending_counts, Node == end([-1, 1, -1], 0)) :-
    node_of("players([p, q, r]). move(a, b). ending(a, win(q)). ending(a, draw).", a, Node).
test(chance_leaves_the_turn_alone, Seat == 0) :-
    node_of("chance(a, h, 1, b). move(b, c).", a, chance([_-(_-Next)])), node(Next, turn(Seat, _)).
test(simultaneous, Choices == [[l, r], [l, r]]) :-
    node_of("choice(a, _, l). choice(a, _, r). joint(a, Moves, Moves).", a, simultaneous(Choices, [_, [l, r]-_, _, _])).
test(unbound_cells_stay_unbound) :-
    node_of("move(_, b). ending([x], draw).", [Cell], _), var(Cell).
test(two_movers, error(game_fault(two_movers(a, [first, second]), []))) :-
    node_of("move(a, b). to_move(_, first). to_move(_, second).", a, _).
test(a_negative_probability, error(game_fault(bad_probability(h, -1), []))) :-
    node_of("chance(a, h, -1, b). chance(a, t, 2, b).", a, _).

test(keys_ignore_the_route) :-
    position_key(at(0, s(_), [a]), Key), position_key(at(0, s(_), [b]), Key), \+ position_key(at(1, s(_), []), Key).
test(symmetric_keys) :-
    rules("move(a, b). canonical(N, K) :- K is abs(N)."), question(3, P), question(-3, Q),
    symmetric_key(P, Key), symmetric_key(Q, Key).
test(estimate_view_and_parts, Found == [1r2, second-a, [at(0, b, [])]]) :-
    rules("move(a, b). estimate(a, second, 0.5). view(S, P, P-S). parts(a, [b])."), answer(any, a, Position, true),
    games_positions:( estimate(Position, 1, Number), view(Position, 1, View), parts(Position, Parts) ),
    Found = [Number, View, Parts].

test(endings_known_to_be_plain, all(Plain == [true, true, false, false, false])) :-
    member(Ending, [ "ending(b, win(_)).", "ending(S, E) :- ( S == b -> E = draw ; E = win(first) ).",
                     "ending(b, payoffs([5, 5])).", "ending(over(E), E).", "ending(S, E) :- E = draw ; S = f(E)." ]),
    string_concat("move(a, b). ", Ending, Text), rules(Text), use_rules([user]),
    ( win_lose_draw -> Plain = true ; Plain = false ).
test(near_misses, all(Name == [endings, 'Ending', endng, edning])) :-
    member(Name, [endings, 'Ending', endng, edning, binding, move]), near_miss(Name, ending).

:- end_tests(contract).
