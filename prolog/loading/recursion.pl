:- module(loading_recursion,
          [ guard_left_recursion/0
          ]).
:- set_module(base(system)).
:- use_module(library(lists), [member/2]).
:- use_module('../games/faults', [fault/1]).
:- use_module(program, [body_goal/2, harmless/2, mentions/1, program_clause/3, program_module/1]).
:- autoload(library(occurs), [contains_var/2, sub_term/2]).
:- autoload(library(prolog_wrap), [wrap_predicate/4]).

/** <module> Naming a left recursion before it fills the memory

The text shows which predicates may call themselves before they do more than
look up facts. That is harmless if only their first answers are wanted, so each is
watched, and is at fault only once the same call is nested very deeply, and
either all its answers are wanted or it has stopped giving new ones.
*/

:- dynamic opens_with/4, answers/2.

games_faults:words(left_recursion(Name/Arity, Clause), none,
                   "~q ~s: it calls itself with the same arguments, without end", [Name/Arity, Kind], Hint) :-
    clause_property(Clause, module(Module)),
    (   clause(Module:_, (First, _), Clause), looks_up(Module, First)
    ->  Kind-Remedy = "goes round a cycle"-"keep a list of what has been visited"
    ;   Kind-Remedy = "is left-recursive"-"put a goal that makes progress before the recursive call"
    ),
    format(string(Hint), "~s, or write `:- table ~q.` above it", [Remedy, Name/Arity]).

%!  guard_left_recursion is det.
%
%   From now on, an endless left recursion in the user's program is a fault.

% These end a recursion by counting, which the guard cannot foresee.
guard_left_recursion :-
    member(Name, [call_with_depth_limit, call_with_inference_limit, call_with_time_limit, call_nth, limit, findnsols]),
    mentions(Name),
    \+ ( program_clause(_:Head, _, _), functor(Head, Name, _) ),
    !.
guard_left_recursion :-
    retractall(opens_with(_, _, _, _)),
    forall(opening(From, To, Clause, Builds), assertz(opens_with(From, To, Clause, Builds))),
    findall(Predicate-(Clause-Builds),
            ( opens_with(Predicate, Next, Clause, Builds), leads_to([Next], [], Predicate) ), Found),
    sort(1, @<, Found, Recursive),
    forall(member(Predicate-(Clause-Builds), Recursive), watch(Predicate, Clause, Builds)).

opening(Module:Name/Arity, Home:Called/Count, Clause, Builds) :-
    program_clause(Module:Head, Body, Clause),
    Body \== true,
    \+ predicate_property(Module:Head, tabled),
    first_goal(Module, Body, Goal),
    functor(Goal, Called, Count),
    current_predicate(Module:Called/Count),
    predicate_property(Module:Goal, implementation_module(Home)),
    program_module(Home),
    \+ descends(Head, Goal),
    functor(Head, Name, Arity),
    ( builds(Head, Body) -> Builds = true ; Builds = false ).

first_goal(_, Body, _) :- \+ callable(Body), !, fail.
first_goal(Module, (A, B), Goal) :-
    !,
    ( ( only_tests(A) ; looks_up(Module, A) ) -> first_goal(Module, B, Goal) ; first_goal(Module, A, Goal) ).
first_goal(Module, (A ; B), Goal) :- !, ( first_goal(Module, A, Goal) ; first_goal(Module, B, Goal) ).
first_goal(Module, Body, Goal) :- member(Body, [(A -> _), \+ A, not(A), once(A)]), !, first_goal(Module, A, Goal).
first_goal(_, Goal, Goal).

looks_up(Module, Goal) :-
    callable(Goal),
    % Asking by name does not autoload a library's predicate, which a convention may yet define.
    functor(Goal, Name, Arity, _),
    current_predicate(Module:Name/Arity),
    predicate_property(Module:Goal, number_of_rules(0)).

only_tests(Goal) :-
    callable(Goal),
    functor(Goal, Name, _, _),
    memberchk(Name, [\=, \==, dif, <, >, =<, >=, =\=, nonvar, write, writeln, format, nl]).

% The call is about a part of one of the head's arguments.
descends(Head, Goal) :-
    compound(Head), compound(Goal),
    arg(Index, Head, Whole), compound(Whole),
    ( functor(Head, Name, Arity), functor(Goal, Name, Arity) -> arg(Index, Goal, Part) ; arg(_, Goal, Part) ),
    var(Part),
    contains_var(Part, Whole),
    !.

% A clause that makes new numbers or terms may be a generator, which nests once for each answer.
builds(Head, _) :- compound(Head), arg(_, Head, Argument), compound(Argument), !.
builds(_, Body) :- body_goal(Body, Goal), functor(Goal, Name, _, _), memberchk(Name, [is, succ, plus]), !.

leads_to([Next|Others], Seen, Target) :-
    (   Next == Target
    ->  true
    ;   memberchk(Next, Seen)
    ->  leads_to(Others, Seen, Target)
    ;   findall(After, opens_with(Next, After, _, _), Queue, Others),
        leads_to(Queue, [Next|Seen], Target)
    ).

% A loop with no arguments is a wait, not a search, and runs to the time limit.
watch(_:_/0, _, _) :- !.
% With a side effect, the same call need not do the same again.
watch(Module:Name/Arity, _, _) :- functor(Head, Name, Arity), \+ harmless(Module, Head), !.
watch(Module:Name/Arity, Clause, Builds) :-
    functor(Head, Name, Arity),
    ( Builds == true -> Deepest = 2048 ; Deepest = 256 ),
    ( exhausted([Name], []) -> Wanted = all ; Wanted = some ),
    format(atom(Key), "nesting of ~q", [Module:Name/Arity]),
    Watch = watch(Key, Deepest, Wanted, left_recursion(Name/Arity, Clause)),
    wrap_predicate(Module:Head, left_recursion, Wrapped, loading_recursion:nested(Watch, Head, Wrapped)).

% The search asks for every answer of these predicates: only conjunctions and disjunctions lead to them from the moves.
exhausted([], _).
exhausted([Name|Names], Seen) :-
    (   memberchk(Name, Seen)
    ->  exhausted(Names, Seen)
    ;   findall(Caller-Body,
                ( program_clause(_:Head, Body, _), names(Body, Name), functor(Head, Caller, _) ), Uses),
        forall(member(_-Body, Uses), backtracks_into(Body, Name)),
        once(( memberchk(Name, [move, chance, choice]) ; member(Other-_, Uses), Other \== Name )),
        findall(Caller, member(Caller-_, Uses), Queue, Names),
        exhausted(Queue, [Name|Seen])
    ).

names(Term, Name) :- sub_term(Part, Term), callable(Part), functor(Part, Name, _, _), !.

backtracks_into(Body, Name) :-
    (   nonvar(Body), ( Body = (A, B) ; Body = (A ; B) )
    ->  backtracks_into(A, Name), backtracks_into(B, Name)
    ;   names(Body, !)
    ->  fail
    ;   nonvar(Body), Body = findall(_, Inner, _)
    ->  backtracks_into(Inner, Name)
    ;   ( callable(Body), functor(Body, Name, _, _) -> true ; \+ names(Body, Name) )
    ).

% Brent's test for a cycle: each call is compared with its ancestor at the last depth that is a power of two.
% Only the first calls after it are, as a growing term would make the copies cost the square of the depth.
nested(Watch, Head, Wrapped) :-
    Watch = watch(Key, Deepest, _, _),
    ( nb_current(Key, Outer), Outer = _-_ -> true ; Outer = 0-none ),
    Outer = Above-Before,
    Depth is Above + 1,
    (   Depth < Deepest
    ->  Mark = none
    ;   Before = mark(_, none), Above - (1 << msb(Depth)) > 128
    ->  Mark = Before
    ;   copy_term(Head, Call, _),
        (   Before = mark(Ancestor, Count), Call =@= Ancestor
        ->  come_round(Watch, Count, Now), Mark = mark(Call, Now)
        ;   Depth /\ Above =:= 0
        ->  Mark = mark(Call, none)
        ;   Mark = Before
        )
    ),
    b_setval(Key, Depth-Mark),
    call(Wrapped),
    ( answers(Key, Trie), acyclic_term(Head) -> copy_term(Head, Answer, _), ignore(trie_insert(Trie, Answer)) ; true ),
    b_setval(Key, Outer).

% Count is how many different answers there had been when the call last came round.
come_round(watch(_, _, all, Fault), _, _) :- !, fault(Fault).
come_round(watch(Key, _, _, _), none, 0) :-
    !,
    retractall(answers(Key, _)),
    trie_new(Trie),
    assertz(answers(Key, Trie)).
come_round(watch(Key, _, _, Fault), Count, Now) :-
    answers(Key, Trie),
    trie_property(Trie, value_count(Now)),
    ( Now =:= Count -> fault(Fault) ; true ).
