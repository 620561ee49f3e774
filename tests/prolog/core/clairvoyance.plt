:- use_module(library(plunit)).
:- use_module('../../../prolog/games').
:- use_module('../with_rules').

:- begin_tests(clairvoyance).

test(takes_the_road_that_only_pays_face_up, all(Answer == [road_b-2])) :-
    example(roads),
    clairvoyant(dark, Move, Value),
    Answer = Move-Value.

test(answers_for_each_view_and_weighs_the_deals, all(Answer == [bet-2r3, pass-0])) :-
    rules("players([me]).
           chance(start, Card, P, held(Card)) :- member(Card-P, [3-1/4, 1-1/2, 0-1/4]).
           move(held(Card), bet, done(Gain)) :- Gain is Card - 1.
           move(held(_), pass, done(0)).
           ending(done(Gain), payoffs([Gain])).
           view(State, me, View) :- ( State == held(0) -> View = blank ; View = card )."),
    clairvoyant(start, Move, Value),
    Answer = Move-Value.

test(refuses_an_endless_deal, throws(error(not_applicable(endless_deal), _))) :-
    rules("chance(start, again, 1/2, start). chance(start, stop, 1/2, over). ending(over, draw)."),
    clairvoyant(start, _, _).

:- end_tests(clairvoyance).
