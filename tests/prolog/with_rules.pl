:- module(with_rules, [rules/1, example/1, playing/3]).
:- use_module(library(readutil), [read_file_to_string/3]).
:- use_module('../../prolog/games/session', [answer/4]).

/** <module> Puts one game at a time into `user`, as consulting it would
*/

%!  rules(+Text) is det.

rules(Text) :-
    setup_call_cleanup(open_string(Text, In), load_files(user:rules_under_test, [stream(In)]), close(In)).

%!  example(+Name) is det.

example(Name) :-
    module_property(with_rules, file(Here)),
    atomic_list_concat(['../../examples/', Name, '.pl'], Relative),
    absolute_file_name(Relative, Path, [relative_to(Here)]),
    read_file_to_string(Path, Text, []),
    rules(Text).

%!  playing(+Rules, +State, -Position) is det.
%
%   Rules is a text, or the name of an example.

playing(Rules, State, Position) :-
    ( string(Rules) -> rules(Rules) ; example(Rules) ),
    answer(any, State, Position, true).
