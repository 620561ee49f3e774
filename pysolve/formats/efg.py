"""Gambit's extensive form. A state is a node's number in the file's order."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from lark import Token

from pysolve.formats.explicit import ExplicitRules
from pysolve.formats.gambit import GambitFile, moves_labelled, text_of
from pysolve.formats.parsing import place_of
from pysolve.model.definition import Definition, Setup
from pysolve.model.limits import budget
from pysolve.model.moves import Move
from pysolve.model.numbers import Exact, show_value, simplest
from pysolve.model.rules import Chance, End, Node, Turn
from pysolve.model.source import Source

_CHANCE = -1
# Programs write a third as 0.333333.
_ROUNDING = Fraction(1, 10**5)


class _Set(NamedTuple):
    """An information set, as it was first described."""

    player: int
    name: str
    moves: Sequence[Move]
    probabilities: Sequence[Exact]
    line: int | None


def read(source: Source, setup: Setup) -> Definition:
    setup.allow_only(kind="an .efg file")
    reader = _Reader(GambitFile(source, "efg"))
    rules = reader.rules()
    return Definition(source, rules, rules.prolog, warnings=tuple(reader.warnings))


class _Reader:
    def __init__(self, file: GambitFile) -> None:
        self.file = file
        self.warnings: list[str] = []
        self._sets: dict[tuple[int, int], _Set] = {}
        self._outcomes: dict[int, tuple[Exact, ...]] = {0: (0,) * len(file.players)}

    def rules(self) -> ExplicitRules:
        _, *written = self.file.body
        contents: list[_Set | End] = []
        children: list[list[int]] = []
        # One for each node that is still expected: its parent, and the payoffs collected on the way.
        expected: list[tuple[int | None, tuple[Exact, ...]]] = [(None, self._outcomes[0])]
        tick = budget().tick
        for state, (kind, _, *description, outcome) in enumerate(written):
            tick(0)
            if not expected:
                hint = "an earlier node may list too few moves"
                raise self.file.error("the tree is already complete before this node", kind, hint)
            parent, collected = expected.pop()
            if parent is not None:
                children[parent].append(state)
            if any(payoffs := self._outcome(*outcome)):
                collected = tuple(simplest(a + b) for a, b in zip(collected, payoffs, strict=True))
            content = End(collected) if kind == "t" else self._set(description)
            contents.append(content)
            children.append([])
            if isinstance(content, _Set):
                expected += [(state, collected)] * len(content.moves)
        if expected and (parent := expected[-1][0]) is not None:
            message = "the file ends before every move of this node has a result"
            raise self.file.error(message, written[parent][0], "it may have been cut short")
        names = {state: name for state, node in enumerate(written) if (name := text_of(node[1]))}
        return ExplicitRules(self.file.players, _nodes(contents, children), names=names)

    def _outcome(self, token: Token, _: Token | None, given: list[Token] | None) -> tuple[Exact, ...]:
        number = self.file.whole(token, "an outcome", 0)
        if given is not None:
            payoffs = self.file.payoffs(given, token)
            if self._outcomes.setdefault(number, payoffs) != payoffs:
                problem = "had other payoffs before" if number else "stands for none, so it has no payoffs"
                raise self.file.error(f"outcome {number} {problem}", token, "give this one a new number")
        if number not in self._outcomes:
            hint = f'give them where it first appears, as in {number} "" {{ 1, -1 }}'
            raise self.file.error(f"outcome {number} has no payoffs", token, hint)
        return self._outcomes[number]

    def _set(self, description: list[Any]) -> _Set:
        file = self.file
        *owner, token, label, given = description
        player = file.whole(owner[0], "a player", 1, len(file.players)) - 1 if owner else _CHANCE
        number = file.whole(token, "an information set", 0)
        known = self._sets.get((player, number))
        if given is None and known:
            return known
        if not given:
            hint = 'list them where it first appears, as in { "left" "right" }'
            raise file.error(f"information set {number} has no moves", token, hint)
        name = f"{number} [{text_of(label)}]" if label and text_of(label) else str(number)
        moves = moves_labelled(given if owner else given[::2])
        probabilities = () if owner else self._probabilities(given[1::2], warn=not known)
        if known and (known.moves, known.probabilities) != (moves, probabilities):
            what = "moves" if known.moves != moves else "probabilities"
            message = f"information set {number} has other {what} on line {known.line}"
            raise file.error(message, token, "repeat them exactly, or give this node a new set")
        return self._sets.setdefault((player, number), _Set(player, name, moves, probabilities, token.line))

    def _probabilities(self, tokens: Sequence[Token], warn: bool) -> Sequence[Exact]:
        probabilities = list(map(self.file.number, tokens))
        for token, probability in zip(tokens, probabilities, strict=True):
            if probability < 0:
                raise self.file.error("a probability cannot be negative", token)
        total = Fraction(sum(probabilities))
        if total == 1:
            return probabilities
        message = f"these probabilities sum to {show_value(total)}, not 1"
        if abs(total - 1) > _ROUNDING or not any("." in token for token in tokens):
            raise self.file.error(message, tokens[0], "fractions such as 1/3 are exact")
        if warn:
            self.warnings.append(f"{place_of(tokens[0], self.file.source)}: {message}, so they were scaled")
        return [simplest(probability / total) for probability in probabilities]


def _nodes(contents: Sequence[_Set | End], children: Sequence[Sequence[int]]) -> list[Node]:
    """Turns name their information sets only if some set holds several."""
    uses = Counter(id(each) for each in contents if isinstance(each, _Set) and each.player != _CHANCE)
    hidden = any(count > 1 for count in uses.values())
    nodes: list[Node] = []
    for content, results in zip(contents, children, strict=True):
        if isinstance(content, End):
            nodes.append(content)
        elif content.player == _CHANCE:
            nodes.append(Chance(list(zip(content.moves, content.probabilities, results, strict=True))))
        else:
            moves = list(zip(content.moves, results, strict=True))
            nodes.append(Turn(content.player, moves, content.name if hidden else None))
    return nodes
