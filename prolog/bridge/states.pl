:- module(bridge_states,
          [ given_state/2,              % +Given, -State
            state_of/2,                 % +Text, -Tokens
            about/2                     % +Text, -About
          ]).
:- set_module(base(system)).
:- use_module(library(lists), [member/2]).
:- use_module('../games/contract', [by_rules/1]).
:- use_module('../games/positions', [node/2]).
:- use_module(terms, [term_tokens/2]).
:- use_module(wire, [text_position/2]).

/** <module> States and moves as data, for a strategy that is written in Python

Text is a position as position_text/2 writes it.
*/

%!  given_state(+Given, -State) is det.
%
%   Given is ["position", Text], or ["term", Text] with the state itself.

given_state(["position", Text], State) :-
    !,
    text_position(Text, at(_, State, _)).
given_state(["term", Text], State) :-
    term_string(State, Text).

%!  state_of(+Text, -Tokens) is det.

state_of(Text, Tokens) :-
    text_position(Text, at(_, State, _)),
    term_tokens(State, Tokens).

%!  about(+Text, -About) is det.
%
%   About is [Mover, Ending, Moves]. The first two are what to_move/2 and
%   ending/2 say, or null. A move is [Move, Probability, State, Position].

about(Text, [Mover, Ending, Moves]) :-
    text_position(Text, Position),
    Position = at(_, State, _),
    first_answer(Player, to_move(State, Player), Mover),
    first_answer(Result, ending(State, Result), Ending),
    node(Position, Node),
    findall([MoveTokens, Probability, StateTokens, position(Next)],
            (   move_of(Node, Probability, Move-Next),
                Next = at(_, NextState, _),
                term_tokens(Move, MoveTokens),
                term_tokens(NextState, StateTokens)
            ),
            Moves).

first_answer(Template, Goal, Tokens) :-
    ( by_rules(Goal) -> term_tokens(Template, Tokens) ; Tokens = null ).

move_of(turn(_, Moves), null, Move) :- member(Move, Moves).
move_of(chance(Outcomes), Probability, Move) :- member(Probability-Move, Outcomes).
