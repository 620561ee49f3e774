:- module(games_answers,
          [ ending_in/2,                % +State, -Payoffs
            outcomes_in/2,              % +State, -Outcomes
            choices_in/3,               % +State, -Choices, -Results
            moves_in/2,                 % +State, -Moves
            stuck_payoffs/3,            % +State, :Mover, -Payoffs
            merged/2,                   % +Pairs, -Groups
            seat_of/3                   % +Predicate, +Player, -Seat
          ]).
:- set_module(base(system)).
:- set_prolog_flag(optimise, true).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [list_to_set/2, member/2, sum_list/2]).
:- use_module(library(pairs), [group_pairs_by_key/2, pairs_keys/2, pairs_keys_values/3, pairs_values/2]).
:- use_module(contract, [by_rules/1, defined/1, player/2, seats/1, when_stuck/1]).
:- use_module(faults, [fault/1]).
:- use_module(numbers, [exact/2]).

/** <module> The rules' answers for one state, checked and tidied

```
?- [prolog/games/session, prolog/games/answers, examples/grundy].
?- question([3, 3], _), moves_in([3, 3], Moves).        % the rules give this move twice
Moves = [split(3, 1)-[1, 2, 3]].
```
*/

:- meta_predicate stuck_payoffs(+, 1, -).

%!  ending_in(+State, -Payoffs) is semidet.
%
%   The first ending of State, as one number for each seat.

ending_in(State, Payoffs) :-
    \+ \+ by_rules(ending(State, _)),
    findall(Ending, once(by_rules(ending(State, Ending))), [First]),
    (   nonvar(First), payoffs(First, Found)
    ->  Payoffs = Found
    ;   fault(bad_ending(First))
    ).

payoffs(win(Player), Payoffs)  :- seat_of(ending, Player, Seat), stakes(Seat, 1, Payoffs).
payoffs(lose(Player), Payoffs) :- seat_of(ending, Player, Seat), stakes(Seat, -1, Payoffs).
payoffs(draw, Payoffs)         :- stakes(0, 0, Payoffs).
payoffs(payoffs(List), Payoffs) :-
    seats(Count),
    (   is_list(List), length(List, Count), maplist(exact, List, Payoffs)
    ->  true
    ;   fault(bad_payoffs(List, Count))
    ).

% Seat gets Payoff, and every other seat the opposite.
stakes(Seat, Payoff, Payoffs) :-
    seats(Count),
    stakes(0, Count, Seat, Payoff, Payoffs).

stakes(Count, Count, _, _, Payoffs) :- !, Payoffs = [].
stakes(This, Count, Seat, Payoff, [Share|Shares]) :-
    (   This =:= Seat
    ->  Share = Payoff
    ;   Share is -Payoff
    ),
    Next is This + 1,
    stakes(Next, Count, Seat, Payoff, Shares).

%!  stuck_payoffs(+State, :Mover, -Payoffs) is det.
%
%   The payoffs when the seat given by call(Mover, Seat) has no move.

stuck_payoffs(State, Mover, Payoffs) :-
    (   when_stuck(draws)
    ->  stakes(0, 0, Payoffs)
    ;   when_stuck(Rule)
    ->  call(Mover, Seat),
        memberchk(Rule-Payoff, [wins-1, loses-(-1)]),
        stakes(Seat, Payoff, Payoffs)
    ;   fault(dead_end(State))
    ).

%!  seat_of(+Predicate, +Player, -Seat) is det.
%
%   Seat is the number of the player that the user's Predicate named.

seat_of(Predicate, Player, Seat) :-
    (   ground(Player), player(Found, Player)
    ->  Seat = Found
    ;   findall(Name, player(_, Name), Names),
        fault(unknown_player(Predicate, Player, Names))
    ).

%!  moves_in(+State, -Moves) is semidet.
%
%   Moves lists Move-Next in the rules' order. Repeated answers merge,
%   and one name with a second result is written nth(2, Move).

moves_in(State, Moves) :-
    findall(Move-Next, by_rules(move(State, Move, Next)), Answers),
    Answers \== [],
    all_known(Answers, move),
    (   names_differ(Answers)
    ->  Moves = Answers
    ;   pairs_keys_values(Tagged, Answers, _),
        merged(Tagged, Groups),
        pairs_keys(Groups, Distinct),
        named_apart(Distinct, Moves)
    ).

all_known([], _).
all_known([Move-Next|Answers], Predicate) :-
    (   ground(Move), nonvar(Next)
    ->  all_known(Answers, Predicate)
    ;   fault(unbound(Predicate, Move-Next))
    ).

names_differ(Answers) :-
    sort(1, @<, Answers, Sorted),
    length(Answers, Count),
    length(Sorted, Count).

%!  merged(+Pairs, -Groups) is det.
%
%   Group pairs whose keys are variants, each group where it first came.

merged(Pairs, Groups) :-
    numbered(Pairs, 1, Numbered),
    keysort(Numbered, Sorted),
    group_pairs_by_key(Sorted, ByAnswer),
    maplist(first_place, ByAnswer, Placed),
    keysort(Placed, InOrder),
    pairs_values(InOrder, Groups).

numbered([], _, []).
numbered([Answer-Extra|Pairs], Place, [Key-(seen(Place, Answer)-Extra)|Numbered]) :-
    variant_sha1(Answer, Key),
    Next is Place + 1,
    numbered(Pairs, Next, Numbered).

first_place(_-Copies, Place-(Answer-Extras)) :-
    pairs_keys_values(Copies, [seen(Place, Answer)|_], Extras).

named_apart(Answers, Moves) :-
    (   names_differ(Answers)
    ->  Moves = Answers
    ;   setup_call_cleanup(trie_new(Uses), maplist(fresh_name(Uses), Answers, Moves), trie_destroy(Uses))
    ).

fresh_name(Uses, Move-Next, Name-Next) :-
    (   trie_lookup(Uses, Move, Before)
    ->  Count is Before + 1,
        trie_update(Uses, Move, Count),
        (   trie_lookup(Uses, nth(Count, Move), _)
        ->  fresh_name(Uses, Move-Next, Name-_)
        ;   Name = nth(Count, Move),
            trie_insert(Uses, Name, 1)
        )
    ;   Name = Move,
        trie_insert(Uses, Name, 1)
    ).

%!  outcomes_in(+State, -Outcomes) is semidet.
%
%   Outcomes lists Probability-(Move-Next). Repeated answers add up.

outcomes_in(State, Outcomes) :-
    \+ \+ by_rules(chance(State, _, _, _)),
    findall((Move-Next)-Given, by_rules(chance(State, Move, Given, Next)), Answers),
    maplist(with_probability, Answers, Weighed),
    merged(Weighed, Groups),
    pairs_keys_values(Groups, Distinct, Shares),
    all_known(Distinct, chance),
    named_apart(Distinct, Moves),
    maplist(sum_list, Shares, Probabilities),
    sum_list(Probabilities, Total),
    (   Total =:= 1
    ->  pairs_keys_values(Outcomes, Probabilities, Moves)
    ;   fault(bad_total(State, Total))
    ).

with_probability((Move-Next)-Given, (Move-Next)-Probability) :-
    (   \+ exact(Given, _)
    ->  fault(not_a_number(chance, Given))
    ;   exact(Given, Probability), Probability >= 0, Probability =< 1
    ->  true
    ;   exact(Given, Wrong),
        fault(bad_probability(Move, Wrong))
    ).

%!  choices_in(+State, -Choices, -Results) is semidet.
%
%   Choices has a list of moves for each seat, and Results pairs every
%   combination of them with its state. The last seat varies fastest.

choices_in(State, Choices, Results) :-
    defined(choice),
    \+ \+ ( player(_, Player), by_rules(choice(State, Player, _)) ),
    findall(Name, player(_, Name), Players),
    maplist(choices_of(State), Players, Choices),
    findall(Moves, maplist(member, Moves, Choices), Combinations),
    maplist(joint_result(State), Combinations, Results).

choices_of(State, Player, Moves) :-
    findall(Move, by_rules(choice(State, Player, Move)), Answers),
    (   Answers == []
    ->  fault(no_choice(State, Player))
    ;   ground(Answers)
    ->  list_to_set(Answers, Moves)
    ;   fault(unbound(choice, Answers))
    ).

joint_result(State, Moves, Moves-Next) :-
    findall(Result-_, by_rules(joint(State, Moves, Result)), Answers),
    (   ( Answers = [Next-_] ; merged(Answers, [Next-_]) )
    ->  all_known([Moves-Next], joint)
    ;   merged(Answers, Distinct),
        length(Distinct, Count),
        fault(bad_joint(Moves, Count))
    ).
