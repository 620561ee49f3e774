:- module(games_values,
          [ guarantee/5,                % +Method, +Position, +Seat, -Low, -High
            chosen_move/3,              % +Method, +Position, -Choice
            best_line/3,                % +Method, +Position, -Moves
            method_used/3               % +Method, +Position, -Used
          ]).
:- set_module(base(system)).
:- use_module(library(lists), [member/2, nth0/3]).
:- use_module(faults, [fault/1]).
:- use_module(positions, [ask_rules/2, node/2, position_key/2, symmetric_key/2]).
:- use_module(search, [searched_value/3, searched_choice/3]).
:- use_module(tables, [table_named/2]).
:- autoload(retrograde, [analyse/2]).

/** <module> Values and best play, by whichever exact method fits

```
?- [prolog/games/session, prolog/games/values, examples/grundy].
?- question([6], Position), best_line(auto, Position, Moves).
Moves = [split(6, 2), split(4, 1), split(3, 1)].
```

The method `auto` searches top-down until it meets a cycle, and then
does as `retrograde`: it builds the graph and works bottom-up.
*/

%!  guarantee(+Method, +Position, +Seat, -Low, -High) is det.
%
%   What Seat can guarantee lies between Low and High. They differ only
%   where chance lies inside a cycle.

guarantee(Method, Position, Seat, Low, High) :-
    (   top_down(Method, Position, searched_value(Position, Seat, Value))
    ->  Low-High = Value-Value
    ;   bottom_up(Position, analysed(Bounds, _)),
        nth0(Seat, Bounds, Low-High)
    ).

%!  chosen_move(+Method, +Position, -Choice) is semidet.
%
%   Choice is Move-Next for a best move. Fails unless it is a turn.

chosen_move(Method, Position, Move-Next) :-
    node(Position, turn(Seat, Moves)),
    (   top_down(Method, Position, searched_choice(Position, Seat, Key))
    ->  true
    ;   bottom_up(Position, analysed(_, Key))
    ),
    (   member(Move-Next, Moves),
        ( Key == any ; symmetric_key(Next, Key) )
    ->  true
    ;   ask_rules(Position, fault(unstable_moves))
    ).

%!  best_line(+Method, +Position, -Moves) is det.
%
%   Best play, until the game ends, chance moves, or a position repeats.

best_line(Method, Position, Moves) :-
    setup_call_cleanup(trie_new(Seen), line(Method, Position, Seen, Moves), trie_destroy(Seen)).

line(Method, Position, Seen, Moves) :-
    position_key(Position, Key),
    (   trie_insert(Seen, Key),
        chosen_move(Method, Position, Move-Next)
    ->  Moves = [Move|Rest],
        line(Method, Next, Seen, Rest)
    ;   Moves = []
    ).

%!  method_used(+Method, +Position, -Used) is det.
%
%   Used is the method that answers for Position, once it is solved.

method_used(Method, Position, Used) :-
    (   top_down(Method, Position, true)
    ->  Used = auto
    ;   Used = retrograde
    ).

% Play that has entered an analysed graph stays with it, or progress could be lost.
top_down(auto, Position, Goal) :-
    \+ analysed(Position, _),
    catch(Goal, games_cycle, fail).

bottom_up(Position, Entry) :-
    (   analysed(Position, Found)
    ->  true
    ;   table_named(analysed, Table),
        analyse(Position, Table),
        analysed(Position, Found)
    ),
    Entry = Found.

analysed(Position, Entry) :-
    table_named(analysed, Table),
    symmetric_key(Position, Key),
    trie_lookup(Table, Key, Entry).
