:- module(games_sums,
          [ impartial/0,
            position_nim/2,             % +Position, -Nim
            declared_parts/2,           % +State, -Parts
            bound_move/3,               % +State, -Move, -Next
            nim_sum/4                   % :Split, +Parts, -Nim, -Peak
          ]).
:- set_module(base(system)).
:- set_prolog_flag(optimise, true).
:- use_module(library(lists), [member/2]).
:- use_module(contract, [by_rules/1, defined/1, seats/1, when_stuck/1]).
:- use_module(faults, [fault/1, refuse/1]).
:- use_module(positions, [ask_rules/2]).
:- use_module(tables, [table_named/2, forget_table/1, count_nodes/1]).

/** <module> Sums of impartial games, by the Sprague-Grundy theorem

```
?- [prolog/games/session, prolog/games/sums, examples/kayles].
?- question([4, 5], Position), position_nim(Position, Nim).
Nim = 5.
```

A part's nim-value is the least number that is not the nim-value of one
of its results. A position's is the exclusive or of its parts', and the
player to move loses exactly when that is 0.
*/

:- meta_predicate nim_sum(2, +, -, -).

%!  impartial is semidet.
%
%   Two players alternate with the same moves, and whoever cannot move
%   loses.

impartial :-
    seats(2),
    when_stuck(loses),
    \+ ( member(Name, [to_move, ending, chance, choice, view, par_payoff]), defined(Name) ).

%!  position_nim(+Position, -Nim) is det.
%
%   @error not_applicable(Reason) unless the game is impartial and has
%   no cycle.

position_nim(Position, Nim) :-
    (   impartial
    ->  Position = at(_, State, _),
        ask_rules(Position, declared_parts(State, Parts)),
        nim_sum(declared_parts, Parts, Nim, _)
    ;   refuse(not_impartial)
    ).

%!  declared_parts(+State, -Parts) is det.
%
%   What parts/2 gives. Without it, a state is its own only part.

declared_parts(State, Parts) :-
    (   by_rules(parts(State, Answer))
    ->  ( is_list(Answer), \+ ( member(Part, Answer), var(Part) ) -> Parts = Answer ; fault(bad_parts(Answer)) )
    ;   defined(parts)
    ->  fault(no_answer(parts, State))
    ;   Parts = [State]
    ).

%!  nim_sum(:Split, +Parts, -Nim, -Peak) is det.
%
%   Nim is the nim-value of Parts together, and Peak is the most parts
%   that play from them can make. call(Split, State, Parts) takes a
%   state apart.

nim_sum(Split, Parts, Nim, Peak) :-
    table_named(nim_values, Table),
    catch(sum(Parts, Split, Table, 0, Nim, 0, Peak), Error, ( forget_table(nim_values), throw(Error) )).

sum([], _, _, Nim, Nim, Peak, Peak).
sum([Part|Parts], Split, Table, Nim0, Nim, Peak0, Peak) :-
    part_value(Part, Split, Table, OwnNim, OwnPeak),
    Nim1 is Nim0 xor OwnNim,
    Peak1 is Peak0 + OwnPeak,
    sum(Parts, Split, Table, Nim1, Nim, Peak1, Peak).

% Meeting a part that is still open means a cycle.
part_value(Part, _, Table, Nim, Peak) :-
    trie_lookup(Table, Part, Known),
    !,
    ( Known = Nim-Peak -> true ; refuse(cycle_of_parts) ).
part_value(Part, Split, Table, Nim, Peak) :-
    trie_insert(Table, Part, open),
    ask_rules(at(0, Part, []), findall(Result, result(Split, Table, Part, Result), Results)),
    length(Results, Count),
    count_nodes(Count),
    % Smallest first, or a heap of n chips would keep n lists of results on the stack.
    sort(Results, Distinct),
    reached(Distinct, Split, Table, Nims, 1, Peak),
    sort(Nims, Ascending),
    least_missing(Ascending, 0, Nim),
    trie_update(Table, Part, Nim-Peak).

% Most results consist of parts that are solved, and Nim-Peak is cheaper to collect than those.
result(Split, Table, Part, Result) :-
    bound_move(Part, _, Next),
    call(Split, Next, Parts),
    ( solved(Parts, Table, 0, 0, Value) -> Result = Value ; Result = unsolved(Parts) ).

solved([], _, Nim, Peak, Nim-Peak).
solved([Part|Parts], Table, Nim0, Peak0, Value) :-
    trie_lookup(Table, Part, OwnNim-OwnPeak),
    Nim is Nim0 xor OwnNim,
    Peak is Peak0 + OwnPeak,
    solved(Parts, Table, Nim, Peak, Value).

%!  bound_move(+State, -Move, -Next) is nondet.
%
%   The answers of move/3, one at a time. An unbound one is a fault.

bound_move(State, Move, Next) :-
    by_rules(move(State, Move, Next)),
    ( ground(Move), nonvar(Next) -> true ; fault(unbound(move, Move-Next)) ).

reached([], _, _, [], Peak, Peak).
reached([Result|Results], Split, Table, [Nim|Nims], Peak0, Peak) :-
    ( Result = unsolved(Parts) -> sum(Parts, Split, Table, 0, Nim, 0, Size) ; Result = Nim-Size ),
    Peak1 is max(Peak0, Size),
    reached(Results, Split, Table, Nims, Peak1, Peak).

least_missing([Least|Rest], Least, Missing) :- !, Next is Least + 1, least_missing(Rest, Next, Missing).
least_missing(_, Missing, Missing).

games_faults:words(not_impartial, none,
                   "a nim-value needs two players who alternate and lose when stuck", [],
                   "the rules must have no to_move/2, ending/2, chance/4, choice/3 or view/3").
games_faults:words(cycle_of_parts, none, "a part can lead back to itself, so it has no nim-value", [],
                   "win/1, lose/1 and draw/1 solve games with cycles").
