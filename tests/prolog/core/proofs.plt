:- use_module(library(plunit)).
:- use_module('../../../prolog/games').
:- use_module('../with_rules').

:- begin_tests(proof_tree).

test(a_win, Proof == win(first, play([3], split(3, 1), end([1, 2], [1, -1])))) :-
    example(grundy), proof_tree([3], Proof).
test(a_loss_answers_every_move, Moves == [split(7, 1), split(7, 2), split(7, 3)]) :-
    example(grundy), proof_tree([7], loss(first, every([7], Replies))), pairs_keys(Replies, Moves).
test(a_win_never_goes_round, Proof == win(first, play(0, 107, every(107, [31-play(31, 18, end(18, [1, -1]))])))) :-
    example(won_beside_a_loop), proof_tree(0, Proof).
test(endless_play_is_a_draw,
     Proof == draw(first, play(a, b, every(b, [a-again(a)])), every(a, [b-play(b, a, again(a))]))) :-
    rules("move(a, b). move(b, a)."), proof_tree(a, Proof).
test(the_others_need_not_play_for_themselves, Move == hurt) :-
    rules("players([p, q, r]). move(a, go, b). move(b, stay, a2). move(b, hurt, c). move(a2, on, a).
           ending(c, win(r))."),
    proof_tree(a, loss(p, every(a, [go-play(b, Move, _)]))).
test(subproofs_are_shared) :-
    example(tictactoe), user:initial(State), proof_tree(State, Proof),
    Proof = draw(x, _, _), term_size(Proof, Cells), Cells < 100_000.
test(chance_is_refused, error(not_applicable(chance_has_no_winner))) :-
    example(reroll), proof_tree(rolling(2), _).

:- end_tests(proof_tree).

:- begin_tests(nim_value).

% OEIS A002186.
test(kayles, all(Nim == [1, 2, 3, 1, 4, 3, 2, 1, 4, 2, 6, 4])) :-
    example(kayles), between(1, 12, Pins), nim_value([Pins], Nim).
test(without_parts_a_state_is_one_part, Nim =:= 3 xor 4 xor 5) :-
    example(nim), nim_value([3, 4, 5], Nim).
test(win_and_lose_use_the_parts) :-
    example(kayles), win([100]), lose([100, 100]).
test(misere_is_refused, error(not_applicable(not_impartial))) :-
    rules("move(1, 0). stuck(wins)."), nim_value(1, _).
test(misere_ignores_the_parts) :-
    rules("move(1, 0). stuck(wins). parts(S, [S])."), lose(1).
test(a_cycle_is_refused, error(not_applicable(cycle_of_parts))) :-
    rules("move(a, b). move(b, a)."), nim_value(a, _).
test(a_cycle_ignores_the_parts) :-
    rules("move(a, b). move(b, a). parts(S, [S])."), draw(a).
test(parts_must_be_a_list, error(game_fault(bad_parts(one), []))) :-
    rules("move(1, 0). parts(_, one)."), nim_value(1, _).

:- end_tests(nim_value).
