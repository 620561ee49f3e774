"""Two sets of rules played side by side, as one game that raises a Finding where they differ."""

from collections.abc import Callable, Hashable, Sequence
from typing import TypeVar

from pysolve.analysis.problems import Finding, describe, listed, show_values
from pysolve.model.errors import NotApplicable, RuleError, describe_play
from pysolve.model.numbers import Exact, show_value
from pysolve.model.place import Place
from pysolve.model.rules import BatchedRules, Chance, End, Node, Rules, Simultaneous, State, Turn, successors

T = TypeVar("T")
Pair = tuple[State, State]


class Lockstep(BatchedRules[Pair]):
    """A state is a pair of states. Players and move order are those of the left rules.

    `names` are what messages call the two sides. Players are matched by name if both sides
    use the same names, and otherwise by their order.
    """

    def __init__(self, left: Rules, right: Rules, names: tuple[str, str]) -> None:
        self.left, self.right, self.names = left, right, names
        self.players, self.traits = left.players, left.traits
        self.initial = left.initial, right.initial
        by_name = sorted(left.players) == sorted(right.players)
        # For each player of the left rules, that player's number in the right ones.
        self.seats = [right.players.index(name) if by_name else n for n, name in enumerate(left.players)]

    def place(self, left: Place, right: State) -> Place:
        return Place(self, (left.state, right), left.parent, left.move)

    def nodes(self, states: Sequence[Pair]) -> list[Node | RuleError]:
        lefts = self.left.nodes([left for left, _ in states])
        rights = self.right.nodes([right for _, right in states])
        found: list[Node | RuleError] = []
        for left, right in zip(lefts, rights, strict=True):
            if isinstance(left, RuleError) or isinstance(right, RuleError):
                found.append(self._fault(left, right))
            else:
                seated = self.seated(right)
                found.append(self.difference(left, seated) or _paired(left, seated))
        return found

    def seated(self, node: Node) -> Node:
        """A node of the right rules, with its players numbered as on the left."""
        match node:
            case End():
                return End(tuple(node.payoffs[seat] for seat in self.seats))
            case Turn():
                return Turn(self.seats.index(node.player), node.moves, node.information_set)
            case Simultaneous():
                results = {tuple(moves[seat] for seat in self.seats): s for moves, s in node.results.items()}
                return Simultaneous([node.choices[seat] for seat in self.seats], results)
        return node

    def difference(self, left: Node, right: Node) -> Finding | None:
        if type(left) is not type(right) or self._mover(left) != self._mover(right):
            kind = "ending" if isinstance(left, End) or isinstance(right, End) else "turn"
            return self.differ(
                kind, "{} in {}, but {} in {}", *(describe(node, self.players) for node in (left, right))
            )
        if isinstance(left, End) and isinstance(right, End):
            if self.payoffs(left, self.left) == self.payoffs(right, self.right):
                return None
            text = "the payoffs are {} in {}, but {} in {}"
            return self.differ("payoffs", text, show_values(left.payoffs), show_values(right.payoffs))
        ours, theirs = dict(successors(left)), dict(successors(right))
        if ours.keys() != theirs.keys():
            extras = [[m for m in ours if m not in theirs], [m for m in theirs if m not in ours]]
            only = [
                f"only {name} allows {listed(e)}" for name, e in zip(self.names, extras, strict=True) if e
            ]
            return Finding(f"the moves differ: {'; '.join(only)}").of_kind("moves")
        if isinstance(left, Chance) and isinstance(right, Chance):
            odds = {move: probability for move, probability, _ in right.outcomes}
            for move, probability, _ in left.outcomes:
                if probability != odds[move]:
                    shown = f"{move} has probability {show_value(probability)}"
                    return self.differ(
                        "probabilities", "{} in {}, but {} in {}", shown, show_value(odds[move])
                    )
        return None

    def payoffs(self, end: End, rules: Rules) -> tuple[Exact, ...]:
        """Rules that score a draw differently can agree only on who wins."""
        if self.left.traits.par == self.right.traits.par:
            return tuple(end.payoffs)
        return tuple((payoff > rules.traits.par) - (payoff < rules.traits.par) for payoff in end.payoffs)

    def differ(self, kind: str, text: str, left: str, right: str) -> Finding:
        return Finding(text.format(left, self.names[0], right, self.names[1])).of_kind(kind)

    def _fault(self, left: Node | RuleError, right: Node | RuleError) -> RuleError:
        name, fault = (self.names[0], left) if isinstance(left, RuleError) else (self.names[1], right)
        assert isinstance(fault, RuleError)
        return RuleError(f"{fault.message} (in {name})", fault.location, fault.hint)

    @staticmethod
    def _mover(node: Node) -> int | None:
        return node.player if isinstance(node, Turn) else None


class Twins(Lockstep):
    """The Python and Prolog forms of one file. Move order, estimates, views and symmetry must agree too."""

    def __init__(self, python: Rules, prolog: Rules) -> None:
        super().__init__(python, prolog, ("the Python form", "the Prolog form"))
        self._partners: dict[Hashable, Hashable] = {}

    def difference(self, left: Node, right: Node) -> Finding | None:
        found = super().difference(left, right)
        orders = [[move for move, _ in successors(node)] for node in (left, right)]
        if found is None and orders[0] != orders[1]:
            return self.differ(
                "order", "the moves come as {} in {}, but as {} in {}", *map(describe_play, orders)
            )
        return found

    def estimate(self, state: Pair, player: int) -> Exact:
        left, right = self._both("estimate", state, lambda rules, half: rules.estimate(half, player))
        if left != right:
            shown = f"the estimate for {self.players[player]} is {show_value(left)}"
            raise self.differ("estimate", "{} in {}, but {} in {}", shown, show_value(right))
        return left

    def view(self, state: Pair, player: int) -> Hashable:
        views = self._both("view", state, lambda rules, half: rules.view(half, player))
        if not self._match(player, *views):
            message = f"the two forms of the rules disagree on what {self.players[player]} can tell apart"
            raise Finding(message).of_kind("view")
        return views[0]

    def canonical(self, state: Pair) -> Hashable:
        keys = self._both("symmetry", state, lambda rules, half: rules.canonical(half))
        if not self._match("symmetry", *keys):
            raise Finding("the two forms of the rules disagree on which positions are symmetric").of_kind(
                "symmetry"
            )
        return keys[0]

    def _match(self, topic: Hashable, left: Hashable, right: Hashable) -> bool:
        """Whether the keys of the two forms still sort the positions into the same classes."""
        return (
            self._partners.setdefault((topic, 0, left), right) == right
            and self._partners.setdefault((topic, 1, right), left) == left
        )

    def _both(self, kind: str, state: Pair, ask: Callable[[Rules, State], T]) -> tuple[T, T]:
        left = ask(self.left, state[0])
        try:
            return left, ask(self.right, state[1])
        except (RuleError, NotApplicable) as fault:
            raise Finding(f"{self.names[1]} has no {kind} here: {fault.message}").of_kind(kind) from None

    def _fault(self, left: Node | RuleError, right: Node | RuleError) -> RuleError:
        both_fail = isinstance(right, RuleError)
        return left if isinstance(left, RuleError) and both_fail else super()._fault(left, right)


def _paired(left: Node, right: Node) -> Node:
    theirs = dict(successors(right))
    match left:
        case Turn():
            moves = [(move, (state, theirs[move])) for move, state in left.moves]
            return Turn(left.player, moves, left.information_set)
        case Chance():
            return Chance([(move, p, (state, theirs[move])) for move, p, state in left.outcomes])
        case Simultaneous():
            assert isinstance(right, Simultaneous)
            return Simultaneous(left.choices, {c: (s, right.results[c]) for c, s in left.results.items()})
    return left
