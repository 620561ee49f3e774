:- use_module('../../../prolog/games/lemmas').
:- use_module('../../../prolog/games/tables').
:- use_module('../../../prolog/games/winning').
:- use_module('../../../prolog/bridge/chaining').
:- use_module('../with_rules').

% On the first pass b fails, as a is still open.
a :- lemma(a, ( b ; true )).
b :- lemma(b, a).
both :- lemma(both, ( a, b )).

:- begin_tests(lemmas, [setup(forget_tables)]).

test(a_premature_failure_is_tried_again) :-
    settled(both),
    proved_at(a, First),
    proved_at(b, Second),
    First < Second.

test(nothing_rests_on_itself, fail) :-
    settled(lemma(c, lemma(c, true))).

test(a_cycle_may_be_refused, throws(games_cycle)) :-
    without_cycles(settled(a)).

test(a_winner_leaves_the_loop, Outcome-Move == win-out) :-
    playing("move(a, round, b). move(a, out, end). move(b, round, a).", a, Position),
    chained(Position, 0, Outcome),
    chained_move(Position, Move-_).

test(for_python, Bounds-Line == [[1, 1], [-1, -1]]-[move(split(3, 1))]) :-
    playing(grundy, [3], _),
    chained_answers(["0-[3]"], whole, [[Bounds, Line, _, chaining]]).

:- end_tests(lemmas).
