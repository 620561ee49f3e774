"""A ground program as a propositional network: each atom's truth, as a formula over the state."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping

from pysolve.formats.gdl import logic
from pysolve.formats.gdl.grounding import Atom, Body, GroundProgram, Test
from pysolve.formats.gdl.interpreter import Ground, standard_order
from pysolve.graphs.components import strong_components

from ..form.dag import Graph, Term
from ..form.logic import every, negate, some

Truths = dict[int, Term]
_CONNECTIVES: dict[str, Callable[[Iterable[Term]], Term]] = {
    "and": every,
    "or": some,
    "not": lambda parts: negate(some(parts)),
}


class Network:
    """Atoms are numbered in their standard order, so that the same rules always give the same code."""

    def __init__(self, program: GroundProgram, graph: Graph) -> None:
        self._graph, self.roles = graph, program.roles
        atoms = sorted(program.bodies, key=lambda atom: (atom[0], list(map(standard_order, atom[1]))))
        self._numbers = {atom: number for number, atom in enumerate(atoms)}
        self.facts, self._next = (
            {row[0]: self._numbers[relation, row] for relation, row in atoms if relation == wanted}
            for wanted in (logic.TRUE, logic.NEXT)
        )
        self._legal, self._does, self._goals = (
            [
                {row[1]: self._numbers[own, row] for own, row in atoms if own == wanted and row[0] == role}
                for role in self.roles
            ]
            for wanted in (logic.LEGAL, logic.DOES, logic.GOAL)
        )
        done = {number for (relation, _), number in self._numbers.items() if relation == logic.DOES}
        # For each atom, its bodies by a move that they need, or else under None.
        self._bodies: list[dict[int | None, list[Body]]] = []
        uses: dict[int, list[int]] = {}
        for number, atom in enumerate(atoms):
            graph.spend(len(program.bodies[atom]))
            bodies = {frozenset(map(self._numbered, body)) for body in program.bodies[atom]}
            self._bodies.append(defaultdict(list))
            for body in sorted((tuple(sorted(body, key=str)) for body in bodies), key=str):
                self._bodies[-1][next(filter(done.__contains__, body), None)].append(body)
            uses[number] = sorted({used for body in bodies for test in body for used in _atoms_of(test)})
        inputs, moving = {*self.facts.values(), *done}, set(done)
        # The groups of atoms that derive one another, and whether they do: before a move, and after it.
        self._before: list[tuple[list[int], bool]] = []
        self._after: list[tuple[list[int], bool]] = []
        for group in map(sorted, strong_components(uses)):
            if group[0] not in inputs:
                reads_moves = any(not moving.isdisjoint(uses[number]) for number in group)
                moving.update(group if reads_moves else ())
                recurs = len(group) > 1 or group[0] in uses[group[0]]
                (self._after if reads_moves else self._before).append((group, recurs))

    def _numbered(self, test: Test) -> Test:
        """An atom that is not possible becomes -1."""
        if isinstance(test[0], str):
            return test[0], tuple(map(self._numbered, test[1]))
        return self._numbers.get(test, -1)

    def given(self, state: Mapping[Ground, Term]) -> Truths:
        """All that follows from the state alone."""
        return self._derived({number: state[fact] for fact, number in self.facts.items()}, self._before, [])

    def terminal(self, truths: Truths) -> Term:
        ending: Atom = (logic.TERMINAL, ())
        return truths.get(self._numbers.get(ending, -1), 0)

    def legal(self, truths: Truths, seat: int) -> dict[Ground, Term]:
        return {move: truths[number] for move, number in self._legal[seat].items() if truths[number] != 0}

    def goals(self, truths: Truths, seat: int) -> dict[Ground, Term]:
        return {goal: truths[number] for goal, number in self._goals[seat].items() if truths[number] != 0}

    def result(self, truths: Truths, moves: Mapping[int, Mapping[Ground, Term]]) -> dict[Ground, Term]:
        """The next state. `moves` says, for each seat, when it makes which move."""
        made = {self._does[seat][move]: when for seat, own in moves.items() for move, when in own.items()}
        after = self._derived(truths | made, self._after, list(made))
        return {fact: after.get(self._next.get(fact, -1), 0) for fact in self.facts}

    def _derived(self, truths: Truths, groups: list[tuple[list[int], bool]], made: list[int]) -> Truths:
        def holds(test: Test) -> Term:
            if isinstance(test, int):
                return truths.get(test, 0)
            return _CONNECTIVES[test[0]](map(holds, test[1]))

        needs = [None, *made]
        for group, recurs in groups:
            # In any one state, each round but the last adds an atom to the least model.
            for _ in group if recurs else group[:1]:
                before = list(map(truths.get, group))
                for number in group:
                    own = self._bodies[number]
                    bodies = [body for move in needs if move in own for body in own[move]]
                    self._graph.spend(1 + len(bodies))
                    truths[number] = some([every(map(holds, body)) for body in bodies])
                if before == list(map(truths.get, group)):
                    break
        return truths


def _atoms_of(test: Test) -> Iterator[int]:
    if isinstance(test, tuple):
        for part in test[1]:
            yield from _atoms_of(part)
    elif test >= 0:
        yield test
