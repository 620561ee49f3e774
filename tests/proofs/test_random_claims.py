"""The prover and the checker, against playing every strategy against every other."""

import random
from fractions import Fraction

import pytest
from random_games import BruteForce, random_game

from pysolve.model.place import Place
from pysolve.model.rules import End
from pysolve.proof.checker import Claim, Flaw, Row, check_claim, chooses
from pysolve.proof.oracle import possible
from pysolve.proof.prover import prove
from pysolve.proof.verification import Verification
from pysolve.reference.exact import ExactSolver

KINDS = [{"cycles": cycles, "chance": chance} for cycles in (False, True) for chance in (False, True)]


@pytest.mark.parametrize("kind", KINDS, ids=str)
def test_a_certificate_proves_the_true_values(kind):
    for seed in range(80):
        rules = random_game(seed, size=7, **kind)
        truth = BruteForce(rules)
        _, proved = prove(Place.start(rules), ExactSolver(rules))
        values = {name: truth.values(seat)[rules.initial] for seat, name in enumerate(rules.players)}
        assert proved.values == values, seed


class Blurred(ExactSolver):
    """Gives every value with as much noise as its stated error allows."""

    def solve_each(self, places):
        answers = super().solve_each(places)
        for place, answer in zip(places, answers, strict=True):
            rng = random.Random(place.state)
            answer.values = [value + Fraction(rng.randint(-99, 99), 10**14) for value in answer.values]
            answer.status, answer.error = "approximate", answer.error + Fraction(1, 10**12)
        return answers


def test_approximate_values_become_true_and_close_bounds(monkeypatch):
    monkeypatch.setattr("pysolve.proof.prover._SIMPLE_DENOMINATOR", 1)
    inexact = 0
    for seed in range(120):
        rules = random_game(seed, size=7, cycles=True, chance=True)
        truth = BruteForce(rules)
        _, proved = prove(Place.start(rules), Blurred(rules))
        inexact += proved.values is None
        for seat, name in enumerate(rules.players):
            low, high = proved.at_least[name], proved.at_most[name]
            assert low <= truth.values(seat)[rules.initial] <= high <= low + 1e-10, seed
    assert inexact > 20


def hopeful_claim(rules, rng):
    """Random moves and ranks, with the highest bounds that pass if endless play is ignored."""
    seat, sign = rng.randrange(len(rules.players)), rng.choice([1, -1])
    places, moves = [Place.start(rules)], []
    for place in places:
        children = list(possible(place, place.node()).values())
        if chooses(seat, sign, place.node()):
            children = [rng.choice(children)]
        for child in children:
            if child.state not in [known.state for known in places]:
                places.append(child)
        states = [known.state for known in places]
        moves.append({child.move: states.index(child.state) for child in children})
    nodes = [place.node() for place in places]
    bounds = [sign * node.payoffs[seat] if isinstance(node, End) else 3 for node in nodes]
    for _ in range(40):
        for number, node in enumerate(nodes):
            if hasattr(node, "outcomes"):
                mean = sum(p * bounds[moves[number][move]] for move, p, _ in node.outcomes if p)
                bounds[number] = Fraction(mean * 8 // 1, 8)
            elif moves[number]:
                bounds[number] = min(bounds[following] for following in moves[number].values())
    rows = [
        Row(sign * bound, rng.randint(1, 4) if following else 0, following)
        for bound, following in zip(bounds, moves, strict=True)
    ]
    return Claim(seat, sign, rows)


def test_no_false_claim_passes():
    passed = false = 0
    for seed in range(150):
        rules = random_game(seed, size=5, cycles=True, chance=seed % 2 == 0)
        truth, rng = BruteForce(rules), random.Random(seed)
        values = {name: truth.values(seat)[rules.initial] for seat, name in enumerate(rules.players)}
        for _ in range(8):
            claim = hopeful_claim(rules, rng)
            if claim.sign * claim.bound > claim.sign * values[rules.players[claim.seat]]:
                false += 1
                with pytest.raises(Flaw):
                    check_claim(Place.start(rules), claim)
            found = Verification(list(rules.players))
            found.include(Place.start(rules), claim)
            passed += found.ok
            assert all(bound <= values[name] for name, bound in found.at_least.items()), seed
            assert all(bound >= values[name] for name, bound in found.at_most.items()), seed
    assert passed > 300
    assert false > 100
