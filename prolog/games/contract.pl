:- module(games_contract,
          [ use_rules/1,                % +Modules
            game_in/2,                  % +Module, -Source
            contract_predicate/1,       % ?Name/Arity
            defined/1,                  % ?Name
            provider/2,                 % ?Name, -Head
            by_rules/1,                 % +Goal
            player/2,                   % ?Seat, ?Name
            seats/1,                    % -Count
            when_stuck/1,               % -Rule
            par/1,                      % -Payoff
            win_lose_draw/0,
            own_predicate/2,            % +Module, ?Name/Arity
            near_miss/2                 % +Name, +Wanted
          ]).
:- set_module(base(system)).
:- use_module(library(apply), [maplist/2]).
:- use_module(library(lists), [member/2, nth0/3]).
:- use_module(faults, [fault/1]).
:- use_module(numbers, [exact/2]).
:- autoload(library(occurs), [occurrences_of_var/3]).

/** <module> The rules contract: what a rules file defines

```
?- [prolog/games/contract, examples/grundy].
?- use_rules([user]), by_rules(initial(State)).
State = [7].
```

This is the only module that calls the user's predicates, and it fills
in what a file leaves out.
*/

%!  by_rules(+Goal) is nondet.
%
%   Call a predicate of the contract. Fails if the rules lack it.

%!  provider(?Name, -Head) is nondet.
%
%   Head, with its module, is the user's predicate for Name.

%!  player(?Seat, ?Name) is nondet.
%!  seats(-Count) is det.
%
%   The players are numbered from 0, in turn order.

%!  when_stuck(-Rule) is semidet.
%
%   A player with no move `loses`, `wins` or `draws`. Fails if having no
%   move is a fault.

%!  par(-Payoff) is det.
%
%   The payoff that counts as a draw.

%!  win_lose_draw is semidet.
%
%   The text of the rules shows that no ending is payoffs/1, so every
%   value lies between -1 and 1.

:- thread_local by_rules/1, provider/2, player/2, seats/1, when_stuck/1, par/1, win_lose_draw/0.

%!  contract_predicate(?Indicator) is nondet.

contract_predicate(Indicator) :-
    member(Indicator,
           [ move/3, move/2, initial/1, players/1, to_move/2, ending/2, stuck/1, chance/4,
             choice/3, joint/3, estimate/3, view/3, canonical/2, parts/2, show/1, par_payoff/1
           ]).

%!  defined(+Name) is semidet.
%
%   The rules define this predicate of the contract.

defined(Name) :-
    provider(Name, _),
    !.

%!  use_rules(+Modules) is det.
%
%   From now on each rule comes from the first of Modules that defines or
%   imports it. Nothing is inherited, as `user` may hold another game.
%
%   @error game_fault(Fault, Moves) if they cannot be a game.

use_rules([Module|Others]) :-
    forall(member(Fact, [by_rules(_), provider(_, _), player(_, _), seats(_), when_stuck(_), par(_), win_lose_draw]),
           retractall(Fact)),
    home(Module, Home),
    forall(contract_predicate(Indicator), connect(Indicator, [Home, Module|Others])),
    check_moves,
    check_endings(Home),
    read_players,
    read_stuck,
    read_par,
    (   may_give_payoffs
    ->  true
    ;   assertz(win_lose_draw)
    ).

%!  game_in(+Module, -Source) is semidet.
%
%   Module has a game of its own, with moves or endings from Source.
%   Merely to import the game that `user` imports is to ask about that one.

game_in(Module, Source) :-
    member(Head, [move(_, _, _), move(_, _), chance(_, _, _, _), choice(_, _, _), ending(_, _)]),
    supplies(Module, Head, Source),
    ( Module == user ; adds_rules(Module) ; \+ supplies(user, Head, Source) ),
    !.

adds_rules(Module) :-
    contract_predicate(Indicator),
    own_predicate(Module, Indicator).

% A rules file that is a module need not export its endings.
home(Module, Home) :-
    \+ adds_rules(Module),
    member(Head, [ending(_, _), initial(_), move(_, _, _), move(_, _), chance(_, _, _, _), choice(_, _, _)]),
    supplies(Module, Head, Home),
    module_property(Home, class(user)),
    !.
home(Module, Module).

connect(Name/Arity, Modules) :-
    functor(Head, Name, Arity),
    (   \+ defined(Name),
        member(Module, Modules),
        supplies(Module, Head, Source)
    ->  assertz(provider(Name, Source:Head)),
        as_rule(Head, Source:Head, Clause),
        assertz(Clause)
    ;   true
    ).

% Given no head, current_predicate/2 leaves out what is inherited. But a call links that in from `user`.
supplies(Module, Head, Source) :-
    functor(Head, Name, Arity),
    current_predicate(Module:Name/Arity),
    predicate_property(Module:Head, implementation_module(Source)),
    ( Source == Module -> true ; Source \== user, once(( current_predicate(Name, Module:Listed), Listed = Head )) ),
    Source \== games_positions,
    \+ module_property(Source, class(library)).

as_rule(move(State, Next), Goal, (by_rules(move(State, Move, Next)) :- Goal, named_by(Next, Move))) :- !.
as_rule(Head, Goal, (by_rules(Head) :- Goal)).

named_by(Next, Move) :-
    (   ground(Next)
    ->  Move = Next
    ;   copy_term(Next, Move),
        term_variables(Move, Cells),
        maplist(=('$VAR'('_')), Cells)
    ).

check_moves :-
    (   \+ defined(move), \+ defined(chance), \+ defined(choice)
    ->  fault(no_moves)
    ;   defined(choice), \+ defined(joint)
    ->  fault(no_joint)
    ;   true
    ).

% Ignoring a file's own way to end the game would prove a false theorem.
check_endings(Module) :-
    (   \+ defined(ending),
        \+ defined(stuck),
        own_predicate(Module, Name/Arity),
        (   memberchk(Name, [game_over, gameover, gameOver, terminal, winner, utility, staticval])
        ;   near_miss(Name, ending)
        ;   memberchk(Name, [end, ends, ended])
        )
    ->  fault(unread_endings(Module:Name/Arity))
    ;   true
    ).

%!  own_predicate(+Module, ?Indicator) is nondet.
%
%   Module itself defines this predicate.

own_predicate(Module, Name/Arity) :-
    current_predicate(Module:Name/Arity),
    functor(Head, Name, Arity),
    predicate_property(Module:Head, implementation_module(Module)).

%!  near_miss(+Name, +Wanted) is semidet.
%
%   Name is Wanted, give or take letter case and one slip of the keys.

near_miss(Name, Wanted) :-
    downcase_atom(Name, Lower),
    atom_chars(Lower, Typed),
    atom_chars(Wanted, Meant),
    once(one_slip(Typed, Meant)).

one_slip(Same, Same).
one_slip([_|Rest], Rest).
one_slip(Rest, [_|Rest]).
one_slip([_|Rest], [_|Rest]).
one_slip([A, B|Rest], [B, A|Rest]).
one_slip([Char|Typed], [Char|Meant]) :- one_slip(Typed, Meant).

read_players :-
    setting(players, [first, second], Names),
    (   is_list(Names), Names \== [], ground(Names),
        findall(Text, ( member(Name, Names), format(atom(Text), "~w", [Name]) ), Texts),
        sort(Texts, Distinct), length(Names, Count), length(Distinct, Count)
    ->  forall(nth0(Seat, Names, Name), assertz(player(Seat, Name))),
        assertz(seats(Count))
    ;   fault(bad_players(Names))
    ).

read_stuck :-
    (   defined(ending), \+ defined(stuck)
    ->  true
    ;   setting(stuck, loses, Rule),
        (   atom(Rule), memberchk(Rule, [loses, wins, draws])
        ->  assertz(when_stuck(Rule))
        ;   fault(bad_stuck(Rule))
        )
    ).

read_par :-
    setting(par_payoff, 0, Given),
    (   exact(Given, Par)
    ->  assertz(par(Par))
    ;   fault(not_a_number(par_payoff, Given))
    ).

setting(Name, Default, Value) :-
    Goal =.. [Name, Value],
    (   \+ defined(Name)
    ->  Value = Default
    ;   catch(by_rules(Goal), Error, fault(raised(Error)))
    ->  true
    ;   fault(no_answer(Name))
    ).

may_give_payoffs :-
    provider(ending, Module:ending(State, Ending)),
    clause(Module:ending(State, Ending), Body),
    \+ plain_ending(Ending),
    \+ ( var(Ending),
         plain_bindings(Body, Ending, Count),
         occurrences_of_var(Ending, State-Body, Count)
       ).

plain_ending(Ending) :-
    nonvar(Ending),
    Ending \= payoffs(_).

% Count the goals `Ending = draw` and the like.
plain_bindings(Body, Ending, Count) :-
    (   nonvar(Body),
        member(Body, [(A, B), (A ; B), (A -> B)])
    ->  plain_bindings(A, Ending, CountA),
        plain_bindings(B, Ending, CountB),
        Count is CountA + CountB
    ;   nonvar(Body), Body = (Left = Right), Left == Ending, plain_ending(Right)
    ->  Count = 1
    ;   Count = 0
    ).
