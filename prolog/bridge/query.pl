:- module(bridge_query,
          [ answers/4                   % +Text, +Bindings, +Limit, -Reply
          ]).
:- set_module(base(system)).
:- use_module(library(apply), [exclude/3, maplist/3]).
:- use_module(library(lists), [member/2]).
:- use_module(library(pairs), [pairs_keys_values/3]).
:- use_module(library(solution_sequences), [limit/2]).
:- use_module('../games/tables', [forget_tables/0]).
:- use_module(game, [loaded_module/1, read_users_term/3]).
:- use_module(terms, [term_tokens/2, tokens_term/2]).

/** <module> A user's own goal, in the game's module
*/

%!  answers(+Text, +Bindings, +Limit, -Reply) is det.
%
%   Reply is [Names, Rows, Output]: the goal's free variables, their
%   values in each answer as tokens, and what the goal printed. Bindings
%   is [Names, Tokens] for the variables that Python fills in.

answers(Text, [Given, Tokens], Limit, [Shown, Rows, Output]) :-
    loaded_module(Module),
    offer_core(Module),
    read_users_term(Text, Goal, Names),
    tokens_term(Tokens, Values),
    pairs_keys_values(Bindings, Given, Values),
    maplist(bind(Text, Names), Bindings, Bound),
    exclude(unwanted(Bound), Names, Free),
    maplist(name_and_variable, Free, Pairs),
    pairs_keys_values(Pairs, Shown, Variables),
    Answer = ( limit(Limit, asked(Module:Goal)), term_tokens(Variables, Row) ),
    % The goal may change the rules' facts, which would leave the tables wrong.
    call_cleanup(with_output_to(string(Output), findall(Row, Answer, Rows)), forget_tables).

asked(Goal) :-
    catch(Goal, Error, true),
    (   var(Error)
    ->  true
    ;   ( Error = unwind(_) ; Error = error(Formal, _), nonvar(Formal), ours(Formal) )
    ->  throw(Error)
    ;   throw(error(game_fault(raised(Error), none), _))
    ).

ours(game_fault(_, _)).
ours(not_applicable(_)).
ours(resource_error(_)).

bind(Text, Names, Given-Value, Name) :-
    atom_string(Name, Given),
    (   memberchk(Name = Variable, Names)
    ->  Variable = Value
    ;   format(string(Message), "the goal has no variable ~w", [Name]),
        throw(error(bad_text(Text, Message, 0), _))
    ).

unwanted(Bound, Name = _) :-
    ( memberchk(Name, Bound) ; sub_atom(Name, 0, 1, _, '_') ),
    !.

name_and_variable(Name = Variable, Text-Variable) :-
    atom_string(Name, Text).

% win/1 and the rest answer too, unless the rules use those names themselves.
offer_core(Module) :-
    module_property(bridge_query, file(Here)),
    absolute_file_name('../games', Core, [relative_to(Here), file_type(prolog), access(read)]),
    use_module(Core, []),
    module_property(games, exports(Exports)),
    forall(( member(Indicator, Exports), \+ current_predicate(Module:Indicator) ),
           Module:import(games:Indicator)).
