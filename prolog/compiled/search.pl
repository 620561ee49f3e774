:- module(compiled_search,
          [ use_program/1,              % +Text
            state_value/2,              % +State, -Value
            best_line/4,                % +State, +Value, +Length, -Line
            entries/1                   % -Count
          ]).
:- set_module(base(system)).
:- set_prolog_flag(optimise, true).
:- autoload(library(lists), [reverse/2]).
:- use_module('../games/tables', [count_nodes/1, note_bounds/4]).
:- use_module(table, [new_table/2, recalled/3, remember/3, table_count/2]).

/** <module> MTD: null-window alpha-beta over a game in its integer form

```
?- [prolog/compiled/search].
?- use_program("top(1). canonical(S, S). hopeless(_, _) :- fail. expand(S, _, -1, Moves) :-
                findall(0-T, ( member(N, [1, 2]), T is (S - 2 * N) xor 1, T >= 0 ), Moves)."),
   state_value(8, Value), best_line(8, Value, first, Line).
Value = 1, Line = [7].                  % take one or two: from 4 chips, leave 3
```

A state is an integer whose lowest bit is the player to move, and values
are for that player. The compiler writes these into the module `form`:

  - top(-Top): every value is within -Top..Top.
  - canonical(+State, -Key): the state that stands for State and its images.
  - hopeless(+State, +Player): Player, 0 or 1, is sure to get no more than 0.
  - expand(+State, +Depth, -Settled, -Moves): Moves lists Rank-Next for the
    moves that need a search; the lowest rank is tried first. Settled is
    the best value of the others, or less than -Top. Or Moves is
    trouble(Code). The root has a Depth of 0.

Trouble is thrown as stopped(Code, Path), where Path has the states below
the root. The code of a cycle is 3.
*/

% Declared, as their clauses come later.
:- multifile form:top/1, form:canonical/2, form:hopeless/2, form:expand/4.

%!  use_program(+Text) is det.
%
%   Load the compiler's clauses in the place of any earlier ones, and
%   start a new table.

use_program(Text) :-
    setup_call_cleanup(open_string(Text, Stream),
                       load_files(form:compiled_form, [stream(Stream), optimise(true), silent(true)]),
                       close(Stream)),
    form:top(Top),
    Kinds is (2 * Top + 1) ^ 2,
    new_table(Kinds, Table),
    nb_setval(compiled_table, Table).

%!  entries(-Count) is det.
%
%   How many positions the table knows about.

entries(Count) :-
    nb_getval(compiled_table, Table),
    table_count(Table, Count).

%!  state_value(+State, -Value) is det.
%
%   No ending may hold in State.

state_value(State, Value) :-
    form:top(Top),
    Bottom is -Top,
    narrow(Bottom, Top, 1, 12, State, Value).

% Stepping from the last bound is quickest when that is near. After some steps, halve the range.
narrow(Low, High, _, _, _, Value) :-
    Low >= High,
    !,
    Value = Low.
narrow(Low0, High0, Goal, Steps, State, Value) :-
    root(State, Goal, [], Bound, _),
    (   Bound >= Goal
    ->  Low = Bound, High = High0
    ;   Low = Low0, High = Bound
    ),
    Mover is State /\ 1,
    note_bounds(State, Mover, Low, High),
    (   Steps > 1
    ->  Next is max(Bound, Low + 1)
    ;   Next is (Low + High + 1) div 2
    ),
    Fewer is Steps - 1,
    narrow(Low, High, Next, Fewer, State, Value).

%!  best_line(+State, +Value, +Length, -Line) is det.
%
%   Line has the canonical states along best play, until a move needs no
%   search. Length is `whole`, or `first` for at most one.

best_line(State, Value, Length, Line) :-
    best_line(State, Value, Length, [], Line).

best_line(State, Value, Length, Path, Line) :-
    root(State, Value, Path, _, Chosen),
    (   Chosen == none
    ->  Line = []
    ;   form:canonical(Chosen, Next),
        Line = [Next|Rest],
        (   Length == first
        ->  Rest = []
        ;   (State xor Next) /\ 1 =:= 0
        ->  best_line(Next, Value, Length, [Next|Path], Rest)
        ;   Theirs is -Value,
            best_line(Next, Theirs, Length, [Next|Path], Rest)
        )
    ).

% The root is always expanded, as its best move is wanted.
root(State, Goal, Path, Bound, Chosen) :-
    form:top(Top),
    form:canonical(State, Key),
    nb_getval(compiled_table, Table),
    Search = search(Table, Top, 1, 0),
    expanded(Key, Goal, 0, Key, Path, Search, Bound, Chosen),
    arg(3, Search, Uncounted),
    count_nodes(Uncounted).

%   bound(+State, +Goal, +Depth, +Mark, +Path, +Search, -Bound)
%
%   Can the mover get Goal? A Bound at or above it is a lower bound on
%   the value, and any other is an upper bound. An entry of the table is
%   Width * (Low + Top) + (Top - High).

bound(State, Goal, _, _, _, _, Bound) :-
    % A goal of 1 asks whether the mover can win, and a goal of 0 whether the other cannot.
    Goal >> 1 =:= 0,
    Attacker is (State + Goal + 1) /\ 1,
    form:hopeless(State, Attacker),
    !,
    Bound = 0.
bound(State, Goal, Depth, Mark, Path, Search, Bound) :-
    form:canonical(State, Key),
    Search = search(Table, Top, Count0, _),
    (   Count0 < 1000
    ->  Count is Count0 + 1
    ;   count_nodes(Count0),
        Count = 1
    ),
    nb_setarg(3, Search, Count),
    recalled(Table, Key, Entry),
    Width is 2 * Top + 1,
    Low is Entry // Width - Top,
    High is Top - Entry mod Width,
    (   Low >= Goal
    ->  Bound = Low
    ;   High < Goal
    ->  Bound = High
    ;   Key == Mark
    ->  stop(3, [Key|Path])
    ;   % Brent's test: a search that goes round a cycle comes back to where it was at some power of two.
        (   Depth /\ (Depth + 1) =:= 0
        ->  Marked = Key
        ;   Marked = Mark
        ),
        expanded(Key, Goal, Depth, Marked, [Key|Path], Search, Bound, _),
        (   Bound >= Goal
        ->  Known is Width * (Bound + Top) + Top - High
        ;   Known is Width * (Low + Top) + Top - Bound
        ),
        remember(Table, Key, Known)
    ).

expanded(Key, Goal, Depth, Mark, Path, Search, Bound, Chosen) :-
    form:expand(Key, Depth, Settled, Moves),
    (   Moves = trouble(Code)
    ->  stop(Code, Path)
    ;   Settled >= Goal
    ->  Bound = Settled,
        Chosen = none
    ;   keysort(Moves, Ordered),
        Deeper is Depth + 1,
        best(Ordered, Key, Goal, Deeper, Mark, Path, Search, Settled, Bound, Chosen)
    ).

best([], _, _, _, _, _, search(_, Top, _, _), Best, Bound, none) :-
    Bound is max(Best, -Top).
best([_-Next|Moves], State, Goal, Depth, Mark, Path, Search, Best, Bound, Chosen) :-
    % Backtracking frees all that the search below made, so no time goes on collecting garbage.
    (   (   (State xor Next) /\ 1 =:= 0
        ->  bound(Next, Goal, Depth, Mark, Path, Search, Found)
        ;   TheirGoal is 1 - Goal,
            bound(Next, TheirGoal, Depth, Mark, Path, Search, Theirs),
            Found is -Theirs
        ),
        nb_setarg(4, Search, Found),
        fail
    ;   arg(4, Search, Worth)
    ),
    (   Worth >= Goal
    ->  Bound = Worth,
        Chosen = Next
    ;   Better is max(Best, Worth),
        best(Moves, State, Goal, Depth, Mark, Path, Search, Better, Bound, Chosen)
    ).

stop(Code, Backwards) :-
    reverse(Backwards, Path),
    throw(stopped(Code, Path)).
