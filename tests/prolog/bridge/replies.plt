:- use_module('../../../prolog/bridge/game', [describe/4, load/3]).

% First is sure of 3 on the left, and of 1 on the right, where the second leaf can be pruned.
:- load("/game.pl", "
    move(s, left, l). move(s, right, r). move(l, x, 3). move(l, y, 5). move(r, x, 1). move(r, y, 5).
    chance(deal, heads, 1/4, l). chance(deal, tails, 3/4, r).
    move(broken, _, _).
    ending(N, payoffs([N, M])) :- integer(N), M is -N.
    estimate(s, second, 0.25).
    view(_, Player, seen(Player, _)).
    canonical(mirrored(State), State) :- !.
    canonical(State, State).
    parts(s, [l, r]).
    show(s) :- writeln(root).", _),
   describe(null, null, false, _).

:- begin_tests(replies).
:- use_module('../../../prolog/bridge/clairvoyance').
:- use_module('../../../prolog/bridge/nodes').
:- use_module('../../../prolog/bridge/solve').
:- use_module('../../../prolog/bridge/states').
:- use_module('../../../prolog/bridge/textbook').
:- use_module('../../../prolog/games/tables', [forget_tables/0]).

test(a_position_sent_before_is_a_number, Right == [turn, 1, [[move(x), position(at(0, 1, [x]))], [move(y), 1]]]) :-
    nodes(["1-l", "1-r"], [_, Right]).
test(a_fault_takes_its_nodes_place, End == [end, [3, -3], 0]) :-
    nodes(["0-broken", "0-3"], [[fault, object([kind-rule|_])], End]).

test(an_estimate, Number == 1r4) :- estimate_of("0-s", 1, Number).
test(a_view, View == "seen(second,_)") :- view_of("0-s", 1, View).
test(symmetric_positions, all(Text == ["0-s", "0-mirrored(s)"])) :-
    canonical_of("0-s", Key), member(Text, ["0-s", "0-mirrored(s)", "1-s", "0-l"]), canonical_of(Text, Key).
test(parts, Parts == [position(at(0, l, [])), position(at(0, r, []))]) :- parts_of("1-s", Parts).
test(a_seat_and_a_state, Reply == [1, [["a", "l"]]]) :- seat_and_state("1-l", Reply).
test(pictures, all(Picture == ["root", "l"])) :- member(Text, ["0-s", "1-l"]), shown(Text, Picture).

test(a_given_state, State == f(1)) :- given_state(["term", "f(1)"], State).
test(a_state, Tokens == [["a", "s"]]) :- state_of("0-s", Tokens).
test(about_chance, Odds == [1r4, 3r4]) :-
    about("0-deal", [null, null, Moves]), findall(Probability, member([_, Probability, _, _], Moves), Odds).
test(about_an_end, About == [null, [3, -3, ["l", 2], ["t", "payoffs", 1]], []]) :- about("0-3", About).

test(exact, all(Bounds-Line == [[[3, 3], [-3, -3]]-[move(left), move(x)], [[3, 3], [-3, -3]]-[move(left)]])) :-
    member(Length, [whole, first]), exact_answers(auto, ["0-s"], Length, [[Bounds, Line, _, auto]]).
test(retrograde_keeps_each_position_once, Entries == 6) :-
    forget_tables, exact_answers(retrograde, ["0-s"], first, _), table_size(Entries).

test(textbook, Values-Line-Nodes == [3, -3]-[move(left), move(x)]-6) :-
    textbook_answer(alphabeta, [], "0-s", [found, Values, Line, Nodes|_]).
test(textbook_stops, all(Answer == [[too_large], [too_deep, [move(left)]], [false_bounds, 5, [move(left), move(y)]]])) :-
    member(Setting, [[record, 2, 9], [record, 9, 0], [bounds, 0, 4]]), textbook_answer(alphabeta, [Setting], "0-s", Answer).

% First moves after the deal, and would take 5 either way.
test(face_up, Values-Averages-Best == [5, -5]-[[move(x), 3r2], [move(y), 5]]-move(y)) :-
    face_up("0-deal", [Values, [[0, _, Averages, Best]], _]).

:- end_tests(replies).
