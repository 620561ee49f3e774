"""What `form/scores.py` has shown of a game's scores. `emitter.py` writes the external functions."""

from ..subset import constant, external, inline
from .game import Key

# The bits of a key that only add to the payoff, and the most that they can add or take away.
SCORE_BITS = constant("SCORE_BITS", 0)
MOST_BANKED = constant("MOST_BANKED", 0)
HAS_STAKE = constant("HAS_STAKE", False)
HAS_ESTIMATE = constant("HAS_ESTIMATE", False)
_OTHER_BITS = ~Key(SCORE_BITS)


@external()
def scored(key: Key) -> int:
    """What the scores add to the first player's payoff."""
    raise NotImplementedError


@external()
def at_stake(key: Key) -> int:
    """The most by which the value can differ from what is scored."""
    raise NotImplementedError


@external()
def estimate(key: Key, second_player: bool) -> int:
    """The file's own estimate for that player."""
    raise NotImplementedError


@inline
def unscored(key: Key) -> Key:
    return key & _OTHER_BITS


@inline
def banked(key: Key, second_player: bool) -> int:
    """What the scores add to that player's payoff."""
    if SCORE_BITS:
        return -scored(key) if second_player else scored(key)
    return 0
