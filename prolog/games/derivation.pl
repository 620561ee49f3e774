:- module(games_derivation,
          [ derivation/4                % :Goal, :Wanted, +Room, -Tree
          ]).
:- set_module(base(system)).
:- use_module(library(apply), [foldl/4]).
:- use_module(library(lists), [append/2, append/3, member/2]).
:- use_module(library(pairs), [map_list_to_pairs/3, pairs_values/2]).
:- use_module(library(solution_sequences), [limit/2]).
:- use_module(clauses, [as_written/4, clause_place/2]).
:- use_module(prove, [by_clause/3, dead_end/2, prove/2, users_goal/2]).
:- autoload(outcome_rules, [outcome_rule/3]).

/** <module> Why a goal holds, and why it does not

```
?- [prolog/games/derivation, examples/grundy].
?- derivation(move([2], _, _), true, 50, step(_, Holds, _, _)).
Holds = false.
```

A tree is step(Goal, Holds, Notes, Steps). Notes may hold at(File:Line),
bindings(Pairs), omitted(Count) for steps left out, and kind(Kind):

  | `rule`      | A clause proves Goal, or got as far as the last of Steps |
  | `clauses`   | Goal fails, and Steps has each clause that was tried |
  | `no_match`  | No clause has a head that unifies with Goal |
  | `cut`       | A cut kept Prolog from trying this clause |
  | `built_in`  | Prolog's own predicate, or a library's |
  | `negation`  | Steps shows the opposite of Goal |
  | `every`     | Steps has each answer of a findall/3, forall/2 or the like |
  | `repeated`  | The same goal is derived elsewhere in the tree |
  | `folded`    | There was no room for its steps |
*/

:- meta_predicate derivation(:, 0, +, -).

% The most ways that are looked at for one goal, and the most that are shown.
most_tried(500).
most_shown(24).

%!  derivation(:Goal, :Wanted, +Room, -Tree) is nondet.
%
%   A tree of about Room steps for each answer to Goal for which Wanted
%   holds, or one for the failure of Goal if it has no answer at all.

derivation(Module:Goal, Wanted, Room, Tree) :-
    (   prove(Module:Goal, Proofs)
    *-> call(Wanted),
        ( Proofs = [Proof], about(Proof, Only), Only == Goal -> true ; Proof = group(Goal, true, [], Proofs) )
    ;   Proof = failed(Module:Goal)
    ),
    % Looking into a goal runs it again, which must neither print nor change the database.
    with_output_to(string(_), snapshot(unfold([job(Proof, [], [], Tree)|Back], Back, Room, []))).

% Level by level, so that what is folded is the finest detail. Seen has the goals derived so far.
unfold(Queue, Back, _, _) :- Queue == Back, !.
unfold([job(Proof, Written, Above, step(Goal, Holds, Notes, Steps))|Queue], Back0, Room0, Seen0) :-
    about(Proof, Goal),
    ( ( Proof = failed(_) ; Proof = group(_, false, _, _) ; Proof = stuck(_) ) -> Holds = false ; Holds = true ),
    copy_term_nat(Holds-Goal, Claim),
    ( acyclic_term(Claim) -> variant_sha1(Claim, Key) ; Key = cyclic ),
    (   Room0 =< 0, \+ is_leaf(Proof)
    ->  Own = [kind(folded)|Rest], Below = [], Seen = Seen0,
        ( proof_clause(Proof, Clause) -> placed(Clause, Rest) ; Rest = [] )
    ;   is_lemma(Proof), memberchk(Key-First, Seen0)
    ->  Own = [kind(repeated)|First], Below = [], Seen = Seen0
    ;   once(inside(Proof, [Key|Above], Own, Below, Inner)),
        findall(at(Place), memberchk(at(Place), Own), At),
        ( is_lemma(Proof), Below \== [], Key \== cyclic -> Seen = [Key-At|Seen0] ; Seen = Seen0 )
    ),
    ( \+ memberchk(at(_), Own), written_at(Written, Goal, Here) -> Notes = [at(Here)|Own] ; Notes = Own ),
    ( var(Inner) -> Inner = Written ; true ),
    foldl(enqueue(Inner, [Key|Above]), Below, Steps-Back0, []-Back),
    length(Below, Count),
    Room is Room0 - Count,
    unfold(Queue, Back, Room, Seen).

enqueue(Written, Above, Proof, [Step|Steps]-[job(Proof, Written, Above, Step)|Back], Steps-Back).

about(rule(_:Goal, _, _, _), Goal).
about(stuck(rule(_:Goal, _, _, _)), Goal).
about(built_in(Goal), Goal).
about(failed(_:Goal), Goal).
about(run(_:Goal, _), Goal).
about(group(Goal, _, _, _), Goal).

proof_clause(rule(_, Clause, _, _), Clause).
proof_clause(stuck(rule(_, Clause, _, _)), Clause).

is_leaf(built_in(_)).
is_leaf(rule(_, _, _, [])).
is_leaf(group(_, _, _, [])).
is_leaf(failed(Module:Goal)) :- \+ users_goal(Module:Goal, _), \+ predicate_property(Module:Goal, meta_predicate(_)).

is_lemma(rule(_, _, _, [_|_])).
is_lemma(failed(Goal)) :- is_defined(Goal).
is_lemma(run(Goal, _)) :- is_defined(Goal).

is_defined(Goal) :- ( users_goal(Goal, _) ; predicate_property(Goal, imported_from(games)) ), !.

written_at(Written, Goal, Place) :- member(Same-Place, Written), Same == Goal, !.
written_at(Written, Goal, Place) :- member(Like-Place, Written), nonvar(Like), \+ Like \= Goal, !.

placed(Clause, Notes) :-
    clause_place(Clause, Place),
    ( Place == none -> Notes = [] ; Notes = [at(Place)] ).

% inside(+Proof, +Above, -Notes, -Below, -Written): one level. Written is left free outside a clause.
inside(built_in(_), _, [kind(built_in)], [], _).
inside(group(_, _, Notes, Below), _, Notes, Below, _).
inside(rule(_:Goal, Clause, Body, Below), _, [kind(rule), bindings(Names)|At], Below, Written) :-
    placed(Clause, At),
    as_written(Clause, (Goal :- Body), Names, Written).
inside(stuck(Rule), Above, Notes, Below, Written) :-
    inside(Rule, Above, Notes, Below, Written).
inside(run(Module:Goal, Called), Above, Notes, Below, Written) :-
    success(Called, Module:Goal, Above, Notes, Below, Written).
inside(failed(Module:Goal), Above, Notes, Below, Written) :-
    copy_term(Goal, Copy),
    failure(Copy, Module, Above, Notes, Below, Written).
inside(_, _, [kind(built_in)], [], _).

negated(\+ Goal, Goal).
negated(not(Goal), Goal).
negated(tnot(Goal), Goal).

collected(findall(_, Goal, _), Goal).
collected(aggregate_all(_, Goal, _), Goal).
collected(bagof(_, Quantified, _), Goal) :- unquantified(Quantified, Goal).
collected(setof(_, Quantified, _), Goal) :- unquantified(Quantified, Goal).

unquantified(Term, Goal) :- ( nonvar(Term), Term = _^Inner -> unquantified(Inner, Goal) ; Goal = Term ).

success(Called, Module:_, _, [kind(negation)], [failed(Module:Goal)], _) :-
    negated(Called, Goal).
success(forall(If, Then), Module:_, _, [kind(every)|More], Below, _) :-
    some(Proofs, ( prove(Module:If, Given), once(prove(Module:Then, Shown)), append(Given, Shown, Proofs) ), Cases, More),
    ( Cases == [] -> Below = [failed(Module:If)] ; append(Cases, Below) ).
success(Called, Module:_, _, [kind(every)|More], Below, _) :-
    collected(Called, Goal),
    some(Proofs, prove(Module:Goal, Proofs), Cases, More),
    ( Cases == [] -> Below = [failed(Module:Goal)] ; append(Cases, Below) ).
success(Called, Module:Answer, Above, Notes, Below, Written) :-
    users_goal(Module:Called, Home),
    ( predicate_property(Home:Called, tabled) -> copy_term(Answer, Goal) ; Goal = Called ),
    by_clause(answers, Home:Goal, Rule),
    Goal =@= Answer,
    \+ circular(Rule, Above),
    inside(Rule, Above, Notes, Below, Written).
success(_, Goal, _, [kind(rule)], Below, _) :-
    outcome_rule(Goal, true, Below).

% A table holds its answers whatever their order, so a clause may lead back to a goal that is being derived.
circular(rule(_, _, _, Proofs), Above) :-
    member(Proof, Proofs),
    (   Proof = run(_:Goal, _)
    ->  copy_term_nat(true-Goal, Claim), variant_sha1(Claim, Key), memberchk(Key, Above)
    ;   circular(Proof, Above)
    ).

failure(Negation, Module, _, [kind(negation)], Below, _) :-
    negated(Negation, Goal),
    prove(Module:Goal, Below).
failure(forall(If, Then), Module, _, [kind(every)], Below, _) :-
    prove(Module:If, Given),
    \+ Module:Then,
    append(Given, [failed(Module:Then)], Below).
failure(Collection, Module, _, [kind(every)|More], Below, _) :-
    collected(Collection, Goal),
    some(Proofs, prove(Module:Goal, Proofs), Cases, More),
    ( Cases == [] -> Below = [failed(Module:Goal)] ; append(Cases, Below) ).
failure(Body, Module, _, Notes, Below, _) :-
    ( Body = (_, _) ; Body = (_ ; _) ; Body = (_ -> _) ; Body = (_ *-> _) ; Body = _:_ ),
    some(group(Body, false, [], Proofs), dead_end(Module:Body, Proofs), Ends, More),
    ( Ends = [group(_, _, _, Below)] -> Notes = [] ; Notes = [kind(clauses)|More], Below = Ends ).
failure(Goal, Module, Above, Notes, Below, Written) :-
    users_goal(Module:Goal, Home),
    most_tried(Most),
    findall(stuck(Rule), limit(Most, by_clause(dead_ends, Home:Goal, Rule)), Ends),
    ( length(Ends, Most) -> Cut = [] ; findall(Skipped, cut_off(Home:Goal, Ends, Skipped), Cut) ),
    (   Ends == []
    ->  Below = [],
        ( nth_clause(Home:Goal, 1, First) -> placed(First, At) ; At = [] ),
        Notes = [kind(no_match)|At]
    ;   Ends = [Only], Cut == []
    ->  inside(Only, Above, Notes, Below, Written)
    ;   map_list_to_pairs(progress, Ends, Scored),
        sort(1, @>=, Scored, Sorted),
        pairs_values(Sorted, Furthest),
        append(Furthest, Cut, All),
        first_few(All, Below, More),
        Notes = [kind(clauses)|More]
    ).
failure(Goal, Module, _, [kind(rule)], Below, _) :-
    outcome_rule(Module:Goal, false, Below).

progress(stuck(rule(_, _, _, Proofs)), Count) :- length(Proofs, Count).

% A clause that matches is either tried, and gets stuck, or cut off.
cut_off(Home:Goal, Ends, group(Goal, false, [kind(cut)|At], [])) :-
    clause(Home:Goal, _, Clause),
    \+ memberchk(stuck(rule(_, Clause, _, _)), Ends),
    placed(Clause, At).

some(Template, Goal, Few, More) :-
    most_tried(Most),
    findall(Template, limit(Most, Goal), All),
    first_few(All, Few, More).

first_few(All, Few, More) :-
    most_shown(Most),
    (   length(Few, Most), append(Few, [Next|Rest], All)
    ->  length([Next|Rest], Count),
        More = [omitted(Count)]
    ;   Few = All,
        More = []
    ).
