% Pong hau k'i: slide a stone to the one empty point, and lose if you cannot. Play can go on for ever.
%
%   a       b
%   | \   / |
%   |   c   |
%   | /   \ |
%   d ----- e
players([black, white]).
% The mover's stones, the other's, and the empty point.
initial(stones([a, b], [d, e], c)).

move(stones(Mine0, Theirs, Empty), slide(From, Empty), stones(Theirs, Mine, From)) :-
    select(From, Mine0, [Kept]),
    ( line(From, Empty) ; line(Empty, From) ),
    msort([Empty, Kept], Mine).

line(a, c).
line(a, d).
line(b, c).
line(b, e).
line(c, d).
line(c, e).
line(d, e).
