:- use_module('../../prolog/bridge/compiled').
:- use_module('../../prolog/compiled/retrograde').
:- use_module('../../prolog/compiled/search').
:- use_module('../../prolog/compiled/table').

% Take one chip or two; whoever cannot move loses. A state is 2 * Chips + Player.
take_one_or_two("
    top(1).
    canonical(State, State).
    hopeless(_, _) :- fail.
    expand(State, _, Settled, Moves) :-
        findall(0-Next, ( between(1, 2, N), Next is (State - 2 * N) xor 1, Next >= 0 ), Moves),
        ( Moves == [] -> Settled = -1 ; Settled = -3 ).
").

round_and_round("
    top(1).
    canonical(State, State).
    hopeless(_, _) :- fail.
    expand(State, _, -3, [0-Next]) :- Next is (State + 1) mod 6.
").

:- begin_tests(compiled).

test(multiples_of_three_are_lost, Lost == [3, 6, 9, 12]) :-
    take_one_or_two(Text),
    use_program(Text),
    findall(Chips, ( between(1, 12, Chips), State is 2 * Chips, state_value(State, -1) ), Lost),
    entries(Count),
    assertion(Count > 0).

test(the_winner_leaves_three, Value-Line == 1-[7]) :-
    take_one_or_two(Text),
    use_program(Text),
    state_value(8, Value),
    best_line(8, Value, first, Line).

test(a_cycle_is_thrown, throws(stopped(3, _))) :-
    round_and_round(Text),
    use_program(Text),
    state_value(0, _).

test(findings_for_python, Values-Line == [1, -1]-[7]) :-
    take_one_or_two(Text),
    load_form(Text, true),
    table_size(0),
    findings([8, 6], first, [[Won, Line, _], [Lost, _, _]]),
    Values = [Won, Lost].

test(findings_end_at_trouble, Code == 3) :-
    round_and_round(Text),
    load_form(Text, true),
    findings([0, 1], first, Findings),
    Findings = [[Code, _]].

% The first player may wait, or end the game with the second to move, who then gets End.
test(a_cycle_is_solved, [forall(member(End-Expected, [1-[0, 0, 0], -1-[0, 1, 1]])), Row == Expected]) :-
    format(string(Text), "top(1). canonical(S, S). ending(S, E) :- ( S >= 2 -> E = ~d ; E = none ).
                          expand(_, _, -3, [0-0, 0-3]).", [End]),
    use_program(Text),
    solved_positions([0], inf, [Row]),
    assertion(\+ solved_positions([0], 1, _)).

test(tabulating_ends_at_trouble, Reply == [1, [0, 3]]) :-
    load_form("top(1). canonical(S, S). ending(S, E) :- ( S >= 2 -> E = trouble(1) ; E = none ).
               expand(_, _, -3, [0-3]).", true),
    tabulated([0], inf, Reply).

% These keys agree in their low 54 bits, and are enough to make the table grow.
test(keys_are_never_confused, Count-Unknown == 3000-0) :-
    new_table(9, Table),
    forall(between(1, 3000, N), ( Key is N << 54 + 5, Entry is N mod 9, remember(Table, Key, Entry) )),
    forall(between(1, 3000, N), ( Key is N << 54 + 5, recalled(Table, Key, Entry), Entry =:= N mod 9 )),
    table_count(Table, Count),
    recalled(Table, 5, Unknown).

test(a_wide_key_is_updated_in_place, Entry-Count == 4-1) :-
    new_table(9, Table),
    Key is 1 << 200,
    forall(between(3, 4, Each), remember(Table, Key, Each)),
    recalled(Table, Key, Entry),
    table_count(Table, Count).

:- end_tests(compiled).
