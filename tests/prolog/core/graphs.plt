:- use_module('../with_rules').

:- begin_tests(graphs).
:- use_module('../../../prolog/games/markov_chains').
:- use_module('../../../prolog/games/attractor').
:- use_module('../../../prolog/games/graph').
:- use_module('../../../prolog/games/intervals').
:- use_module('../../../prolog/games/positions', [symmetric_key/2]).
:- use_module('../../../prolog/games/best_response').
:- use_module('../../../prolog/games/retrograde').
:- use_module('../../../prolog/games/valuation').

% Breadth first, a = 1, b = 2, won = 3 and lost = 4. From a, first may leave the loop to win, and from b to lose.
loop("to_move(_, first).
      move(a, b). move(a, won). move(b, a). move(b, lost).
      ending(won, win(first)). ending(lost, win(second)).").

% a = 1, won = 2 and lost = 3. The value v is 1/3 - 1/6 + v/2, which is 1/3.
toss("players([p]). chance(a, h, 1/3, won). chance(a, t, 1/6, lost). chance(a, again, 1/2, a). chance(a, edge, 0, up).
      ending(won, payoffs([1])). ending(lost, payoffs([-1])).").

graph(Game, Graph) :-
    call(Game, Rules), playing(Rules, a, Position), game_graph(Position, Graph).

with_ends_valued(Game, Team, Unit, Valuation) :-
    graph(Game, Graph),
    new_valuation(Graph, Team, Unit, Valuation),
    forall(vertex(Graph, Id, end(_)), ( backed_up(Valuation, Id, Worth), set_worth(Valuation, Id, Worth) )).

uncapped(_, Level, Level).

test(vertices, Count-Vertices == 4-[turn(0, [2, 3]), turn(0, [1, 4]), end([1, -1]), end([-1, 1])]) :-
    graph(loop, Graph), graph_size(Graph, Count), findall(Vertex, vertex(Graph, _, Vertex), Vertices).
test(what_cannot_happen_is_left_out, Vertex-Results == chance(6, [2-2, 1-3, 3-1])-[2, 3, 1]) :-
    graph(toss, Graph), vertex(Graph, 1, Vertex), successors(Vertex, Results).
test(edges_run_backwards_too, Earlier == [2]) :-
    graph(loop, Graph), predecessors(Graph, 1, Earlier).
test(a_vertex_has_its_positions_key, Key == Expected) :-
    graph(loop, Graph), vertex_key(Graph, 3, Key), symmetric_key(at(ruled, won, []), Expected).
test(a_component_follows_its_exits, Members == [1, 2]) :-
    graph(loop, Graph), findall(Ids, component(Graph, Ids), [_, _, Last]), msort(Last, Members).
test(the_loop_is_one_component, all(Id == [1, 2])) :-
    graph(loop, Graph), between(1, 4, Id), same_component(Graph, 1, Id).

test(owners, Owners == [ours, theirs, theirs, chance]) :-
    findall(Owner,
            ( member(Game-Team, [loop-for(0), loop-for(1), loop-against(0), toss-for(0)]),
              with_ends_valued(Game, Team, 1, Valuation), owner(Valuation, 1, Owner) ),
            Owners).
test(the_others_gain_what_a_player_loses, Value == -100) :-
    with_ends_valued(loop, against(0), 100, Valuation), value_of(Valuation, 3, Value).
test(the_quicker_of_two_wins, Worth == worth(1, 1, 3)) :-
    with_ends_valued(loop, for(0), 1, Valuation), set_worth(Valuation, 2, worth(1, 5, 1)), backed_up(Valuation, 1, Worth).
test(the_slower_of_two_losses, Worth == worth(-1, 6, 1)) :-
    with_ends_valued(loop, for(0), 1, Valuation), set_worth(Valuation, 1, worth(-1, 5, 2)), backed_up(Valuation, 2, Worth).
test(results, all(Next == [1, 4])) :-
    with_ends_valued(loop, for(0), 1, Valuation), result(Valuation, 2, Next).
test(exits, all(Id-Exit == [1-3, 2-4])) :-
    with_ends_valued(loop, for(0), 1, Valuation), exit(Valuation, [1, 2], Id, Exit).
test(a_valuation_keeps_its_graph, Same == Graph) :-
    graph(loop, Graph), new_valuation(Graph, for(0), 1, Valuation), graph_of(Valuation, Same).

test(a_gain_is_forced_from_the_whole_loop, Found == [1-worth(1, 1, 3), 2-worth(1, 2, 1)]) :-
    with_ends_valued(loop, for(0), 1, Valuation), attractor(Valuation, [2, 1], gain, uncapped, Found).
test(nobody_must_take_a_losing_exit, Found == []) :-
    with_ends_valued(loop, for(0), 1, Valuation), attractor(Valuation, [2, 1], loss, uncapped, Found).

% A fair gambler with 1 or 2 coins reaches 3 before 0 with probability 1/3 or 2/3.
test(gamblers_ruin, One-Two == 1r3-2r3) :-
    chain_values([1-[2-1r2], 2-[1-1r2, one-1r2]], Values), get_assoc(1, Values, One), get_assoc(2, Values, Two).
test(an_endless_chain_pays_nothing, Value == 0) :-
    chain_values([a-[b-1], b-[a-1]], Values), get_assoc(a, Values, Value).

test(the_limit_of_a_loop_is_found_exactly, Worths == [1-worth(1r3, 0, none)]) :-
    with_ends_valued(toss, for(0), 1, Valuation), set_worth(Valuation, 1, worth(-1, 0, none)), against_best_response(Valuation, [1], Worths).
test(a_lower_bound_is_rounded_down, true(memberchk(Value, [332, 333]))) :-
    with_ends_valued(toss, for(0), 1000, Valuation), raise_lower_bounds(Valuation, [1]), worth(Valuation, 1, worth(Value, _, _)).

test(every_position_gets_bounds_and_a_move, Bounds-Choice == [1-1, -1 - -1]-Back) :-
    loop(Rules), playing(Rules, a, Start), trie_new(Table), analyse(Start, Table),
    symmetric_key(at(ruled, b, []), Key), trie_lookup(Table, Key, analysed(Bounds, Choice)),
    symmetric_key(Start, Back).

:- end_tests(graphs).
