:- begin_tests(submission).
:- use_module('../../../prolog/coursework/admission').
:- use_module('../../../prolog/coursework/submission').

hand_in(Text, Defined) :-
    tmp_file(student, Folder),
    directory_file_path(Folder, 'answer.pl', Path),
    make_directory(Folder),
    setup_call_cleanup(open(Path, write, Out), write(Out, Text), close(Out)),
    Given = [["move", 3], ["leaf", 2]],
    admit(Folder, true, Given, true),
    call_cleanup(load(Path, "greedy", 3, Given, Defined), delete_directory_and_contents(Folder)).

% A process takes one submission, so the later tests use the first one's.
test(the_entry_is_found, Defined == true) :-
    hand_in(":- use_module(library(process)).
             move(mine, only, mine).
             greedy(State, Move, Value) :- move(State, Move, Next), leaf(Next, Value).
             estimate(heap(Count), you, Count).
             choose(heap(Count), take(Count)).
             choose(Lost, _) :- Lost == lost, helper.", Defined).

test(what_was_left_out, Remarks == ["library(process) was not loaded", "your own move/3 was left out, as the grader supplies it"]) :-
    remarks(Remarks).

test(a_search_reports_the_leaves_it_read, Answer == object([read-[l], move-"left", value-3.0])) :-
    search([["s", "max", 0, [[left, null, "l"], [right, null, "r"]]], ["l", "min", 3, []], ["r", "min", 5, []]],
           null, Answer).

test(what_was_supplied_is_not_the_students, Names == ["estimate", "greedy"]) :- defined(3, Names).
test(no_such_entry, Defined == false) :- enter_by("choose", 3, Defined).

test(a_choice, Answer == object([move-"take(2)"])) :- enter_by("choose", 2, true), choose(["position", "0-heap(2)"], Answer).
test(no_choice, Answer == object([error-"choose/2 failed"])) :- choose(["term", "other"], Answer).
test(a_missing_helper, Answer == object([error-"helper/0 is not defined"])) :- choose(["position", "0-lost"], Answer).

test(an_estimate, [ setup(asserta(games_contract:player(7, you), Clause)), cleanup(erase(Clause)),
                    Answer == object([value-2.0]) ]) :-
    enter_by("estimate", 3, true), estimate(["term", "heap(2)"], 7, Answer).

test(a_seed_repeats, First == Second) :- reseed(1, true), random(First), reseed(1, true), random(Second).

test(a_disjunction_is_supplied_and_screened, error(screened(exists_file/1))) :-
    guard_helpers(true), submission:or(fail, exists_file(none)).

test(a_ball_that_is_no_error, Text == "nothing caught 'Stop'") :- error_text('Stop', Text).

:- end_tests(submission).
