:- module(with_rules, [rules/1, example/1]).
:- use_module(library(readutil), [read_file_to_string/3]).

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
