% alphabeta(+State, -Move, -Value): Move is a best move in State, and Value is what max gets.
alphabeta(State, Move, Value) :- search(State, -inf, inf, Move, Value).

search(State, _Alpha, _Beta, none, Value) :- leaf(State, Value), !.
% Add the clause for a state that has moves.

% A tree to try: ?- alphabeta(root, Move, Value). gives Move = 1, Value = 3, and never reads d.
% The grader puts its own trees in place of these clauses.
move(root, 1, left).
move(root, 2, right).
move(left, 1, a).
move(left, 2, b).
move(right, 1, c).
move(right, 2, d).

to_move(root, max).
to_move(left, min).
to_move(right, min).

leaf(a, 3).
leaf(b, 12).
leaf(c, 2).
leaf(d, 8).
