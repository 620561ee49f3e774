:- module(games_bounds,
          [ checked_bounds/4            % +Algorithm, +Options, +Position, -BySeat
          ]).
:- set_module(base(system)).
:- use_module(library(error), [domain_error/2]).
:- use_module(library(lists), [member/2]).
:- use_module(library(option), [option/2, select_option/3]).
:- use_module(faults, [refuse/1]).
:- use_module(numbers, [below/2, exact/2]).
:- use_module(positions, [played/2]).
:- use_module(tree, [node_place/3, node_trace/2, root/5, unfold/2]).
:- use_module(trace, [leaves_cancelled/1]).

/** <module> Checking a claim that all the leaves lie within bounds

```
?- [prolog/games/session, prolog/games/bounds, examples/grundy].
?- question([4], Position), checked_bounds(alphabeta, [bounds(-1, 1)], Position, BySeat).
BySeat = [0-(-1-1), 1-(-1-1)].
```

A cut at a chance node trusts the bounds for leaves that it never reads,
so each distinct position is looked at first.
*/

games_faults:words(false_bounds(Value, Moves), none, "the bounds are false: after ~q the first player has ~w",
                   [Moves, Value], "they must cover the first player's payoffs and estimates").

%!  checked_bounds(+Algorithm, +Options, +Position, -BySeat) is det.
%
%   The option bounds(Low, High) speaks of the first player. BySeat has
%   Seat-(Low-High) for that seat, and for the second if the payoffs are
%   opposite everywhere.

checked_bounds(Algorithm, Options, Position, BySeat) :-
    (   option(bounds(A, B), Options)
    ->  ( exact(A, Low), exact(B, High), Low =< High -> true ; domain_error(bounds, A-B) ),
        ( select_option(record(_, _), Options, Quiet) -> true ; Quiet = Options ),
        root(Algorithm, Quiet, 0, Position, Root),
        setup_call_cleanup(trie_new(Done), within(Low-High, Done, Root), trie_destroy(Done)),
        node_trace(Root, Trace),
        (   leaves_cancelled(Trace)
        ->  Least is -High, Most is -Low,
            BySeat = [0-(Low-High), 1-(Least-Most)]
        ;   BySeat = [0-(Low-High)]
        )
    ;   BySeat = []
    ).

% A position counts as done only afterwards, so that unfold/2 still meets any cycle.
within(Bounds, Done, Node) :-
    node_place(Node, Position, Key),
    (   trie_lookup(Done, Key, _)
    ->  true
    ;   unfold(Node, Kind),
        all_within(Kind, Bounds, Done, Position),
        trie_insert(Done, Key, done)
    ).

all_within(end([Value|_]), Low-High, _, Position) :-
    (   ( below(Value, Low) ; below(High, Value) )
    ->  played(Position, Moves),
        refuse(false_bounds(Value, Moves))
    ;   true
    ).
all_within(turn(_, Children), Bounds, Done, _) :-
    forall(member(_-Child, Children), within(Bounds, Done, Child)).
all_within(chance(Outcomes), Bounds, Done, _) :-
    forall(member(_-(_-Child), Outcomes), within(Bounds, Done, Child)).
