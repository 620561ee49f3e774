:- use_module('../../../prolog/bridge/game').
:- use_module('../../../prolog/bridge/why').

:- Text = "initial([2]).\nmove([N], down, [M]) :-\n    N > 0, M is N - 1.\n",
   load("/rules/down.pl", Text, _),
   describe(null, null, false, _),
   know_text("/rules/down.pl", Text, _).

:- begin_tests(why).

test(a_goal, Bindings == [["N", "2"], ["M", "1"]]) :-
    why_goal("move([2], _, _)", 20, ["move([2],down,[1])", true, rule, _, 2, Bindings|_]).

test(an_sld_tree) :-
    sld_of("move([0], M, _)", 20, [_, false, goals, _, _, _, _, [[_, false, failure, _, 2|_]]]).

test(an_illegal_move, Kind == no_match) :-
    why_move("0-[2]", "up", null, 20, [[_, false, Kind|_]]).

test(no_move_is_left, Stopped == "0>0") :-
    why_over("0-[0]", 20, [[_, false, _, _, _, _, _, [[Stopped|_]]]]).

test(states, Text-Facts == "[1+2]"-["+(1,2)"]) :-
    state_text("0-[1+2]", Text),
    state_facts("0-[1+2]", Facts).

:- end_tests(why).
