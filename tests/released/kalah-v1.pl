% The rules of kalah with PITS = 3, SEEDS = 2, written by pysolve (format 1).
%
% A state is state(turn, seeds).
% A set or bag is a sorted list, and an indexed variable is a list of Index-Value pairs.
%
% game kalah(PITS = 6, SEEDS = 4)
% players south, north
% let Pit = 1..PITS
% let LAP = 2 * PITS + 1    # sowing skips the other store
% state seeds[Player, i in 0..PITS]: 0..2*PITS*SEEDS = if i == 0 then 0 else SEEDS

:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(ordsets)).
:- use_module(library(pairs)).
% A rule may compute a value that it never uses, or test what its parameters have settled.
:- style_check(-singleton).
:- style_check(-no_effect).

players([south, north]).

player(south).
player(north).

next_player(south, north).
next_player(north, south).

initial(state(south, [(south,0)-0, (south,1)-2, (south,2)-2, (south,3)-2, (north,0)-0, (north,1)-2,
    (north,2)-2, (north,3)-2])).

to_move(state(Turn, _), Turn).

% payoff(p) = total(p) - total(next(p)) if bare(south) or bare(north)
ending(state(_, Seeds), payoffs(Amounts)) :-
    ( bare(south, Seeds) -> true ; bare(north, Seeds) ),
    findall(Amount,
            ( player(P),
              total(P, Seeds, Total),
              next_player(P, Next),
              total(Next, Seeds, Total1),
              Amount is Total - Total1
            ),
            Amounts),
    !.

% move sow(i in Pit) if seeds[me, i] > 0:
%     let hand = seeds[me, i]
%     seeds[me, i] := 0
%     for k in 1..hand:
%         let j = (i - k) % LAP
%         if j <= PITS: seeds[me, j] += 1
%         else: seeds[you, j - PITS] += 1
%     let last = (i - hand) % LAP
%     let facing = PITS + 1 - last
%     if last == 0: turn := me
%     elif last in Pit and seeds[me, last] == 1 and seeds[you, facing] > 0:
%         seeds[me, 0] += 1 + seeds[you, facing]
%         seeds[me, last] := 0
%         seeds[you, facing] := 0
move(state(Me, Seeds), sow(I), state(Turn, Seeds6)) :-
    next_player(Me, You),
    between(1, 3, I),
    cell_value((Me,I), Seeds, SeedsMe, 11),
    SeedsMe > 0,
    cell_value((Me,I), Seeds, Hand, 12),
    with_cell(Seeds, (Me,I), 0, Seeds1, 13),
    findall(K, in_range(1, Hand, K, 14), Rounds),
    foldl(for_k(Me, You, I), Rounds, Seeds1, Seeds2),
    Last is (I - Hand) mod 7,
    Facing is 4 - Last,
    (   Last =:= 0
    ->  Turn = Me,
        Seeds6 = Seeds2
    ;   between(1, 3, Last),
        cell_value((Me,Last), Seeds2, SeedsMe1, 21),
        SeedsMe1 =:= 1,
        cell_value((You,Facing), Seeds2, SeedsYou, 21),
        SeedsYou > 0
    ->  memberchk((Me,0)-SeedsMe2, Seeds2),
        cell_value((You,Facing), Seeds2, SeedsYou1, 22),
        NewSeeds is SeedsMe2 + (1 + SeedsYou1),
        ensure(between(0, 12, NewSeeds), 22, "a value is out of range"),
        with_cell(Seeds2, (Me,0), NewSeeds, Seeds3, 22),
        with_cell(Seeds3, (Me,Last), 0, Seeds4, 23),
        with_cell(Seeds4, (You,Facing), 0, Seeds5, 24),
        Turn = You,
        Seeds6 = Seeds5
    ;   Turn = You,
        Seeds6 = Seeds2
    ).

show(state(Turn, Seeds)) :-
    format("~w = ~w~n", [turn, Turn]),
    format("~w = ~w~n", [seeds, Seeds]).

% def bare(p) = all(seeds[p, i] == 0 for i in Pit)
bare(P, Seeds) :-
    forall(between(1, 3, I),
           (cell_value((P,I), Seeds, SeedsP, 26), SeedsP =:= 0)).

% def total(p) = sum(seeds[p, i] for i in 0..PITS)
total(P, Seeds, Total) :-
    findall(SeedsP,
            (between(0, 3, I), cell_value((P,I), Seeds, SeedsP, 27)),
            Found),
    sum_list(Found, Total).

% One round of the loop on line 14.
for_k(Me, You, I, K, Seeds, Seeds3) :-
    J is (I - K) mod 7,
    (   J =< 3
    ->  cell_value((Me,J), Seeds, SeedsMe, 16),
        NewSeeds is SeedsMe + 1,
        ensure(between(0, 12, NewSeeds), 16, "a value is out of range"),
        with_cell(Seeds, (Me,J), NewSeeds, Seeds1, 16),
        Seeds3 = Seeds1
    ;   N is J - 3,
        cell_value((You,N), Seeds, SeedsYou, 17),
        NewSeeds1 is SeedsYou + 1,
        ensure(between(0, 12, NewSeeds1), 17, "a value is out of range"),
        N1 is J - 3,
        with_cell(Seeds, (You,N1), NewSeeds1, Seeds2, 17),
        Seeds3 = Seeds2
    ).

%   fault(+Line, +Problem): the rule on this line of the source went wrong.
fault(Line, Problem) :-
    format(string(Text), "line ~d of the rules: ~w", [Line, Problem]),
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

%   in_range(+Low, +High, -Number, +Line)
in_range(Low, High, Number, Line) :-
    (   High - Low < 1000000
    ->  between(Low, High, Number)
    ;   fault(Line, "a range is past the size limit")
    ).
