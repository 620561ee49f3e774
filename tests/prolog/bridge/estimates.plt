:- begin_tests(estimates).
:- use_module('../../../prolog/bridge/estimates').

test(a_file_gives_the_estimate, [ setup(asserta(games_contract:player(7, you), Clause)), cleanup(erase(Clause)),
                                  Defined-Number == true-3 ]) :-
    tmp_file_stream(Path, Out, [extension(pl)]),
    call_cleanup(write(Out, "estimate(heap(Count), you, Count)."), close(Out)),
    call_cleanup(load_estimate(Path, Defined), delete_file(Path)),
    estimate_by_file(["term", "heap(3)"], 7, Number).

:- end_tests(estimates).
