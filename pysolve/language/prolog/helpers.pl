% Predicates that emitted programs share. A program takes only the paragraphs that it needs.

%   fault(+Line, +Problem): the rule on this line of the source went wrong.
fault(Line, Problem) :-
    format(string(Text), "line ~w of the rules: ~w", [Line, Problem]),
    throw(rule_error(Text)).

%   ensure(:Goal, +Line, +Problem): it is a fault if Goal fails.
ensure(Goal, Line, Problem) :-
    (   call(Goal)
    ->  true
    ;   fault(Line, Problem)
    ).

%   cell_value(+Index, +Cells, -Value, +Line)
cell_value(Index, Cells, Value, Line) :-
    (   memberchk(Index-Found, Cells)
    ->  Value = Found
    ;   fault(Line, "an index is out of range")
    ).

%   with_cell(+Cells0, +Index, +Value, -Cells, +Line)
with_cell([], _, _, _, Line) :-
    fault(Line, "an index is out of range").
with_cell([Key-Old|Cells0], Index, Value, Cells, Line) :-
    (   Key == Index
    ->  Cells = [Key-Value|Cells0]
    ;   Cells = [Key-Old|Cells1],
        with_cell(Cells0, Index, Value, Cells1, Line)
    ).

%   all_between(+Low, +High, +Numbers)
all_between(Low, High, Numbers) :-
    forall(member(Number, Numbers), between(Low, High, Number)).

%   bag_within(+Bag, +Set)
bag_within(Bag, Set) :-
    sort(Bag, Elements),
    ord_subset(Elements, Set).

%   at_most(+Size, +Bag)
at_most(Size, Bag) :-
    length(Bag, Length),
    Length =< Size.

%   times(+A, +B, -Product, +Line)
times(A, B, Product, Line) :-
    Product is A * B,
    (   abs(Product) =< MAX_INTEGER
    ->  true
    ;   fault(Line, "a product is past the limit")
    ).

%   checked_power(+Base, +Exponent, -Power, +Line)
checked_power(Base, Exponent, Power, Line) :-
    ensure(Exponent >= 0, Line, "an exponent is negative"),
    Power is Base ^ min(Exponent, 64 + Exponent mod 2),
    ensure(abs(Power) =< MAX_INTEGER, Line, "a power is past the limit").

%   only_entry(+Entries, -Entry, +Line)
only_entry(Entries, Entry, Line) :-
    ensure(Entries = [Entry], Line, "a table does not have exactly one value for a key").

%   list_add(+List0, +Added, -List)
list_add(list(Items0), list(Added), list(Items)) :-
    append(Items0, Added, Items).

%   list_item(+List, +Place, -Item, +Line)
list_item(list(Items), Place, Item, Line) :-
    ensure(( Place >= 1, nth1(Place, Items, Item) ), Line, "a list has no such item").

%   list_slice(+List, +First, +Last, -Slice, +Line)
list_slice(list(Items), First, Last, list(Slice), Line) :-
    length(Items, Length),
    ensure(( 1 =< First, First =< Last + 1, Last =< Length ), Line, "a list has no such items"),
    findall(Item, ( nth1(Place, Items, Item), between(First, Last, Place) ), Slice).

%   spelt(+How, +Value, -Text): a value as a `show` line writes it.
spelt(plain, Value, Value).
spelt(square, (X,Y), Text) :-
    (   between(1, 26, X)
    ->  Letter is 96 + X,
        format(atom(Text), "~c~d", [Letter, Y])
    ;   format(atom(Text), "(~d,~d)", [X, Y])
    ).
spelt((How1,How2), (Value1,Value2), Text) :-
    spelt(How1, Value1, Text1),
    spelt(How2, Value2, Text2),
    atomic_list_concat([Text1, Text2], Text).
spelt(each(How), Values, Text) :-
    maplist(spelt(How), Values, Texts),
    atomic_list_concat(Texts, Text).
spelt(ranked(Sort, How), Values, Text) :-
    call(Sort, Values, Sorted),
    spelt(each(How), Sorted, Text).
spelt(in_order(How), list(Values), Text) :-
    spelt(each(How), Values, Text).

%   written_move(+Text, -Move): words with - / and * between them are that term, and other text is an atom.
written_move(Text, Move) :-
    split_string(Text, "-/*", "", Strings),
    (   maplist(move_word, Strings, [First|Words])
    ->  atom_chars(Text, Characters),
        findall(Sign, ( member(Sign, Characters), memberchk(Sign, [-, /, *]) ), Signs),
        foldl(move_joined, Signs, Words, First, Move)
    ;   Move = Text
    ).

%   move_word(+String, -Word)
move_word(String, Word) :-
    string_codes(String, [First|Rest]),
    (   between(97, 122, First)
    ->  forall(member(Code, Rest), ( Code < 128, code_type(Code, csym) )),
        atom_string(Word, String)
    ;   forall(member(Code, [First|Rest]), between(48, 57, Code)),
        ( First > 48 -> true ; Rest == [] ),
        number_string(Word, String)
    ).

%   move_joined(+Sign, +Word, +Left, -Term): / and * bind more tightly than - does.
move_joined(Sign, Word, Left, Term) :-
    (   Sign \== (-),
        Left = Start-Factor
    ->  Product =.. [Sign, Factor, Word],
        Term = Start-Product
    ;   Term =.. [Sign, Left, Word]
    ).

%   show_cell(+Text)
show_cell(Text) :-
    (   Text == ''
    ->  write('. ')
    ;   format("~w ", [Text])
    ).

%   in_range(+Low, +High, -Number, +Line)
in_range(Low, High, Number, Line) :-
    (   High - Low < MAX_ELEMENTS
    ->  between(Low, High, Number)
    ;   fault(Line, "a range is past the size limit")
    ).

%   grid_points(+Width, +Height, -Points, +Line)
grid_points(Width, Height, Points, Line) :-
    ensure(max(0, Width) * Height =< MAX_ELEMENTS, Line, "a grid is past the size limit"),
    findall((X,Y), (Height > 0, between(1, Width, X), between(1, Height, Y)), Points).

%   least(+Sorted, -Least, +Line)
least([], _, Line) :-
    fault(Line, "there is no min of an empty set or bag").
least([Least|_], Least, _).

%   greatest(+Sorted, -Greatest, +Line)
greatest(Sorted, Greatest, Line) :-
    ensure(Sorted \== [], Line, "there is no max of an empty set or bag"),
    last(Sorted, Greatest).

%   bag_add(+Bag0, +Added, -Bag)
bag_add(Bag0, Added, Bag) :-
    append(Added, Bag0, Unsorted),
    msort(Unsorted, Bag).

%   bag_remove(+Bag0, +Removed, -Bag, +Line)
bag_remove(Bag0, Removed, Bag, Line) :-
    ensure(foldl(selectchk, Removed, Bag0, Bag), Line, "the bag lacks what is removed").

%   sub_bag(+Part, +Bag)
sub_bag(Part, Bag) :-
    foldl(selectchk, Part, Bag, _).

%   reach(+Seeds, +Links, +Within, -Reached): the part of Within that Links lead to from its seeds.
reach(Seeds, Links, Within, Reached) :-
    ord_intersection(Seeds, Within, Start),
    spread(Start, Links, Within, Start, Reached).

%   spread(+Frontier, +Links, +Within, +Reached0, -Reached)
spread([], _, _, Reached, Reached).
spread([Point|Points], Links, Within, Reached0, Reached) :-
    findall(To, (member(From, [Point|Points]), member((From,To), Links)), Found),
    sort(Found, Neighbours),
    ord_intersection(Neighbours, Within, Inside),
    ord_union(Reached0, Inside, Reached1, Frontier),
    spread(Frontier, Links, Within, Reached1, Reached).

%   declared_order(+Values, -Sorted): ascending, with names as declared and not alphabetically.
declared_order(Values, Sorted) :-
    map_list_to_pairs(order_key, Values, Pairs),
    keysort(Pairs, SortedPairs),
    pairs_values(SortedPairs, Sorted).

%   order_key(+Value, -Key): keys are in the standard order of terms when values are ascending.
order_key(Value, Key) :-
    (   is_list(Value)
    ->  maplist(order_key, Value, Keys),
        msort(Keys, Key)
    ;   Value = list(Items)
    ->  maplist(order_key, Items, Key)
    ;   Value = (First,Rest)
    ->  order_key(First, FirstKey),
        order_key(Rest, RestKey),
        Key = (FirstKey,RestKey)
    ;   declared_rank(Value, Rank)
    ->  Key = Rank
    ;   Key = Value
    ).

%   not_everyone(+Players, +Line): a win or a loss cannot be everybody's.
not_everyone(Players, Line) :-
    (   players(Players)
    ->  fault(Line, "the ending holds for every player at once")
    ;   true
    ).

%   other_players(+Players, -Others)
other_players(Players, Others) :-
    players(All),
    subtract(All, Players, Others).

%   paid(+Players, +Amount, -Amounts): they get Amount, and the rest get its opposite.
paid(Players, Amount, Amounts) :-
    findall(Share,
            ( player(Player),
              (   memberchk(Player, Players)
              ->  Share = Amount
              ;   Share is -Amount
              )
            ),
            Amounts).

%   mapped(+How, +Value, -Image): what a symmetry makes of a value.
mapped(same, Value, Value).
mapped(by(Map), Value, Image) :-
    (   memberchk(Value-Found, Map)
    ->  Image = Found
    ;   Image = Value
    ).
mapped(each(How), Values, Images) :-
    maplist(mapped(How), Values, Unsorted),
    msort(Unsorted, Images).
mapped(in_order(How), list(Values), list(Images)) :-
    maplist(mapped(How), Values, Images).
mapped((How1,How2), (Value1,Value2), (Image1,Image2)) :-
    mapped(How1, Value1, Image1),
    mapped(How2, Value2, Image2).
mapped(How1-How2, Index-Value, IndexImage-Image) :-
    mapped(How1, Index, IndexImage),
    mapped(How2, Value, Image).
