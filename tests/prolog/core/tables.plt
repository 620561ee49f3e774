:- use_module('../../../prolog/games/tables').

:- dynamic heard/1.
games_tables:on_progress(Total) :- assertz(heard(Total)).

filled(Name, Keys) :-
    table_named(Name, Table), forall(member(Key, Keys), trie_insert(Table, Key, true)).

:- begin_tests(tables).

test(tables_are_kept_and_forgotten_by_name, Counts == [3, 1, 0]) :-
    filled(one, [a]), filled(two, [a]), filled(one, [b]), table_entries(All),
    forget_table(one), table_entries(Some),
    forget_tables, table_entries(None),
    Counts = [All, Some, None].

test(bounds_are_taken_once, First-Second == [root, 0, -1, 0]-[]) :-
    note_bounds(root, 0, -1, 1), note_bounds(root, 0, -1, 0), taken_bounds(First), taken_bounds(Second).

test(progress_is_told_every_16_nodes, Total-Heard == 8202-[8191, 8192]) :-
    count_nodes(8191), count_node, count_nodes(10), nodes_entered(Total), findall(Each, heard(Each), Heard).

test(own_tables_leave_the_others_alone, Value == 1) :-
    forget_tables, table_named(demo, Outer), trie_insert(Outer, key, 1),
    with_own_tables(( table_entries(0), table_named(demo, Inner), trie_insert(Inner, key, 2) )),
    table_named(demo, Again), trie_lookup(Again, key, Value).

:- end_tests(tables).
