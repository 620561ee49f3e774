:- module(loading_host,
          [ set_host/1,                 % +Module
            host/1,                     % -Module
            has/1,                      % +Name/Arity
            has/2,                      % +Module, +Name/Arity
            lacking/3,                  % +Module, +Needs, -Texts
            theirs/1,                   % +Goal
            holds/1,                    % +Goal
            first/2,                    % +Goal, -Answer
            blame/3,                    % +Name/Arity, +Format, +Terms
            blame/4,                    % +Name/Arity, +Format, +Terms, +Hint
            ending_name/1,              % ?Name
            draw_word/1                 % +Term
          ]).
:- set_module(base(system)).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [member/2]).
:- use_module('../games/faults', [fault/1]).

/** <module> The user's file, as an adapter calls it
*/

%!  set_host(+Module) is det.
%!  host(-Module) is semidet.
%
%   The module that holds the user's predicates.

:- dynamic host/1.

set_host(Module) :-
    retractall(host(_)),
    assertz(host(Module)).

%!  has(+Indicator) is semidet.
%!  has(+Module, +Indicator) is semidet.
%
%   The user's own code, and not a library, defines this predicate.

has(Indicator) :-
    host(Module),
    has(Module, Indicator).

has(Module, Name/Arity) :-
    current_predicate(Module:Name/Arity),
    functor(Head, Name, Arity),
    predicate_property(Module:Head, implementation_module(Home)),
    module_property(Home, class(user)),
    \+ ( memberchk(Home, [games, user]), Module \== Home ),
    !.

%!  lacking(+Module, +Needs, -Texts) is det.
%
%   A text for each list in Needs of which Module has no predicate.

lacking(Module, Needs, Texts) :-
    findall(Text,
            ( member(Choices, Needs),
              \+ ( member(Indicator, Choices), has(Module, Indicator) ),
              maplist(term_to_atom, Choices, Names),
              atomic_list_concat(Names, ' or ', Text) ),
            Texts).

%!  theirs(+Goal) is nondet.
%!  holds(+Goal) is semidet.
%!  first(+Goal, ?Answer) is semidet.
%
%   Call the user's predicate. Answer is the part of Goal that is wanted,
%   from its first solution. Neither holds/1 nor first/2 binds the cells
%   of a board.

theirs(Goal) :-
    host(Module),
    call(Module:Goal).

holds(Goal) :-
    \+ \+ theirs(Goal).

first(Goal, Answer) :-
    findall(Answer, once(theirs(Goal)), [Found]),
    Answer = Found.

%!  blame(+Indicator, +Format, +Terms)
%!  blame(+Indicator, +Format, +Terms, +Hint)
%
%   Throw a fault that points at the user's predicate. Format has a `~s`
%   for each of Terms.

blame(Indicator, Format, Terms) :-
    blame(Indicator, Format, Terms, "").

blame(Indicator, Format, Terms, Hint) :-
    host(Module),
    maplist(games_faults:brief, Terms, Texts),
    fault(against_convention(Module:Indicator, Format, Texts, Hint)).

games_faults:words(against_convention(Predicate, Format, Texts, Hint), Predicate, Format, Texts, Hint).

%!  ending_name(?Name) is nondet.
%
%   A predicate of this name says when a game is over.

ending_name(Name) :-
    member(Name, [game_over, gameover, gameOver, terminal, winner]).

%!  draw_word(+Term) is semidet.
%
%   In the place of a winner, Term can only mean a draw.

draw_word(Term) :-
    atomic(Term),
    downcase_atom(Term, Word),
    memberchk(Word, [draw, drawn, tie, tied, neither, stalemate, empate]).
