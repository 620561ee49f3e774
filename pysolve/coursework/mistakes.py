"""The mistakes that can be named, and what a student is told about each."""

MISTAKES = {
    # Searches and traces.
    "bound_as_tie": "After a cut, a node's result is only a bound. Taking it for a tie with the best move "
    "so far can choose a worse move. Replace the best move only with a strictly better one.",
    "never_prunes": "Every leaf is read, as minimax would. Stop trying moves once alpha reaches beta, "
    "and pass the narrowed bounds down (in negamax, as -beta and -alpha).",
    "prunes_one_side": "Only one player's nodes ever cut. Both max and min must.",
    "window_reset": "Each move at the root is searched with a fresh window. "
    "What the earlier moves guarantee must be passed on to the later ones.",
    "no_deep_cutoff": "A node is given only its parent's bound. Those from further up count too.",
    "overwrites_bound": "A bound is replaced by the latest result, and so can get worse. "
    "Alpha may only rise, and beta may only fall.",
    "shared_bounds": "All calls share one alpha and one beta. A bound holds only below its own node.",
    "starts_at_zero": "The best value, or a bound, starts at 0. It must start beyond every possible payoff.",
    "other_cutoff_rule": "The cuts follow another rule for alpha = beta than this course does.",
    "right_to_left": "Moves are tried from last to first. Keep the order in which they are given.",
    "prunes_in_minimax": "Leaves are skipped as in alpha-beta, but this assignment is for plain minimax.",
    "players_swapped": "Max takes the lowest value and min the highest.",
    "assumes_max_starts": "The root is taken to be max's, whoever is to move there.",
    "assumes_alternation": "The players are taken to alternate, but one may move twice in a row. "
    "Ask whose turn it is at every node.",
    "negamax_sign": "A sign is missing in negamax. A child's result must be negated, "
    "and a leaf's payoff must be turned to the view of the player to move.",
    "negamax_window": "The window is not flipped in negamax. A child gets (-beta, -alpha).",
    "depth_off_by_one": "The search stops one move too early or too late. At depth 0, estimate.",
    "rounds_for_moves": "The depth is counted in rounds of two moves. Each move counts as one.",
    "cached_bound": "A remembered result is reused under another window. After a cut it was only a bound.",
    "chance_divided_twice": "The weighted sum at a chance node is also divided by the number of outcomes. "
    "The probabilities have done that already.",
    "chance_unweighted": "Outcomes are averaged as if equally likely. Weight each by its probability.",
    "state_for_move": "The position after the best move is given in place of the move.",
    "swapped_pair": "The value is given first and the move second. The move comes first.",
    "value_only": "Only the value is given. The answer is the pair (move, value).",
    # Searches and strategies.
    "misnamed_function": "The function or predicate does not have the name that was asked for.",
    # Rules.
    "plays_on_after_end": "Play goes on in a position where the game is over. Look at the endings.",
    "ends_too_early": "The game ends in a position where play should go on.",
    "wrong_winner": "The game ends at the right time, but the win goes to the wrong player.",
    "wrong_ending": "The game ends at the right time, but with another result. "
    "Where two endings hold, the first one counts.",
    "wrong_turn": "The turn goes to the wrong player.",
    "missing_move": "A legal move is not allowed.",
    "extra_move": "A move is allowed that is not legal.",
    "wrong_probability": "An outcome of chance has the wrong probability.",
    "wrong_information": "A player sees more or less than the game allows.",
    # Rules and strategies in Prolog.
    "atom_for_variable": "A name in lower case is an atom, and matches only itself. "
    "A variable starts with a capital letter.",
    "negation_on_cycle": "A goal is negated while it is itself still being proved, as `\\+ win(Next)` is "
    "when a position can repeat. Prolog then loops, or with tabling may answer wrongly. "
    "Work back from the endings instead.",
    # Strategies and players.
    "no_move": "No move is given in a position that play can reach.",
    "illegal_move": "A move is chosen that is not legal.",
    "gives_up_value": "A move lets the opponent do better than best play would.",
    "forfeit": "A game is lost by an illegal move, an error, or a limit on time or memory.",
    "makes_no_progress": "Every move keeps the value within reach, but play can go round for ever.",
}
