:- use_module('../with_rules').

:- begin_tests(values).
:- use_module('../../../prolog/games/clairvoyance').
:- use_module('../../../prolog/games/positions', [symmetric_key/2]).
:- use_module('../../../prolog/games/proofs').
:- use_module('../../../prolog/games/search').
:- use_module('../../../prolog/games/values').
:- use_module('../../../prolog/games/winning').

% The payoffs do not cancel. First is sure of 3 on the left, and can hold second to 1 on the right.
two_ply(Position) :-
    playing("move(s, left, l). move(s, right, r).
             move(l, x, [3, 4]). move(l, y, [5, 0]). move(r, x, [2, 1]). move(r, y, [9, 0]).
             ending([A, B], payoffs([A, B])).", s, Position).

ring(Position) :- playing("move(a, b). move(b, a).", a, Position).

test(each_seat_has_its_own_guarantee, First-Second == 3-1) :-
    two_ply(Position), searched_value(Position, 0, First), searched_value(Position, 1, Second).
test(the_choice_is_the_key_of_a_result, Key == Left) :-
    two_ply(Position), searched_choice(Position, 0, Key), symmetric_key(at(1, l, []), Left).
test(the_search_gives_up_at_a_cycle, throws(games_cycle)) :-
    ring(Position), searched_value(Position, 0, _).

test(both_methods, [forall(member(Method, [auto, retrograde])), Found == [3, 3, left, [left, x], Method]]) :-
    two_ply(Position),
    guarantee(Method, Position, 0, Low, High),
    chosen_move(Method, Position, Move-_),
    best_line(Method, Position, Line),
    method_used(Method, Position, Used),
    Found = [Low, High, Move, Line, Used].
test(a_cycle_changes_the_method, Found == [0, [b, a], retrograde]) :-
    ring(Position), guarantee(auto, Position, 0, Value, _), best_line(auto, Position, Line),
    method_used(auto, Position, Used), Found = [Value, Line, Used].
test(no_move_at_the_end, fail) :-
    playing(grundy, [2], Position), chosen_move(auto, Position, _).

test(outcomes, all(Outcome == [win, loss, draw, win])) :-
    member(Rules-State, [grundy-[3], grundy-[4], "move(a, b). move(b, a)."-a, kayles-[12]]),
    playing(Rules, State, Position), outcome(Position, Outcome).
test(a_proof_of_a_loss, Proof == loss(first, every(a, [b-play(b, c, end(c, [-1, 1]))]))) :-
    playing("move(a, b). move(b, c).", a, Position), proof(Position, Proof).

test(face_up_the_walker_finds_the_big_heap, Value == 2) :-
    playing(roads, dark, Position), face_up_value(Position, 0, Value).
test(so_road_b_looks_best, all(Move == [road_b])) :-
    example(roads), clairvoyant(dark, Move, _).
test(deals_that_look_alike_are_one_opening, Odds-Averages == [1r2, 1r2]-[road_a-1, road_b-2]) :-
    playing(roads, dark, Position), openings(Position, [opening(0, Deals, Averages, road_b-2)]),
    findall(Probability, member(deal(_, Probability, _), Deals), Odds).

:- end_tests(values).
