:- module(games_lemmas,
          [ lemma/2,                    % +Key, :Goal
            settled/1,                  % :Goal
            proved_at/2,                % +Key, -Time
            without_cycles/1            % :Goal
          ]).
:- set_module(base(system)).
:- use_module(tables, [count_node/0, forget_table/1, table_named/2]).

/** <module> Lemmas: backward chaining that proves each claim once

```
?- [prolog/games/lemmas].
?- \+ settled(lemma(circular, lemma(circular, true))).
true.
```

A claim that is met again while it is still open fails there, as no proof
may rest on itself. That failure may be premature, so what failed in such
a pass is tried again, until a pass proves nothing new. The goals must not
negate one another. The result is then their least fixed point.
*/

:- meta_predicate lemma(+, 0), settled(0), without_cycles(0).

%!  lemma(+Key, :Goal) is semidet.
%
%   Goal holds. It is asked only if nothing is known about Key. This is
%   called from inside settled/1.

lemma(Key, Goal) :-
    table_named(lemmas, Lemmas),
    (   trie_lookup(Lemmas, Key, Known), \+ trie_lookup(Lemmas, doubted(Known), _)
    ->  ( Known == open -> met_cycle(Lemmas) ; true )
    ;   count_node,
        trie_update(Lemmas, Key, open),
        (   call(Goal)
        ->  next(Lemmas, proofs, Time), Known = Time
        ;   count(Lemmas, passes, Pass), Known is -Pass
        ),
        trie_update(Lemmas, Key, Known)
    ),
    % A proof has its time, from 1, and a failure the negative of its pass.
    integer(Known), Known > 0.

met_cycle(Lemmas) :-
    ( trie_lookup(Lemmas, no_cycles, _) -> throw(games_cycle) ; next(Lemmas, cycles, _) ).

%!  settled(:Goal) is semidet.
%
%   Goal, which calls lemma/2, holds in the least fixed point.

settled(Goal) :-
    table_named(lemmas, Lemmas),
    next(Lemmas, passes, Pass),
    count(Lemmas, proofs, Proofs),
    count(Lemmas, cycles, Cycles),
    catch(( call(Goal) -> Truth = true ; Truth = false ), Error, ( forget_table(lemmas), throw(Error) )),
    (   ( count(Lemmas, cycles, Cycles) ; count(Lemmas, proofs, Proofs) )
    ->  Truth == true
    ;   Failure is -Pass,
        trie_update(Lemmas, doubted(Failure), true),
        ( Truth == true -> true ; settled(Goal) )
    ).

%!  proved_at(+Key, -Time) is semidet.
%
%   Key was the Time-th lemma to be proved. It rests on earlier ones only.

proved_at(Key, Time) :-
    table_named(lemmas, Lemmas),
    trie_lookup(Lemmas, Key, Time),
    integer(Time), Time > 0.

%!  without_cycles(:Goal) is semidet.
%
%   Goal with lemmas of its own.
%
%   @throws games_cycle if an open claim is met again.

without_cycles(Goal) :-
    forget_table(lemmas),
    table_named(lemmas, Lemmas),
    trie_insert(Lemmas, no_cycles, true),
    call_cleanup(once(Goal), forget_table(lemmas)).

count(Lemmas, Name, Count) :-
    ( trie_lookup(Lemmas, Name, Found) -> Count = Found ; Count = 0 ).

next(Lemmas, Name, Count) :-
    count(Lemmas, Name, Before),
    Count is Before + 1,
    trie_update(Lemmas, Name, Count).
