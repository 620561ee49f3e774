name(games).
title('Who wins a game, from its rules').
version('0.1.0').
keywords([games, minimax, 'alpha-beta', 'retrograde analysis', 'Sprague-Grundy']).
