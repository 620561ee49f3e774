:- use_module('../with_rules').

:- begin_tests(ordering).
:- use_module('../../../prolog/games/ordering').
:- use_module('../../../prolog/games/positions', [node/2, symmetric_key/2]).
:- use_module('../../../prolog/games/search').

test(moves_that_win_in_random_play_come_first, Names == [good, new, bad]) :-
    playing("players([a, b]). move(s, bad, l). move(s, good, w). move(s, broken, x).
             ending(l, win(b)). ending(w, win(a)). ending(x, nonsense).", s, Position),
    trie_new(Merits),
    learn_order(Position, 200, Merits),
    by_merit(Merits, [bad-1, new-2, good-3], Moves),
    pairs_keys(Moves, Names).
test(a_block_comes_first, Found == [[c-3, a-1, b-2], [a-1]]) :-
    block_first(c, [a-1, b-2, c-3], One), block_first(c, [a-1], Other), Found = [One, Other].

% Moves lead to higher numbers, and the highest are ends.
random_rules(Seed, Text) :-
    set_random(seed(Seed)),
    nth0_of(Seed, [[a, b], [a, b], [a, b], [a, b, c], [a]], Players),
    with_output_to(string(Text),
                   ( portray_clause(players(Players)),
                     forall(( between(0, 23, From), member(Name, [p, q, r]), random_between(1, 6, Step) ),
                            ( To is From + Step, portray_clause(move(From, Name, To)) )),
                     forall(( between(1, 29, End), ( End > 23 -> true ; maybe(0.15) ) ),
                            ( random_ending(Seed, Players, Ending), portray_clause(ending(End, Ending)) )) )).

nth0_of(Seed, List, Item) :- length(List, Count), Index is Seed mod Count, nth0(Index, List, Item).

random_ending(Seed, Players, payoffs(Payoffs)) :-
    Seed mod 4 =:= 0, !,
    same_length(Players, Payoffs), maplist(random_between(-3, 3), Payoffs).
random_ending(_, Players, Ending) :-
    random_member(Player, Players), random_member(Ending, [win(Player), lose(Player), draw]).

:- table plain/4.
plain(Seed, Turn-State, Seat, Value) :-
    node(at(Turn, State, []), Node),
    (   Node = end(Payoffs, _)
    ->  nth0(Seat, Payoffs, Value)
    ;   Node = turn(Mover, Moves),
        findall(Each, ( member(_-at(T, S, _), Moves), plain(Seed, T-S, Seat, Each) ), Values),
        ( Mover == Seat -> max_list(Values, Value) ; min_list(Values, Value) )
    ).

set_lesson(Size, Effort) :-
    retractall(games_search:lesson(_, _)), assertz(games_search:lesson(Size, Effort)).

test(a_learned_order_keeps_values_and_best_moves,
     [ forall(between(1, 100, Seed)), setup(games_search:lesson(Size, Effort)), cleanup(set_lesson(Size, Effort)) ]) :-
    random_rules(Seed, Text),
    Soon is Seed mod 7,
    set_lesson(Soon, 40),
    playing(Text, 0, _),
    forall(( member(State, [0, 3, 8]), member(Seat, [0, 1]), games_contract:player(Seat, _) ),
           ( Position = at(Seat, State, []),
             plain(Seed, Seat-State, Seat, Value),
             searched_value(Position, Seat, Found),
             Found == Value,
             searched_choice(Position, Seat, Key),
             forall(( node(Position, turn(_, Moves)), member(_-Next, Moves), symmetric_key(Next, Key) ),
                    ( Next = at(Turn, After, _), plain(Seed, Turn-After, Seat, Kept), Kept == Value )) )).

:- end_tests(ordering).
