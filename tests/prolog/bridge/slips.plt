:- use_module('../../../prolog/bridge/game', [describe/4, load/3]).

:- load("/game.pl", "initial(5).
                     move(N, take(K), M) :-
                         between(1, 2, K),
                         M = N - K.", _),
   describe(null, null, false, _).

:- begin_tests(slips).
:- use_module('../../../prolog/bridge/clause_text').
:- use_module('../../../prolog/bridge/output').
:- use_module('../../../prolog/bridge/slips').

test(a_goal_as_written, Found == "between(1, 2, K)"-3) :-
    nth_clause(rules:move(_, _, _), 1, Clause), written_goal(Clause, [1], Text, _, Line), Found = Text-Line.
test(a_slip_has_a_line_and_a_position, Slips = [[arithmetic, _, _, '/game.pl', 4, 0]]) :- slips(["0-5"], Slips).

test(printed_text_is_sent, Sent == "[\"progress\",\"hello\"]\n") :-
    tmp_file_stream(text, Path, Out),
    assertz(bridge_server:channel(Out)),
    thread_create(( show_output(_), write(hello) ), Thread),
    thread_join(Thread),
    close(Out),
    read_file_to_string(Path, Sent, []),
    delete_file(Path).

:- end_tests(slips).
