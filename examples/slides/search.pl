% Game search over your own move(State, Move, Next). Two players alternate, and play cannot repeat.
% Whoever cannot move loses. minimax and alphabeta also heed ending/2 and players/1, if you have them.

win(State) :- move(State, _, Next), \+ win(Next).
lose(State) :- \+ win(State).

% Value is for the player to move, who at the top is the first. Sign is -1 on the second's turns.
minimax(State, Move, Value) :- minimax(State, 1, Move, Value).
minimax(State, Sign, Move, Value) :- leaf(State, Sign, Leaf), !, Move-Value = none-Leaf.
minimax(State, Sign, Move, Value) :-
    Other is -Sign,
    findall(V-M, ( move(State, M, Next), minimax(Next, Other, _, W), V is -W ), Scored),
    sort(1, @>=, Scored, [Value-Move|_]).

alphabeta(State, Move, Value) :- alphabeta(State, 1, -inf, inf, Move, Value).
alphabeta(State, Sign, _, _, Move, Value) :- leaf(State, Sign, Leaf), !, Move-Value = none-Leaf.
alphabeta(State, Sign, Alpha, Beta, Move, Value) :-
    findall(M-Next, move(State, M, Next), Moves),
    best(Moves, Sign, Alpha, Beta, none, Move, Value).

best(Moves, _, Alpha, Beta, Best, Move, Value) :- ( Moves == [] ; Alpha >= Beta ), !, Move-Value = Best-Alpha.
best([M-Next|Moves], Sign, Alpha, Beta, Best, Move, Value) :-
    Other is -Sign, Low is -Beta, High is -Alpha,
    alphabeta(Next, Other, Low, High, _, W), V is -W,
    (   V > Alpha -> best(Moves, Sign, V, Beta, M, Move, Value)
    ;   best(Moves, Sign, Alpha, Beta, Best, Move, Value) ).

leaf(State, Sign, Value) :-
    current_predicate(ending/2), ending(State, Ending), !, worth(Ending, First), Value is Sign * First.
leaf(State, _, -1) :- \+ move(State, _, _).

worth(draw, 0).
worth(payoffs([First, _]), First).
worth(win(Player), Value) :-
    ( current_predicate(players/1) -> players([First, _]) ; First = first ),
    ( Player == First -> Value = 1 ; Value = -1 ).
worth(lose(Player), Value) :- worth(win(Player), Won), Value is -Won.
