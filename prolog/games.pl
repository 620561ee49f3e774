:- module(games,
          [ win/1,                      % +State
            lose/1,                     % +State
            draw/1,                     % +State
            value/3,                    % +State, ?Player, -Value
            value_bounds/4,             % +State, ?Player, -Low, -High
            best_move/2,                % +State, -Move
            proof_tree/2,               % +State, -Proof
            nim_value/2,                % +State, -Nim
            minimax/3,                  % +State, -Move, -Value
            alphabeta/3,                % +State, -Move, -Value
            alphabeta/4,                % +State, -Move, -Value, +Options
            maxn/3,                     % +State, -Move, -Values
            clairvoyant/3,              % +State, -Move, -Value
            why/1,                      % :Goal
            derivation/2                % :Goal, -Tree
          ]).
:- set_module(base(system)).
:- use_module(games/clairvoyance, [clairvoyant/3]).
:- use_module(games/session, [answer/4, asked_for/2]).
:- use_module(games/tree_search, [textbook_move/5]).
:- use_module(games/values, [guarantee/5, chosen_move/3]).
:- use_module(games/winning, [outcome/2]).
:- autoload('games/derivation', [derivation/4]).
:- autoload('games/derivation_text', [print_derivation/2]).
:- autoload('games/proofs', [proof/2]).
:- autoload('games/sums', [position_nim/2]).

/** <module> Who wins a game, from its rules

Load this module, consult a rules file, and ask:

```
?- use_module('prolog/games'), consult('examples/grundy.pl').
?- lose([7]).
true.
?- alphabeta([6], Move, Value).
Move = split(6, 2),
Value = 1.
```

docs/prolog-rules.md says what a rules file defines. Without to_move/2
the first player is to move. Every question reads the calling module's
rules afresh, and a fault in them throws: failure only ever means false.
*/

:- module_transparent win/1, lose/1, draw/1, value/3, value_bounds/4, best_move/2, proof_tree/2, nim_value/2,
                      minimax/3, alphabeta/3, alphabeta/4, maxn/3, ask/3.

:- meta_predicate why(:), derivation(:, -).

ask(State, Position, Goal) :-
    answer(perfect, State, Position, games:Goal).

%!  win(+State) is semidet.
%!  lose(+State) is semidet.
%!  draw(+State) is semidet.
%
%   The player to move can force a win; the others can force that
%   player to lose; or neither.

win(State)  :- ask(State, Position, outcome(Position, win)).
lose(State) :- ask(State, Position, outcome(Position, loss)).
draw(State) :- ask(State, Position, outcome(Position, draw)).

%!  value(+State, +Player, -Value) is det.
%!  value(+State, -Player, -Value) is multi.
%
%   Player can guarantee Value, whatever the others do. It is a float
%   only where chance inside a cycle leaves it between two bounds.

value(State, Player, Value) :-
    value_bounds(State, Player, Low, High),
    (   Low =:= High
    ->  Value = Low
    ;   Value is float((Low + High) rdiv 2)
    ).

%!  value_bounds(+State, +Player, -Low, -High) is det.
%!  value_bounds(+State, -Player, -Low, -High) is multi.
%
%   The value lies between two rationals, at most 2e-12 apart.

value_bounds(State, Player, Low, High) :-
    ask(State, Position, ( asked_for(Player, Seat), guarantee(auto, Position, Seat, Low0, High0) )),
    Low-High = Low0-High0.

%!  best_move(+State, -Move) is semidet.
%
%   Move keeps the mover's value, and makes progress towards it. Fails
%   where no player has a move.

best_move(State, Move) :-
    ask(State, Position, chosen_move(auto, Position, Chosen-_)),
    Move = Chosen.

%!  proof_tree(+State, -Proof) is det.
%
%   Proof is win(Player, Tree), loss(Player, Tree) or draw(Player,
%   NoLoss, NoWin), for the player to move. games/proofs.pl gives the
%   form of a tree.

proof_tree(State, Proof) :-
    ask(State, Position, proof(Position, Proof)).

%!  nim_value(+State, -Nim) is det.
%
%   State plays like one heap of Nim chips, so it is lost exactly when
%   Nim is 0. The game must be impartial, and parts/2 makes this quick.

nim_value(State, Nim) :-
    ask(State, Position, position_nim(Position, Found)),
    Nim = Found.

%!  minimax(+State, -Move, -Value) is det.
%!  alphabeta(+State, -Move, -Value) is det.
%!  alphabeta(+State, -Move, -Value, +Options) is det.
%
%   The textbook searches, for the player to move. Move is the first
%   best move, or `none` where no player has one. Options chooses
%   cutoff(equal), the default, or cutoff(strict), and may limit the
%   search: see games/tree_search.pl.

minimax(State, Move, Value) :-
    ask(State, Position, textbook_move(minimax, [], Position, Move, Value)).

alphabeta(State, Move, Value) :-
    alphabeta(State, Move, Value, []).

alphabeta(State, Move, Value, Options) :-
    ask(State, Position, textbook_move(alphabeta, Options, Position, Move, Value)).

%!  maxn(+State, -Move, -Values) is det.
%
%   Values are the payoffs when each player maximises their own.

maxn(State, Move, Values) :-
    ask(State, Position, textbook_move(maxn, [], Position, Move, Values)).

%!  why(:Goal) is det.
%
%   Print a derivation of the first answer to Goal, or of its failure.

why(Module:Goal) :-
    once(derivation(Module:Goal, true, 80, Tree)),
    print_derivation(Module, Tree).

%!  derivation(:Goal, -Tree) is multi.
%
%   A tree for each answer to Goal, or one for its failure if it has
%   none. games/derivation.pl gives the form of a tree.

derivation(Goal, Tree) :-
    derivation(Goal, true, 1000, Tree).

%!  clairvoyant(+State, -Move, -Value) is nondet.
%
%   An estimate for a game with views: see games/clairvoyance.pl.
