% Random plays of a translated GDL game. benchmarks/gdl.py loads this beside the translation.

playout_rate(Kind, Seconds, Rate) :-
    set_random(seed(1)),
    initial(Start),
    Total = total(0),
    statistics(cputime, Began),
    repeat,
    arg(1, Total, Before),
    playout(Kind, Start, Before, Positions),
    nb_setarg(1, Total, Positions),
    statistics(cputime, Now),
    Now - Began >= Seconds,
    !,
    Rate is Positions / (Now - Began).

playout(Kind, State, Before, After) :-
    Count is Before + 1,
    (   random_step(Kind, State, Next)
    ->  playout(Kind, Next, Count, After)
    ;   After = Count
    ).

% As a general game player does it: is the game over, which moves are legal, and the result of one.
random_step(one, State, Next) :-
    gdl_step(State, Step),
    ( Step = turn(_, _, Choices) ; Step = together(Choices) ),
    findall(Move, ( member(_-Legal, Choices), random_member(Move, Legal) ), Moves),
    gdl_result(State, Moves, Next).
% As a search does it: the result of every move.
random_step(every, State, Next) :-
    games_positions:node(at(ruled, State, []), Node),
    ( Node = turn(_, Results) ; Node = simultaneous(_, Results) ),
    random_member(_-at(_, Next, _), Results).
