:- use_module('../../../prolog/bridge/server').

:- begin_tests(server).

% The server takes over its process, so it gets one of its own.
replies(Requests, Lines) :-
    current_prolog_flag(executable, Prolog),
    module_property(bridge_server, file(Server)),
    term_to_atom(serve(0, 1), Goal),
    process_create(Prolog, ['-f', none, '-q', '-g', Goal, '-t', halt, Server], [stdin(pipe(In)), stdout(pipe(Out))]),
    forall(member(Request, Requests), format(In, "~q.~n", [Request])),
    close(In),
    call_cleanup(read_string(Out, _, Text), close(Out)),
    split_string(Text, "\n", "", Lines).

test(an_error_does_not_end_the_talk, Second == "[\"ok\",0]") :-
    replies([request(solve, unknown, [], 100_000_000), request(solve, table_size, [], 100_000_000)], [First, Second|_]),
    assertion(string_concat("[\"error\",{\"kind\":\"engine\"", _, First)).

:- end_tests(server).
