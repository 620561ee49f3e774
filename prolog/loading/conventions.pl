:- module(loading_conventions,
          [ use_convention/0,
            use_convention/1,           % +Name
            adopt/4,                    % +Modules, +Wanted, +Start, -Found
            convention/3                % ?Name, ?Title, ?Needs
          ]).
:- set_module(base(system)).
:- use_module(library(lists), [member/2]).
:- use_module('../games/faults', [fault/1, refuse/1, wording/4]).
:- use_module('../games/session', [keep_rules/2]).
:- use_module(host, [has/2, lacking/3, set_host/1]).
:- autoload(trial, [trial_plays/2, undoing/1, unsearchable/2]).

/** <module> Rules that follow a textbook's convention, taken as they are

```
?- [prolog/games, prolog/loading/conventions, tests/outside/games/levesque_race], use_convention.
% read in Levesque's convention
?- win(0-ann).
true.
```

The adapter for a convention is the file of its name, in this folder. It
defines the rules contract over the user's predicates, and may define:

  - prepare(+Start), run before the contract is read
  - confirm(+Visits), which throws if trial plays belie a guess
  - remark(-Text), on what it inferred
  - concern(+Visits, -Concern), a warning as in reading.pl
  - lists_moves(+State, -Goal), the user's goal whose last argument is the list
  - own_state(+Given, -State) and with_mover(+State0, +Player, -State)
  - needs_turn(-Text), if the file does not say who starts
*/

%!  convention(?Name, ?Title, ?Needs) is nondet.
%
%   A file follows the convention if it defines one predicate of each
%   list in Needs.

convention(levesque, "Levesque's convention", [[legal_move/4], [game_over/3], [player/1]]).
convention(toronto, "the Toronto course's convention", [[moves/3], [nextState/5], [terminal/1], [winner/2]]).
convention(porto, "the Porto course's convention", [[valid_moves/2, valid_moves/3], [move/3, move/4], [game_over/2, game_over/3]]).
convention(sterling_shapiro, "Sterling and Shapiro's convention", [[move/2], [move/3], [game_over/3], [next_player/2]]).
convention(bratko, "Bratko's convention", [[moves/2], [staticval/2, utility/2], [max_to_move/1, min_to_move/1]]).
convention(utility, "the move/utility variant of Bratko's convention",
           [[move/2], [utility/2, staticval/2], [max_to_move/1, min_to_move/1]]).
convention(gdl, "GDL's convention", [[role/1], [legal/2], [next/1], [terminal/0], [goal/2]]).
convention(gdl_simultaneous, "GDL's convention, with simultaneous moves", Needs) :-
    convention(gdl, _, Needs).

% Predicates that shape the game, though a file may lack them.
may_use(Indicator) :-
    member(Indicator, [initial/1, initial_state/1, initial_state/2, initialize/2, initialize/3, initialise/3, init/1,
                       terminal/1, tie/1]).

games_faults:words(unknown_convention(Name), none, "there is no convention ~w", [Name], Hint) :-
    findall(Known, convention(Known, _, _), Names),
    atomic_list_concat(Names, ', ', List),
    format(string(Hint), "the conventions are ~w, and native for none of them", [List]).
games_faults:words(not_in_convention(Title, Lacking), none, "the rules do not follow ~s: they lack ~w",
                   [Title, Lacking], "").
games_faults:words(no_convention, none, "the rules follow no known convention", [], "").
games_faults:words(two_conventions(A, B), none, "the rules fit two conventions, ~w and ~w", [A, B],
                   "choose one with --convention").
games_faults:words(failed_trial(Title, Fault), Predicate, "these rules look like ~s, but in a trial call ~s",
                   [Title, Message], Hint) :-
    wording(Fault, Predicate, Message, Hint).

%!  use_convention is det.
%!  use_convention(+Name) is det.
%
%   The calling module's later questions go through the adapter that fits
%   its rules, or the one named. Call it again after editing.

:- module_transparent use_convention/0, use_convention/1.

use_convention :-
    use_convention(guess).

use_convention(Wanted) :-
    context_module(Caller),
    (   adopt([Caller, user], Wanted, none, found(Adapter, Owner, _, _, Note))
    ->  keep_rules(Adapter, Owner),
        print_message(informational, format("~s", [Note]))
    ;   fault(no_convention)
    ).

%!  adopt(+Modules, +Wanted, +Start, -Found) is semidet.
%
%   Make the core play the game in one of Modules. Wanted is a name, or
%   `guess`, which fails if no convention fits. Start is given(State) or
%   `none`. Found is found(Adapter, Module, Predicates, Visits, Note).

adopt(Modules, guess, Start, Found) :-
    !,
    member(Module, Modules),
    findall(Name, ( fits(Module, Name), \+ gives_way(Name, Module) ), [Name|Others]),
    !,
    (   member(Other, Others), Name-Other \== bratko-utility
    ->  fault(two_conventions(Name, Other))
    ;   adopt_as(Name, Module, guessed, Start, Found)
    ).
adopt(Modules, Name, Start, Found) :-
    (   \+ convention(Name, _, _)
    ->  refuse(unknown_convention(Name))
    ;   member(Module, Modules), fits(Module, Name)
    ->  adopt_as(Name, Module, named, Start, Found)
    ;   Modules = [Main|_],
        once(convention(Name, Title, Needs)),
        lacking(Main, Needs, Unmet),
        atomic_list_concat(Unmet, ', ', Lacking),
        fault(not_in_convention(Title, Lacking))
    ).

% Trial plays choose between the two kinds of GDL, and game_over/3 is Levesque's before it is anyone else's.
gives_way(gdl_simultaneous, _).
gives_way(porto, Module) :-
    \+ has(Module, game_over/2),
    member(Other, [levesque, toronto, bratko, utility]),
    fits(Module, Other).
gives_way(sterling_shapiro, Module) :-
    fits(Module, Other),
    Other \== sterling_shapiro.

fits(Module, Name) :-
    convention(Name, _, Needs),
    lacking(Module, Needs, []).

adopt_as(Name, Module, How, Start, Found) :-
    once(convention(Name, Title, Needs)),
    set_host(Module),
    load_adapter(Name, Adapter),
    catch(tried(Adapter, How, Start, Visits), error(game_fault(Fault, _), Context), failed(Title, Fault, Context)),
    (   Name == gdl, memberchk(_-fault(simultaneous_step), Visits)
    ->  adopt_as(gdl_simultaneous, Module, How, Start, Found)
    ;   findall(Used, ( ( member(Choices, Needs), member(Used, Choices) ; may_use(Used) ), has(Module, Used) ),
                Predicates),
        ( current_predicate(Adapter:remark/1) -> Adapter:remark(Remark) ; Remark = "" ),
        format(string(Note), "read in ~s~s", [Title, Remark]),
        Found = found(Adapter, Module, Predicates, Visits, Note)
    ).

% An adapter is loaded afresh, as its optional clauses depend on the user's file.
load_adapter(Name, Adapter) :-
    module_property(loading_conventions, file(Here)),
    absolute_file_name(Name, File, [relative_to(Here), file_type(prolog), access(read)]),
    load_files(File, [imports([])]),
    atom_concat(loading_, Name, Adapter).

tried(Adapter, How, Start, Visits) :-
    ( current_predicate(Adapter:prepare/1) -> Adapter:prepare(Start) ; true ),
    keep_rules(Adapter, Adapter),
    (   trial_start(Adapter, Start, State)
    ->  undoing(( trial_plays(State, Visits), ( unsearchable(Visits, Flaw) -> fault(Flaw) ; true ) )),
        (   Visits = [_-fault(Fault)|_], Fault \== simultaneous_step, Fault \= raised(_)
        ->  fault(Fault)
        ;   How == guessed, current_predicate(Adapter:confirm/1)
        ->  Adapter:confirm(Visits)
        ;   true
        )
    ;   Visits = []
    ).

trial_start(Adapter, given(Given), State) :-
    ( current_predicate(Adapter:own_state/2) -> Adapter:own_state(Given, State) ; State = Given ).
trial_start(Adapter, none, State) :-
    current_predicate(Adapter:initial/1),
    catch(once(Adapter:initial(State)), error(Formal, Context), raised(error(Formal, Context))).

raised(error(game_fault(Fault, _), _)) :- !, fault(Fault).
raised(error(resource_error(What), Context)) :- !, throw(error(resource_error(What), Context)).
raised(Error) :- fault(raised(Error)).

% An error that the rules raised is reported as in any other file, with its line.
failed(Title, Fault, Context) :-
    ( memberchk(Fault, [raised(_), left_recursion(_, _)]) -> Reported = Fault ; Reported = failed_trial(Title, Fault) ),
    throw(error(game_fault(Reported, none), Context)).
