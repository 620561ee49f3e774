:- module(compiled_table,
          [ new_table/2,                % +Kinds, -Table
            recalled/3,                 % +Table, +Key, -Entry
            remember/3,                 % +Table, +Key, +Entry
            table_count/2               % +Table, -Count
          ]).
:- set_module(base(system)).
:- set_prolog_flag(optimise, true).

/** <module> The transposition table: a hash table of integers, which outlives backtracking

```
?- [prolog/compiled/table].
?- new_table(9, Table), \+ \+ remember(Table, 12345, 7), recalled(Table, 12345, Entry).
Entry = 7.
```

A slot is two arguments of one large term. The first has the low 54 bits
of a key, and the second has the rest of it and the entry. Both are small
integers for keys of up to 100 bits, so a slot takes 16 bytes, where a
trie takes 130 to 280 for each key.
*/

%!  new_table(+Kinds, -Table) is det.
%
%   The entries of Table will be from 0 to Kinds - 1.

new_table(Kinds, table(Slots, Size, Kinds, 0)) :-
    Size = 1021,
    Arity is 2 * Size,
    functor(Slots, slots, Arity).

%!  table_count(+Table, -Count) is det.

table_count(table(_, _, _, Count), Count).

%!  recalled(+Table, +Key, -Entry) is det.
%
%   Entry is 0 for a key that was never remembered.

recalled(table(Slots, Size, Kinds, _), Key, Entry) :-
    Start is 2 * (Key mod Size) + 1,
    Low is Key /\ 0x3fffffffffffff,
    Base is (Key >> 54) * Kinds,
    slot(Start, Slots, Low, Base, Kinds, _, Found),
    (   var(Found)
    ->  Entry = 0
    ;   Entry = Found
    ).

% The key's slot starts at At. If it is a free one, Entry stays unbound.
slot(Try, Slots, Low, Base, Kinds, At, Entry) :-
    (   arg(Try, Slots, Held)
    ->  (   var(Held)
        ->  At = Try
        ;   Held == Low,
            Second is Try + 1,
            arg(Second, Slots, Rest),
            Entry is Rest - Base,
            Entry >= 0,
            Entry < Kinds
        ->  At = Try
        ;   Next is Try + 2,
            slot(Next, Slots, Low, Base, Kinds, At, Entry)
        )
    ;   slot(1, Slots, Low, Base, Kinds, At, Entry)
    ).

%!  remember(+Table, +Key, +Entry) is det.

remember(Table, Key, Entry) :-
    Table = table(Slots, Size, Kinds, Count),
    Start is 2 * (Key mod Size) + 1,
    Low is Key /\ 0x3fffffffffffff,
    Base is (Key >> 54) * Kinds,
    slot(Start, Slots, Low, Base, Kinds, At, Old),
    Second is At + 1,
    Rest is Base + Entry,
    nb_setarg(Second, Slots, Rest),
    (   var(Old)
    ->  nb_setarg(At, Slots, Low),
        More is Count + 1,
        nb_setarg(4, Table, More),
        (   2 * More > Size
        ->  grow(Table)
        ;   true
        )
    ;   true
    ).

grow(Table) :-
    Table = table(Old, OldSize, Kinds, _),
    Least is 3 * OldSize + 2,
    prime_from(Least, Size),
    Arity is 2 * Size,
    functor(Slots, slots, Arity),
    nb_linkarg(1, Table, Slots),
    nb_setarg(2, Table, Size),
    (   between(1, OldSize, Slot),
        Second is 2 * Slot,
        arg(Second, Old, Rest),
        nonvar(Rest),
        First is Second - 1,
        arg(First, Old, Low),
        Start is 2 * (((Rest // Kinds) << 54 \/ Low) mod Size) + 1,
        % No key has a low part of -1, so this finds a free slot.
        slot(Start, Slots, -1, 0, Kinds, At, _),
        After is At + 1,
        nb_setarg(At, Slots, Low),
        nb_setarg(After, Slots, Rest),
        fail
    ;   true
    ).

% Masks spread evenly over a prime number of slots.
prime_from(Odd, Prime) :-
    Root is truncate(sqrt(Odd)),
    (   between(3, Root, Divisor),
        Odd mod Divisor =:= 0
    ->  Next is Odd + 2,
        prime_from(Next, Prime)
    ;   Prime = Odd
    ).
