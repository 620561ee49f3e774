:- module(games_tables,
          [ table_named/2,              % +Name, -Trie
            forget_table/1,             % +Name
            forget_tables/0,
            with_own_tables/1,          % :Goal
            table_entries/1,            % -Count
            count_node/0,
            count_nodes/1,              % +Count
            nodes_entered/1,            % -Count
            note_bounds/4,              % +Position, +Seat, +Low, +High
            taken_bounds/1              % -Bounds
          ]).
:- set_module(base(system)).
:- set_prolog_flag(optimise, true).
:- use_module(library(lists), [member/2, sum_list/2]).

/** <module> Transposition tables, and how much work the searches do

```
?- [prolog/games/tables], table_named(demo, Trie), trie_insert(Trie, key, 1), table_entries(Count).
Count = 1.
```

A host program hears of progress by adding a clause to on_progress/1.
*/

:- thread_local named/2.
:- multifile on_progress/1.
:- meta_predicate with_own_tables(0).

%!  table_named(+Name, -Trie) is det.
%
%   The table of this name, made on first use.

table_named(Name, Trie) :-
    (   named(Name, Found)
    ->  true
    ;   trie_new(Found),
        assertz(named(Name, Found))
    ),
    Trie = Found.

%!  forget_table(+Name) is det.
%!  forget_tables is det.

forget_table(Name) :-
    forall(retract(named(Name, Trie)), trie_destroy(Trie)).

forget_tables :-
    forget_table(_).

%!  with_own_tables(:Goal) is semidet.
%
%   Goal neither sees nor changes the present tables.

with_own_tables(Goal) :-
    setup_call_cleanup(findall(named(Name, Trie), retract(named(Name, Trie)), Outer),
                       once(Goal),
                       ( forget_tables, forall(member(Table, Outer), assertz(Table)) )).

%!  table_entries(-Count) is det.
%
%   How many entries all the tables hold.

table_entries(Count) :-
    findall(Size, ( named(_, Trie), trie_property(Trie, value_count(Size)) ), Sizes),
    sum_list(Sizes, Count).

%!  count_node is det.
%!  count_nodes(+Count) is det.
%
%   A search has entered one more position, or Count more.

count_node :-
    count_nodes(1).

count_nodes(Count) :-
    nodes_entered(Before),
    After is Before + Count,
    nb_setval(games_nodes, After),
    (   Before >> 4 =:= After >> 4,
        After > 16
    ->  true
    ;   forall(on_progress(After), true)
    ).

%!  note_bounds(+Position, +Seat, +Low, +High) is det.
%!  taken_bounds(-Bounds) is det.
%
%   A search has proved that Seat can guarantee from Low to High at its
%   root. Bounds is the latest [Position, Seat, Low, High] that has not
%   been taken, or [].

note_bounds(Position, Seat, Low, High) :-
    nb_setval(games_bounds, [Position, Seat, Low, High]).

taken_bounds(Bounds) :-
    (   nb_current(games_bounds, Noted)
    ->  nb_setval(games_bounds, []),
        Bounds = Noted
    ;   Bounds = []
    ).

%!  nodes_entered(-Count) is det.
%
%   The running total for this thread.

nodes_entered(Count) :-
    (   nb_current(games_nodes, Total)
    ->  Count = Total
    ;   Count = 0
    ).
