:- module(games_markov_chains,
          [ chain_values/2              % +Equations, -Values
          ]).
:- set_module(base(system)).
:- use_module(library(apply), [foldl/4, maplist/3]).
:- use_module(library(assoc), [get_assoc/3, list_to_assoc/2, put_assoc/4]).
:- use_module(library(lists), [append/3, selectchk/3, sum_list/2]).
:- use_module(library(pairs), [group_pairs_by_key/2]).

/** <module> Exact expected payoffs in a Markov chain

```
?- [prolog/games/markov_chains].
?- chain_values([a-[a-1r2, one-1r6]], Values), get_assoc(a, Values, Value).    % a = a/2 + 1/6
Value = 1r3.
```
*/

%!  chain_values(+Equations, -Values) is det.
%
%   An equation is Unknown-Terms, and a term is Unknown-Coefficient, or
%   one-Constant. Values is an assoc. Unknowns that only ever lead to
%   one another are endless play, and get 0.

chain_values([], Values) :-
    list_to_assoc([one-1], Values).
chain_values([Unknown-Terms0|Equations0], Values) :-
    isolated(Unknown, Terms0, Terms),
    maplist(substituted(Unknown, Terms), Equations0, Equations),
    chain_values(Equations, Known),
    foldl(add_term(Known), Terms, 0, Value),
    put_assoc(Unknown, Known, Value, Values).

isolated(Unknown, Terms0, Terms) :-
    collected(Terms0, Terms1),
    (   \+ memberchk(Unknown-_, Terms1)
    ->  Terms = Terms1
    ;   selectchk(Unknown-Stay, Terms1, Others), Stay < 1
    ->  Factor is 1 rdiv (1 - Stay),
        maplist(scaled(Factor), Others, Terms)
    ;   Terms = []
    ).

substituted(Unknown, Replacement, Other-Terms0, Other-Terms) :-
    (   memberchk(Unknown-_, Terms0)
    ->  collected(Terms0, Terms1),
        selectchk(Unknown-Factor, Terms1, Rest),
        maplist(scaled(Factor), Replacement, Added),
        append(Added, Rest, Terms)
    ;   Terms = Terms0
    ).

collected(Terms0, Terms) :-
    keysort(Terms0, Sorted),
    group_pairs_by_key(Sorted, Groups),
    maplist(summed, Groups, Terms).

summed(Unknown-Coefficients, Unknown-Sum) :- sum_list(Coefficients, Sum).
scaled(Factor, Unknown-Old, Unknown-New) :- New is Factor * Old.
add_term(Known, Unknown-Factor, Sum0, Sum) :- get_assoc(Unknown, Known, Value), Sum is Sum0 + Factor * Value.
