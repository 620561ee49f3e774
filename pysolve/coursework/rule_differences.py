"""How one position differs between the reference and a student's rules: its parts, its name and its words."""

from collections.abc import Mapping, Sequence

from pysolve.analysis.lockstep import Lockstep
from pysolve.analysis.problems import describe, listed
from pysolve.model.errors import RuleError
from pysolve.model.moves import Move
from pysolve.model.numbers import show_value
from pysolve.model.rules import Chance, End, Node, Rules, Turn, successors

# The part of the mark that each kind of difference falls under.
PARTS = {"moves": "moves", "probabilities": "moves", "turn": "turns", "information": "turns"}
PARTS |= {"ending": "endings", "payoffs": "endings"}
_PLAIN_MISTAKES = {
    "turn": "wrong_turn",
    "probabilities": "wrong_probability",
    "information": "wrong_information",
}


def parts_tested(node: Node) -> list[str]:
    """That play goes on is no test of the endings, or rules without any would be right nearly everywhere."""
    return ["endings"] if isinstance(node, End) else ["moves", "turns"]


def wrong_parts(both: Lockstep, ours: Node, theirs: Node | RuleError) -> Sequence[str]:
    if isinstance(theirs, RuleError):
        return parts_tested(ours)
    seated = both.seated(theirs)
    difference = both.difference(ours, seated)
    if difference and isinstance(ours, Turn) and isinstance(seated, Turn) and ours.player != seated.player:
        return ["turns", *["moves"] * (dict(ours.moves).keys() != dict(seated.moves).keys())]
    return [PARTS[difference.kind]] if difference else []


def mistakes_in(both: Lockstep, kind: str, ours: Node, theirs: Node) -> list[str]:
    """`theirs` has its players seated as in the reference."""
    if kind in _PLAIN_MISTAKES:
        return [_PLAIN_MISTAKES[kind]]
    if isinstance(ours, End) and isinstance(theirs, End):
        wanted, given = both.payoffs(ours, both.left), both.payoffs(theirs, both.right)
        return ["wrong_winner" if sorted(wanted) == sorted(given) else "wrong_ending"]
    if isinstance(ours, End) or isinstance(theirs, End):
        return ["plays_on_after_end" if isinstance(ours, End) else "ends_too_early"]
    legal, allowed = ({move for move, _ in successors(node)} for node in (ours, theirs))
    return ["extra_move"] * bool(allowed - legal) + ["missing_move"] * bool(legal - allowed)


def in_words(both: Lockstep, kind: str, ours: Node, theirs: Node, own: Mapping[Move, Move]) -> str:
    """`own` has the student's names for the moves of `theirs`."""
    if kind == "moves":
        legal = dict(successors(ours))
        extra, missing = [own[m] for m in own if m not in legal], [m for m in legal if m not in own]
        findings = [f"your game allows {listed(extra)}, which the reference does not"] * bool(extra)
        findings += [f"the reference allows {listed(missing)}, which your game does not"] * bool(missing)
        return "; ".join(findings)
    if isinstance(ours, Chance) and isinstance(theirs, Chance):
        odds = {move: probability for move, probability, _ in theirs.outcomes}
        move, due = next((move, p) for move, p, _ in ours.outcomes if p != odds[move])
        said = f"{own[move]} has probability {show_value(due)}", show_value(odds[move])
    else:
        traits = both.left.traits
        by_winner = not traits.numeric or traits.payoffs_unmentioned or traits.par != both.right.traits.par
        for winners in (by_winner, False):
            said = _happening(both, ours, both.left, winners), _happening(both, theirs, both.right, winners)
            if said[0] != said[1]:
                break
    return f"{said[0]} in the reference, but {said[1]} in your game"


def _happening(both: Lockstep, node: Node, rules: Rules, by_winner: bool) -> str:
    if not isinstance(node, End):
        return describe(node, both.players)
    payoffs, par = dict(zip(both.players, node.payoffs, strict=True)), rules.traits.par
    if not by_winner:
        return "the game ends with " + " and ".join(
            f"{show_value(p)} for {who}" for who, p in payoffs.items()
        )
    if winners := [player for player, payoff in payoffs.items() if payoff > par]:
        return f"{' and '.join(winners)} win{'s' * (len(winners) == 1)}"
    if losers := [player for player, payoff in payoffs.items() if payoff < par]:
        return f"{' and '.join(losers)} lose{'s' * (len(losers) == 1)}"
    return "it is a draw"
