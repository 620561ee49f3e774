:- module(bridge_wire,
          [ write_json/2,               % +Stream, +Reply
            position_text/2,            % +Position, -Text
            text_position/2,            % +Text, -Position
            move_text/2                 % +Move, -Text
          ]).
:- set_module(base(system)).
:- set_prolog_flag(optimise, true).
:- use_module(library(lists), [member/2]).

/** <module> How replies, positions and moves are written for Python

library(http/json) is several times slower, rounds rationals, and has
moved between versions.
*/

%!  write_json(+Stream, +Reply) is det.
%
%   Reply is a number, a string, an atom, a list, object(KeyValuePairs),
%   move(Term) or position(Position). The atoms true, false and null
%   stand for themselves. Fractions and large integers are written as
%   {"/": [Top, Bottom]} in hexadecimal.

write_json(Out, Integer) :- integer(Integer), abs(Integer) < 1 << 59, !, write(Out, Integer).
write_json(Out, String) :- string(String), !, write_string(Out, String).
write_json(Out, []) :- !, write(Out, '[]').
write_json(Out, [First|Rest]) :- !, put_char(Out, '['), write_json(Out, First), write_rest(Rest, Out).
write_json(Out, move(Move)) :- !, move_text(Move, Text), write_move(Out, Text).
write_json(Out, position(Position)) :- !, position_text(Position, Text), write_string(Out, Text).
write_json(Out, Atom) :-
    atom(Atom),
    !,
    ( memberchk(Atom, [true, false, null]) -> write(Out, Atom) ; write_string(Out, Atom) ).
write_json(Out, Rational) :-
    rational(Rational, Top, Bottom),
    !,
    format(Out, '{"/":["~16r","~16r"]}', [Top, Bottom]).
write_json(Out, Float) :-
    float(Float),
    !,
    (   float_class(Float, infinite)
    ->  ( Float > 0 -> write(Out, 'Infinity') ; write(Out, '-Infinity') )
    ;   float_class(Float, nan)
    ->  write(Out, 'NaN')
    ;   format(Out, "~17e", [Float])
    ).
write_json(Out, object(Pairs)) :-
    !,
    put_char(Out, '{'),
    write_pairs(Pairs, Out),
    put_char(Out, '}').
write_json(_, Other) :-
    throw(error(type_error(reply, Other), _)).

write_rest([], Out) :- put_char(Out, ']').
write_rest([Item|Items], Out) :- put_char(Out, ','), write_json(Out, Item), write_rest(Items, Out).

write_pairs([], _).
write_pairs([Key-Value|Pairs], Out) :-
    write_string(Out, Key),
    put_char(Out, :),
    write_json(Out, Value),
    ( Pairs == [] -> true ; put_char(Out, ',') ),
    write_pairs(Pairs, Out).

% How other characters are quoted depends on the version and the locale, so Python spells those moves anew.
write_move(Out, Text) :-
    (   split_string(Text, "", "(),0123456789_abcdefghijklmnopqrstuvwxyz[]'-+/ ABCDEFGHIJKLMNOPQRSTUVWXYZ", [""])
    ->  write_string(Out, Text)
    ;   write_json(Out, object(['\''-Text]))
    ).

% Python's reader accepts the other control characters as they are.
write_string(Out, Text) :-
    put_char(Out, '"'),
    (   split_string(Text, "\"\\\n", "", [Whole]),
        string_length(Whole, Length),
        string_length(Text, Length)
    ->  write(Out, Text)
    ;   atom_codes(Text, Codes),
        forall(member(Code, Codes), put_escaped(Out, Code))
    ),
    put_char(Out, '"').

put_escaped(Out, Code) :-
    (   ( Code < 32 ; Code =:= 0'" ; Code =:= 0'\\ )
    ->  Padded is 0x10000 + Code,
        format(string(Hex), "~16r", [Padded]),
        sub_string(Hex, 1, 4, 0, Digits),
        format(Out, "\\u~s", [Digits])
    ;   put_code(Out, Code)
    ).

%!  position_text(+Position, -Text:string) is det.
%!  text_position(+Text:string, -Position) is det.
%
%   Equal positions have equal texts, which any worker can read. The
%   moves played are left out.

position_text(at(Turn, State, _), Text) :-
    format(string(Text), "~k", [Turn-State]).

text_position(Text, at(Turn, State, [])) :-
    term_string(Turn-State, Text, [module(bridge_wire)]).

%!  move_text(+Move, -Text:string) is det.
%
%   A move in the standard notation, whatever operators the rules
%   declare. A name made of letters is never written as an operator.

move_text(Move, Text) :-
    format(string(Text), "~W",
           [Move, [quoted(true), numbervars(true), priority(999), module(bridge_notation)]]).

:- set_module(bridge_notation:base(system)).
:- forall(( current_op(_, Type, system:Name), atom_codes(Name, [First|_]), code_type(First, alpha) ),
          op(0, Type, bridge_notation:Name)).
