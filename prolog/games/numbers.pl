:- module(games_numbers,
          [ exact/2,                    % +Expression, -Rational
            below/2                     % +A, +B
          ]).
:- set_module(base(system)).

/** <module> A user's numbers, without rounding

```
?- [prolog/games/numbers], exact(0.1 + 1/6, Number).
Number = 4r15.
```
*/

%!  exact(+Expression, -Rational) is semidet.
%
%   Fails unless Expression is a finite number, or a sum, difference,
%   product or quotient of such numbers.

exact(Number, Exact) :- rational(Number), !, Exact = Number.
exact(Float, Exact)  :- float(Float), !, meant_by(Float, Exact).
exact(Unbound, _)    :- var(Unbound), !, fail.
exact(-A, Exact)     :- exact(A, X), Exact is -X.
exact(A + B, Exact)  :- exact(A, X), exact(B, Y), Exact is X + Y.
exact(A - B, Exact)  :- exact(A, X), exact(B, Y), Exact is X - Y.
exact(A * B, Exact)  :- exact(A, X), exact(B, Y), Exact is X * Y.
exact(A / B, Exact)  :- exact(A rdiv B, Exact).
exact(A rdiv B, Exact) :- exact(A, X), exact(B, Y), Y =\= 0, Exact is X rdiv Y.

% Fifteen digits or fewer were typed as a decimal; more come from a division such as `P is 1/6`.
meant_by(Float, Exact) :-
    float_class(Float, Class),
    \+ memberchk(Class, [nan, infinite]),
    format(string(Text), "~14e", [Float]),
    (   number_string(Same, Text), Same =:= Float
    ->  split_string(Text, ".e", "+", [Whole, Decimals, Power]),
        string_concat(Whole, Decimals, Figures),
        number_string(Digits, Figures),
        number_string(Exponent, Power),
        Exact is Digits * 10^max(0, Exponent - 14) rdiv 10^max(0, 14 - Exponent)
    ;   Exact is rationalize(Float)
    ).

%!  below(+A, +B) is semidet.
%
%   A < B, for rationals and the two infinities. Plain </2 rounds a very
%   large integer up to infinity.

below(A, B) :-
    (   float(A), rational(B)
    ->  A < 0
    ;   rational(A), float(B)
    ->  B > 0
    ;   A < B
    ).
