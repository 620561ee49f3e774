:- begin_tests(loader).
:- use_module('../../../prolog/loading/keyboard').
:- use_module('../../../prolog/loading/loader').

% Newer versions of plunit fail a test whose own thread raises a warning, even one that the loader takes.
load_aside(File, Text) :-
    thread_create(load_program(File, Text, _, _), Thread),
    thread_join(Thread, Outcome),
    ( Outcome = exception(Error) -> throw(Error) ; Outcome == true ).

load_beside(Neighbour, Path) :-
    tmp_file_stream(Path, Out, [extension(pl)]),
    write(Out, Neighbour),
    close(Out),
    format(string(Text), "move(State, Next) :- step(State, Next).~nstep(a, b).~nstuck(wins).~n:- consult(~q).", [Path]),
    call_cleanup(load_aside("/game.pl", Text), delete_file(Path)).

% A process loads one game, so these tests build on one another.
test(a_neighbour_is_noted, Neighbours == [Path]) :-
    load_beside("step(a, c).", Path), findall(Each, neighbour(Each), Neighbours).
test(its_text_is_kept, Texts == ["step(a, c)."]) :- findall(Text, ( neighbour(Path), loaded_text(Path, Text) ), Texts).
test(rules_that_it_leaves_alone_are_whole) :- check_whole(rules, [stuck/1]).
test(rules_that_it_changes_are_not, error(load_error(said(_, _, 1, null)))) :- check_whole(rules, [move/2]).

test(a_syntax_error_has_a_line, error(load_error(said(_, '/other.pl', 2, _)))) :-
    load_aside("/other.pl", "fine.\nbroken(a b).").

test(reading_input_is_a_fault, Outcome = exception(rule_error(_))) :-
    thread_create(( forbid_input, read(_) ), Thread), thread_join(Thread, Outcome).

:- end_tests(loader).
