:- module(bridge_terms,
          [ term_tokens/2,              % +Term, -Tokens
            tokens_term/2               % +Tokens, -Term
          ]).
:- set_module(base(system)).
:- use_module(library(apply), [foldl/4]).
:- use_module(library(lists), [append/3, reverse/2]).
:- use_module('../games/faults', [refuse/1]).

/** <module> Any term, exactly, as a flat list in postfix order

A flat list has no depth for either side's reader to overflow on.
pysolve/bridge/codec.py is the other half.
*/

games_faults:words(cannot_return(What), none, "the answer holds ~w, which has no Python form", [What],
                   "leave that variable out, or start its name with an underscore").

%!  term_tokens(+Term, -Tokens) is det.
%
%   A token is a number, ["a", Atom], ["s", String], ["v", Number],
%   ["l", Length] or ["t", Name, Arity].

term_tokens(Term, Tokens) :-
    (   cyclic_term(Term)
    ->  refuse(cannot_return('a cyclic term'))
    ;   term_attvars(Term, [_|_])
    ->  refuse(cannot_return('a constraint'))
    ;   term_variables(Term, Variables),
        findall(Found, ( foldl(mark, Variables, 0, _), phrase(tokens(Term), Found) ), [Tokens])
    ).

mark(Variable, Number, Next) :-
    put_attr(Variable, bridge_terms, Number),
    Next is Number + 1.

tokens(Variable) --> { get_attr(Variable, bridge_terms, Number) }, !, [["v", Number]].
tokens(Number)   --> { number(Number) }, !, [Number].
tokens(String)   --> { string(String) }, !, [["s", String]].
tokens(List)     --> { is_list(List) }, !, all(List), { length(List, Length) }, [["l", Length]].
tokens(Atom)     --> { atom(Atom), atom_string(Atom, Text) }, !, [["a", Text]].
tokens(Compound) -->
    { compound(Compound), \+ is_dict(Compound), compound_name_arguments(Compound, Name, Arguments), atom(Name) },
    !,
    all(Arguments),
    { atom_string(Name, Text), length(Arguments, Arity) },
    [["t", Text, Arity]].
tokens(_) --> { refuse(cannot_return('a stream, a dict or another special object')) }.

all([]) --> [].
all([Term|Terms]) --> tokens(Term), all(Terms).

%!  tokens_term(+Tokens, -Term) is det.
%
%   The reverse. ["m", Text] is a move in the standard notation.

tokens_term(Tokens, Term) :-
    foldl(push(_Variables), Tokens, [], [Term]).

push(_, Number, Stack, [Number|Stack]) :- number(Number), !.
push(_, ["s", String], Stack, [String|Stack]) :- !.
push(_, ["a", Text], Stack, [Atom|Stack]) :- !, atom_string(Atom, Text).
push(_, ["m", Text], Stack, [Move|Stack]) :- !, term_string(Move, Text, [module(bridge_terms)]).
push(Variables, ["v", Name], Stack, [Variable|Stack]) :- !, memberchk(Name-Variable, Variables).
push(_, ["l", Length], Stack0, [List|Stack]) :- !, pop(Length, Stack0, List, Stack).
push(_, ["t", Text, Arity], Stack0, [Compound|Stack]) :-
    pop(Arity, Stack0, Arguments, Stack),
    atom_string(Name, Text),
    compound_name_arguments(Compound, Name, Arguments).

pop(Count, Stack0, Items, Stack) :-
    length(Reversed, Count),
    append(Reversed, Stack, Stack0),
    reverse(Reversed, Items).
