:- use_module('../with_rules').

fixed:move(a, b).
fixed:players([ann, bob, cy]).
fixed:stuck(draws).
fixed:par_payoff(1/2).

:- begin_tests(session).
:- use_module('../../../prolog/games/contract').
:- use_module('../../../prolog/games/session').

test(defaults, Seats-Stuck-Par-Players == 2-loses-0-[0-first, 1-second]) :-
    playing("move(a, b).", a, _),
    seats(Seats), when_stuck(Stuck), par(Par), findall(Seat-Name, player(Seat, Name), Players).
test(with_endings_nobody_may_be_stuck, fail) :-
    playing("move(a, b). ending(b, draw).", a, _), when_stuck(_).
test(move_3_hides_move_2, all(Move-Next == [go-c])) :-
    playing("move(a, b). move(a, go, c).", a, _), by_rules(move(a, Move, Next)).
test(only_what_the_rules_have_is_defined, Names == [move, initial]) :-
    playing(grundy, [3], _), findall(Name, ( contract_predicate(Name/_), defined(Name) ), All), list_to_set(All, Names).
test(the_provider_has_its_module, all(Head =@= [user:initial(_)])) :-
    playing(grundy, [3], _), provider(initial, Head).
test(own_predicates, set(Indicator == [move/2, par_payoff/1, players/1, stuck/1])) :-
    own_predicate(fixed, Indicator).

test(a_named_player, Seat == 1) :- playing(grundy, [3], _), asked_for(second, Seat).
test(every_player, all(Player == [first, second])) :- playing(grundy, [3], _), asked_for(Player, _).
test(views_are_refused, error(not_applicable(hidden_information))) :- example(roads), question(dark, _).

% Kept rules stay for the life of a thread.
test(kept_rules_outlast_a_consult) :-
    thread_create(( keep_rules(fixed, fixed), example(grundy), question([3], _),
                    seats(3), when_stuck(draws), par(1r2) ), Thread),
    thread_join(Thread).

test(the_module_with_the_moves, all(Module-Source == [fixed-fixed])) :-
    member(Module, [fixed, plunit_session]), game_in(Module, Source).

:- end_tests(session).
