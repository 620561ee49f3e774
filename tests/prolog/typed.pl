:- module(typed, [typed/0]).

/** <module> Runs queries from standard input in `user`, as the toplevel would

Each term is shows(Query, Answer). Answer is `true`, or the bindings that
the first solution must have.
*/

typed :-
    read_term(user_input, Term, []),
    (   Term = shows(Query, Answer)
    ->  once(user:Query),
        ( shown(Answer) -> typed ; print_message(error, format("not so: ~q", [Answer])) )
    ;   Term == end_of_file
    ).

shown(true).
shown((First, Rest)) :- shown(First), shown(Rest).
shown(Found = Printed) :- Found =@= Printed.
