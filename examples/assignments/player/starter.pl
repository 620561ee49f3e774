% This finds every position equally good. Make it tell them apart.
estimate(state(_Turn, _Seeds), _Player, 0).

% Pit 0 is the store.
seeds(Seeds, Player, Pit, Count) :- memberchk((Player,Pit)-Count, Seeds).
