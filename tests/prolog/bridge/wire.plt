:- op(700, xfx, user:takes).

:- begin_tests(wire).
:- use_module('../../../prolog/bridge/terms').
:- use_module('../../../prolog/bridge/wire').

json(Reply, Text) :- with_output_to(string(Text), ( current_output(Out), write_json(Out, Reply) )).

test(json, Text == "{\"a\":[1,true,null,\"word\",[]],\"b\":\"f(x)\"}") :-
    json(object([a-[1, true, null, word, []], b-move(f(x))]), Text).
test(exact_numbers_are_hexadecimal, Text == "[{\"/\":[\"-1\",\"1f\"]},{\"/\":[\"1000000000000000\",\"1\"]}]") :-
    Large is 2 ** 60, json([-1r31, Large], Text).
test(a_reply_is_one_line, Text == "\"\\u0022\\u005c\\u000a\"") :- json("\"\\\n", Text).
test(no_other_term_is_a_reply, error(type_error(reply, f(x)))) :- json(f(x), _).

test(moves, Texts == ["takes(a,b)", "mod(7,2)", "1-2", "'Big move'", "(a,b)"]) :-
    findall(Text, ( member(Move, [a takes b, 7 mod 2, 1-2, 'Big move', (a, b)]), move_text(Move, Text) ), Texts).

test(a_position_survives_as_text, Back =@= at(1, State, [])) :-
    State = s(Cell, Cell, _, "text", 'an atom', '$VAR'(1), -(1), -1, 1r3, [], '[]', a takes b),
    position_text(at(1, State, [earlier]), Text), text_position(Text, Back).

test(tokens_are_postfix, Tokens == [1, ["s", "b"], ["l", 2], ["a", "a"], ["v", 0], ["v", 0], ["t", "f", 4]]) :-
    term_tokens(f([1, "b"], a, X, X), Tokens).
test(and_read_back, Term =@= f(g(1), X, X, [])) :-
    tokens_term([["m", "g(1)"], ["v", 0], ["v", 0], ["l", 0], ["t", "f", 4]], Term).
test(a_cyclic_term, error(not_applicable(cannot_return(_)))) :- Term = f(Term), term_tokens(Term, _).

:- end_tests(wire).
