:- module(loading_trial,
          [ trial_plays/2,              % +State, -Visits
            trial_opening/3,            % +State, +Count, -Visits
            bounded/2,                  % :Goal, +Inferences
            sample_plays/4,             % :Step, +State, +Effort, -Plays
            undoing/1,                  % :Goal
            answers_vary/2,             % +Visits, +Effort
            unsearchable/2              % +Visits, -Fault
          ]).
:- set_module(base(system)).
:- use_module(library(apply), [maplist/2, maplist/3]).
:- use_module(library(lists), [append/2, append/3, member/2, nth0/3]).
:- use_module('../games/faults', []).
:- use_module('../games/positions', [node/2, position/2]).
:- use_module(program, [kept_in_database/1, program_module/1]).
:- use_module('../games/contract', [own_predicate/2]).

/** <module> A few plays, to confirm what was guessed about a file

The plays are the same on every run.
*/

:- meta_predicate sample_plays(3, +, +, -), undoing(0), bounded(0, +).

games_faults:words(answers_change(Why), none, "the same position gets different answers when asked again", [], Why).
games_faults:words(state_stays(Why), none, "the moves change the database, and not the state", [], Why).

%!  trial_plays(+State, -Visits) is det.
%
%   Visits lists State-Node, the start first. A node may be fault(Fault).

trial_plays(State, Visits) :-
    sample_plays(visit, State, effort(24, 300, 400000), Plays),
    append(Plays, Visits).

%!  trial_opening(+State, +Count, -Visits) is det.
%
%   As trial_plays/2, for the first Count positions in order of distance.

trial_opening(State, Count, Visits) :-
    setup_call_cleanup(trie_new(Seen), opening([State], Seen, Count, Visits), trie_destroy(Seen)).

opening([State|Queue], Seen, Count, Visits) :-
    Count > 0,
    !,
    (   trie_insert(Seen, State)
    ->  visit(State, Node, Nexts),
        Visits = [State-Node|Rest],
        append(Queue, Nexts, Longer),
        Left is Count - 1,
        opening(Longer, Seen, Left, Rest)
    ;   opening(Queue, Seen, Count, Visits)
    ).
opening(_, _, _, []).

%!  bounded(:Goal, +Inferences) is semidet.
%
%   Goal succeeds within so many inferences, and throws nothing. It is for
%   questions that play never asks, where an error or a loop is no fault.

bounded(Goal, Inferences) :-
    catch(( b_setval(loading_bounded, true),
            call_with_inference_limit(once(Goal), Inferences, Result),
            b_setval(loading_bounded, false)
          ), Ball, ( from_outside(Ball), throw(Ball) )),
    Result \== inference_limit_exceeded.

:- multifile user:exception/3.

% A limit that fell while a predicate was autoloading would leave it undefined for good. An engine has no limit.
user:exception(undefined_predicate, Module:Name/Arity, retry) :-
    nb_current(loading_bounded, true),
    functor(Head, Name, Arity),
    % None can be made once the rules have called halt/0.
    catch(engine_create(true, predicate_property(Module:Head, defined), Engine), error(_, _), fail),
    call_cleanup(engine_next(Engine, _), engine_destroy(Engine)).

from_outside(Ball) :-
    memberchk(Ball, [unwind(_), '$aborted', time_limit_exceeded, inference_limit_exceeded]).

visit(State, Node, Nexts) :-
    position(State, Position),
    catch(node(Position, Node), error(game_fault(Fault, _), _), Node = fault(Fault)),
    findall(Next, child(Node, at(_, Next, _)), Nexts).

child(turn(_, Moves), Child) :- member(_-Child, Moves).
child(simultaneous(_, Moves), Child) :- member(_-Child, Moves).
child(chance(Outcomes), Child) :- member(_-(_-Child), Outcomes).

%!  sample_plays(:Step, +State, +Effort, -Plays) is semidet.
%
%   Each play lists State-Seen, where call(Step, State, Seen, Nexts). Fails
%   if Step does. Effort is effort(Plays, Length, Inferences).

sample_plays(Step, State, effort(Count, Length, Inferences), Plays) :-
    statistics(inferences, Now),
    Until is Now + Inferences,
    plays(Count, sample(Step, Until), State, Length, Plays).

plays(Count, Sample, State, Length, [Play|Plays]) :-
    play(Sample, State, Count-Length, Play),
    (   Count > 1, has_time(Sample)
    ->  Left is Count - 1,
        plays(Left, Sample, State, Length, Plays)
    ;   Plays = []
    ).

play(Sample, State, Number-Length, [State-Seen|Rest]) :-
    Sample = sample(Step, _),
    once(call(Step, State, Seen, Nexts)),
    (   Nexts \== [], Length > 1, has_time(Sample)
    ->  length(Nexts, Width),
        term_hash(Number-Length, Hash),
        Place is Hash mod Width,
        nth0(Place, Nexts, Next),
        Left is Length - 1,
        play(Sample, Next, Number-Left, Rest)
    ;   Rest = []
    ).

has_time(sample(_, Until)) :-
    statistics(inferences, Now),
    Now < Until.

%!  undoing(:Goal) is semidet.
%
%   Call Goal once, and put the user's dynamic predicates back as they were.
%   snapshot/1 would also undo the records of libraries that load meanwhile.

undoing(Goal) :-
    findall(Saved, saved(Saved), All),
    call_cleanup(once(Goal), forall(member(Saved, All), restore(Saved))).

saved(saved(Module:Head, Generation, Clauses)) :-
    program_module(Module),
    own_predicate(Module, Name/Arity),
    functor(Head, Name, Arity),
    predicate_property(Module:Head, dynamic),
    predicate_property(Module:Head, last_modified_generation(Generation)),
    findall((Head :- Body), clause(Module:Head, Body), Clauses).

restore(saved(Module:Head, Generation, Clauses)) :-
    (   predicate_property(Module:Head, last_modified_generation(Generation))
    ->  true
    ;   retractall(Module:Head),
        forall(member(Clause, Clauses), assertz(Module:Clause))
    ).

%!  answers_vary(+Visits, +Effort) is semidet.
%
%   Some position gets other answers when asked again, and not just in
%   another order. Effort is `quick` or `thorough`.

answers_vary(Visits, Effort) :-
    ( Effort == quick -> Rounds = 1, Most = 4 ; Rounds = 8, Most = 300 ),
    between(1, Rounds, _),
    nth0(Place, Visits, State-Before),
    Place < Most,
    visit(State, After, _),
    \+ ( unordered(Before, Answers), unordered(After, Others), Answers =@= Others ),
    !.

unordered(Node, Answers) :-
    copy_term(Node, Copy),
    term_variables(Copy, Cells),
    maplist(=('$VAR'('_')), Cells),
    (   Copy = fault(_)
    ->  Answers = fault
    ;   Copy =.. [Kind|Parts],
        Kind \== end
    ->  maplist(in_order, Parts, Answers)
    ;   Answers = Copy
    ).

in_order(Part, Ordered) :-
    (   is_list(Part)
    ->  maplist(in_order, Part, Items),
        msort(Items, Ordered)
    ;   Ordered = Part
    ).

%!  unsearchable(+Visits, -Fault) is semidet.
%
%   The trial plays show that a state does not hold the whole position.

unsearchable(Visits, state_stays(Why)) :-
    % A state may still say whose turn it is.
    findall(State, member(State-_, Visits), States),
    sort(States, Distinct),
    \+ Distinct = [_, _, _|_],
    memberchk(_-turn(_, _), Visits),
    \+ memberchk(_-fault(_), Visits),
    \+ ( member(Last-end(_, _), Visits), \+ memberchk(Last-turn(_, _), Visits) ),
    kept_in_database(Why),
    !.
unsearchable(Visits, answers_change(Why)) :-
    answers_vary(Visits, quick),
    !,
    (   kept_in_database(Why)
    ->  true
    ;   Why = "the moves and endings of a position must depend on that position alone"
    ).
