:- use_module('../../../prolog/loading/loader', [load_program/4]).

:- load_program("/game.pl", "
    :- dynamic edge/2.
    legal(a, Cell) :- \\+ taken(Cell), cell(Cell).
    taken(1).
    cell(1). cell(2).
    goal(a, Node) :- path(1, Node).
    path(From, To) :- path(From, Via), edge(Via, To).
    path(From, To) :- edge(From, To).", _, _).

:- begin_tests(gdl_order).
:- use_module('../../../prolog/loading/gdl_order').

with_edges(Edges) :-
    retractall(rules:edge(_, _)), forall(member(From-To, Edges), assertz(rules:edge(From, To))), forget_answers(rules).

test(a_negation_waits_for_its_variables, all(Cell == [2])) :- follow_gdl(rules), rules:legal(a, Cell).
test(a_left_recursion_ends, set(Node == [1, 2])) :- follow_gdl(rules), with_edges([1-2, 2-1]), rules:goal(a, Node).
test(old_answers_are_forgotten, set(Node == [3])) :-
    follow_gdl(rules), with_edges([1-2]), once(rules:goal(a, 2)), with_edges([1-3]), rules:goal(a, Node).

:- end_tests(gdl_order).
