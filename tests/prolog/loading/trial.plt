:- use_module('../../../prolog/loading/loader', [load_program/4]).

:- load_program("/game.pl", "
    :- dynamic board/1.
    board(2).
    moves(_, []).
    staticval(_, 0).
    play :- retract(board(Old)), New is Old - 1, assertz(board(New)).", _, _).

steady:move(Heap, Left) :- Heap > 0, Left is Heap - 1.
drifting:move(a, Count) :- flag(calls, Count, Count + 1).

:- begin_tests(trial).
:- use_module('../../../prolog/loading/advice').
:- use_module('../../../prolog/loading/host', [lacking/3]).
:- use_module('../../../prolog/loading/program', [kept_in_database/1]).
:- use_module('../../../prolog/loading/trial').
:- use_module('../../../prolog/games/session', [keep_rules/2]).

visits(Module, State, Visits) :- keep_rules(Module, Module), trial_plays(State, Visits).

count_up(Number, seen, [Next]) :- Next is Number + 1.

test(a_play_runs_from_the_start_to_the_end, Last == end([-1, 1], 0)) :-
    visits(steady, 2, [2-turn(0, _), 1-_, 0-Last|_]).
test(plays_stop_at_their_length, Plays == [[0-seen, 1-seen], [0-seen, 1-seen], [0-seen, 1-seen]]) :-
    sample_plays(count_up, 0, effort(3, 2, 100000), Plays).

test(answers_that_vary, all(Module == [drifting])) :-
    member(Module-State, [steady-2, drifting-a]), visits(Module, State, Visits), answers_vary(Visits, thorough).
test(and_so_cannot_be_searched, Fault = answers_change(_)) :-
    visits(drifting, a, Visits), unsearchable(Visits, Fault).
test(steady_rules_can, fail) :- visits(steady, 2, Visits), unsearchable(Visits, _).

test(the_database_is_put_back, During-After == 1-[2]) :-
    undoing(( rules:play, rules:board(During) )), findall(Count, rules:board(Count), After).
test(even_after_an_error, After == [2]) :-
    catch(undoing(( rules:play, throw(stop) )), stop, true), findall(Count, rules:board(Count), After).

test(what_a_file_lacks, Texts == ['max_to_move/1 or min_to_move/1']) :-
    lacking(rules, [[moves/2], [max_to_move/1, min_to_move/1]], Texts).
test(advice_starts_with_the_nearest_convention,
     First == "For Bratko's convention the file lacks max_to_move/1 or min_to_move/1.") :-
    advice(rules, '/game.pl', Text), split_string(Text, "\n", "", [First|_]).
test(the_board_is_named) :- kept_in_database(Text), once(sub_string(Text, _, _, _, "(board/1)")).

test(a_goal_within_its_bound, Length == 3) :- bounded(atom_length(abc, Length), 100).
test(an_endless_goal, fail) :- bounded(( repeat, fail ), 1000).
test(an_error, fail) :- bounded(atom_length(_, _), 1000).

test(a_limit_never_falls_inside_an_autoload, Heap == heap(nil, 0)) :-
    ignore(bounded(empty_heap(_), 200)),
    empty_heap(Heap).

:- end_tests(trial).
