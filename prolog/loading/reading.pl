:- module(loading_reading,
          [ misreading/3,               % +Module, +Start, -Concern
            unread_by/4,                % +Module, +Rules, +Visits, -Concern
            sampled/2                   % +State, -Visits
          ]).
:- set_module(base(system)).
:- use_module(library(apply), [include/3, partition/4]).
:- use_module(library(lists), [append/3, member/2, nth0/3]).
:- use_module(library(solution_sequences), [limit/2]).
:- use_module('../games/contract', [by_rules/1, contract_predicate/1, defined/1, own_predicate/2, provider/2]).
:- use_module('../games/faults', []).
:- use_module(program, [harmless/2, program_module/1, reached/3, reached_goal/3]).
:- autoload(trial, [bounded/2, trial_opening/3, trial_plays/2, undoing/1]).

/** <module> Signs that a file means another game than our contract reads in it

The tests look at structure and behaviour, so they work in any language.
None is sure, so each concern is warning(Text, Predicate).
*/

%!  misreading(+Module, +Start, -Concern) is nondet.
%
%   Start is given(State) or `none`.

misreading(Module, Start, Concern) :-
    start_state(Start, State),
    (   no_first_move(Start, State, Concern)
    ;   findall(Source:Name/Arity, ( provider(Name, Source:Head), functor(Head, Name, Arity) ), Rules),
        findall(Predicate, ( unused(Module, Rules, Predicate), has_clauses(Predicate) ), Unused),
        Unused \== [],
        sampled(State, Visits),
        ( defined(ending) -> Ends = declared ; Ends = by_default ),
        unread_among(Unused, Ends, Visits, Concern)
    ).

has_clauses(Module:Name/Arity) :-
    functor(Head, Name, Arity),
    \+ predicate_property(Module:Head, number_of_clauses(0)).

%!  unread_by(+Module, +Rules, +Visits, -Concern) is nondet.
%
%   For a convention whose games end where the moves do. Rules lists the
%   Name/Arity that it may call, the generator of moves first.

unread_by(Module, [Generator|Others], Visits, Concern) :-
    findall(Module:Rule, member(Rule, [Generator|Others]), Rules),
    findall(Home:Name, ( unused(Module, Rules, Home:Name), \+ reached(Home, Name, _:Generator) ), Unused),
    unread_among(Unused, with(Generator), Visits, Concern).

unread_among(Unused, Ends, Visits, Concern) :-
    statistics(inferences, Before),
    limit(3, ( member(Predicate, Unused),
               statistics(inferences, Now),
               Now - Before < 3_000_000,
               once(unread_ending(Predicate, Ends, Visits, Concern)) )).

start_state(given(State), State).
start_state(none, State) :-
    bounded(by_rules(initial(State)), 1_000_000),
    nonvar(State).

%!  sampled(+State, -Visits) is semidet.
%
%   State-Node for the opening and for some plays, the start first.

sampled(State, Visits) :-
    affordable(2_000_000, Inferences),
    undoing(bounded(( trial_opening(State, 100, Opening), trial_plays(State, Plays) ), Inferences)),
    append(Opening, Plays, All),
    sort(1, @<, All, Distinct),
    Opening = [First|_],
    Visits = [First|Distinct].

no_first_move(Start, State, warning(Text, Module:Name/Arity)) :-
    stuck(State),
    \+ ( Start = given(_), start_state(none, Own), Own \=@= State, alike(Own, State) ),
    provider(move, Module:Head),
    functor(Head, Name, Arity),
    games_faults:brief(State, Shown),
    (   between(2, Arity, Index), arg(Index, Head, State), undoing(bounded(Module:Head, 20_000))
    ->  format(string(Why), "; it does take that as argument ~d, but the state must come first", [Index])
    ;   Why = ""
    ),
    format(string(Text), "~q gives no move at the start, ~s, so the game is over before it begins~s",
           [Name/Arity, Shown, Why]).

% The user has asked about a position of the same form as the file's own start.
alike(Own, Given) :-
    \+ stuck(Own),
    (   number(Own) -> number(Given)
    ;   is_list(Own) -> is_list(Given)
    ;   atomic(Own) -> atomic(Given)
    ;   compound(Given), compound_name_arity(Own, Name, Arity), compound_name_arity(Given, Name, Arity)
    ).

% Rules that assert may keep memory with each inference, so they get fewer.
affordable(Wanted, Inferences) :-
    (   provider(move, Module:Head), reached_goal(Module, Head, system:Goal), functor(Goal, Name, _, _),
        memberchk(Name, [assert, asserta, assertz])
    ->  Inferences is Wanted // 100
    ;   Inferences = Wanted
    ).

stuck(State) :-
    \+ defined(choice),
    affordable(200_000, Inferences),
    undoing(bounded(\+ ( by_rules(move(State, _, _)) ; by_rules(ending(State, _)) ; by_rules(chance(State, _, _, _)) ),
                    Inferences)).

% A predicate that the rules never call, and that can be tried without harm.
unused(Module, Rules, Home:Name/Arity) :-
    findall(Used, ( member(Source:Rule, Rules), reached(Source, Rule, Used) ), Called),
    findall(Other, ( program_module(Other), Other \== Module ), Others),
    member(Home, [Module|Others]),
    setof(Indicator, own_predicate(Home, Indicator), Own),
    member(Name/Arity, Own),
    between(1, 3, Arity),
    \+ memberchk(Home:Name/Arity, Called),
    \+ contract_predicate(Name/Arity),
    \+ memberchk(Name, [initial_state, initialize, initialise, init, start]),
    functor(Goal, Name, Arity),
    % Tabling and loops make predicates of their own.
    \+ ( member(Mark, [$, ' ', '__']), sub_atom(Name, _, _, _, Mark) ),
    harmless(Home, Goal).

unread_ending(Module:Name/Arity, Ends, Visits, warning(Text, Module:Name/Arity)) :-
    functor(Head, Name, Arity),
    Visits = [Start-_|_],
    arg(_, Head, Part),
    aspect(Start, Aspect),
    Whole = test(Aspect, Part, Module:Head),
    (   searches(Module, Head)
    ->  Ends == by_default,
        Test = test(Aspect, Part, loading_reading:base_case(Module:Head))
    ;   Test = Whole
    ),
    catch(( partition(visit_passes(Test), Visits, Marked, [_|_]),
            suspect(Ends, Test, Start, Marked, Visits, Example, Effect) ),
          undecided, fail),
    \+ catch(tells_who_wins(Whole, Visits), undecided, fail),
    games_faults:brief(Example, Shown),
    format(string(Text), "the rules never call ~q, which holds for ~s and not for every position. ~s",
           [Name/Arity, Shown, Effect]).

% A predicate may be about the state, or about a part of it such as the board.
aspect(_, whole).
aspect(State, part(Index)) :-
    ( is_list(State) -> State = [_, _], member(Index, [first, second]) ; compound(State), arg(Index, State, _) ),
    seen_as(part(Index), State, Part),
    \+ atom(Part).

seen_as(whole, State, State).
seen_as(part(first), [Part, _], Part) :- !.
seen_as(part(second), [_, Part], Part) :- !.
seen_as(part(Index), State, Part) :- integer(Index), compound(State), arg(Index, State, Part).

searches(Module, Body) :-
    provider(move, Source:Move),
    functor(Move, Name, Arity),
    reached_goal(Module, Body, Source:Goal),
    functor(Goal, Name, Arity, _),
    !.

% The file's own search says, in its clauses that make no move, where the game ends.
base_case(Module:Head) :-
    functor(Head, Name, Arity),
    functor(Any, Name, Arity),
    clause(Module:Any, Body),
    ( Body == true -> true ; \+ searches(Module, Body) ),
    Any = Head,
    call(Module:Body).

visit_passes(Test, State-_) :-
    passes(Test, State).

passes(Test, State) :-
    copy_term(State-Test, Copy-test(Aspect, Part, Goal)),
    seen_as(Aspect, Copy, Part),
    (   bounded(with_output_to(string(_), ( Goal -> Holds = true ; Holds = false )), 50_000)
    ->  Holds == true
    ;   throw(undecided)
    ).

suspect(Ends, Test, Start, Marked, Visits, Example, Effect) :-
    include(in_play, Marked, Playing),
    (   Ends = with(Generator)
    ->  \+ passes(Test, Start),
        Playing = [Example-_|_],
        format(string(Effect), "If that ends the game, make ~q fail there: as it is, play goes on", [Generator])
    ;   Ends == declared
    ->  \+ passes(Test, Start),
        Playing = [Example-_|_],
        forall(( member(_-turn(_, Moves), Playing), member(_-at(_, Next, _), Moves) ), passes(Test, Next)),
        Effect = "If that ends the game, say so in ending/2: as it is, play goes on from there"
    ;   member(Example-_, Playing), Example \=@= Start
    ->  % To hold just where there is a move says nothing new.
        \+ ( include(in_play, Visits, All), All == Marked ),
        Effect = "If it says when the game is over, write ending/2: as it is, play goes on until a player has no move"
    ;   Playing == [],
        \+ defined(stuck),
        Marked = [Example-_|_],
        Effect = "If it says who has won, write ending/2 or stuck/1: as it is, whoever cannot move loses"
    ).

in_play(_-Node) :-
    Node \= end(_, _).

% It picks out the won positions, or the lost ones, of the very game that we read.
tells_who_wins(Test, Visits) :-
    \+ defined(ending),
    member(Sense, [won, lost]),
    forall(member(State-Node, Visits), ( won(Sense, Test, State) -> has_win(Node, Sense, Test) ; \+ has_win(Node, Sense, Test) )),
    % In a game that is only a few moves long, an ending may do so by chance.
    ( Test = test(_, _, Module:Head), searches(Module, Head) ; member(_-Node, Visits), deep(Node, Visits, 2) ),
    !.

won(won, Test, State) :- passes(Test, State).
won(lost, Test, State) :- \+ passes(Test, State).

has_win(end(Payoffs, Seat), _, _) :-
    integer(Seat),
    nth0(Seat, Payoffs, 1).
has_win(turn(_, Moves), Sense, Test) :-
    member(_-at(_, Next, _), Moves),
    \+ won(Sense, Test, Next).

deep(_, _, 0) :- !.
deep(turn(_, Moves), Visits, Depth) :-
    Less is Depth - 1,
    forall(member(_-at(_, Next, _), Moves), ( memberchk(Next-Node, Visits) -> deep(Node, Visits, Less) ; true )).
