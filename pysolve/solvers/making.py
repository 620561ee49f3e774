"""The constructors of the methods. Each loads its solver on first use, so that a command starts quickly."""

from functools import partial
from math import inf

from pysolve.bridge.exact import PrologSolver
from pysolve.bridge.textbook_solver import PrologTextbookSolver
from pysolve.model.search_options import Textbook
from pysolve.model.solver import Solver
from pysolve.solvers import sums
from pysolve.solvers.compiling import seen_to_cycle, typed
from pysolve.solvers.method import Job
from pysolve.solvers.nim_values import BagParts, DeclaredParts


def prolog_search(job: Job, positions: int | None = None) -> Solver:
    return PrologSolver(job.game.prolog_rules(), job.options.algorithm, positions)


def python_search(job: Job, positions: float = inf) -> Solver:
    from pysolve.reference.exact import ExactSolver

    return ExactSolver(job.game.rules, job.options.algorithm, positions)


def deepening(job: Job) -> Solver:
    from pysolve.solvers.deepening import POSITIONS, POSITIONS_WITH_CYCLES, DeepeningSolver

    return DeepeningSolver(POSITIONS_WITH_CYCLES if seen_to_cycle(job.game) else POSITIONS)


def earnings(job: Job) -> Solver:
    from pysolve.reference.earning import EarningSolver

    return EarningSolver(job.game.rules)


def earnings_pay(job: Job) -> bool:
    """Without chance or cycles, a search that prunes is faster than listing every position."""
    from pysolve.reference.earning import wanders_into_a_cycle

    rules = job.game.rules
    return rules.traits.chance or job.options.algorithm == "retrograde" or wanders_into_a_cycle(rules)


def chaining(job: Job) -> Solver:
    from pysolve.bridge.chaining import ChainingSolver

    return ChainingSolver(job.game.prolog_rules(), job.game.rules)


def prolog_textbook(job: Job) -> Textbook:
    return PrologTextbookSolver(job.game.prolog_rules(), job.options.as_in_a_lecture(), job.game.rules.traits)


def python_textbook(job: Job) -> Textbook:
    from pysolve.reference.textbook_solver import TextbookSolver

    return TextbookSolver(job.game.rules, job.options.as_in_a_lecture())


def bag(job: Job) -> int | None:
    """The capacity of the bag that makes a .game file a sum, if it declares no parts and has one."""
    if job.game.format != "game" or job.game.rules.traits.parts:
        return None
    from pysolve.solvers.bags import bag_of_parts

    found = bag_of_parts(typed(job.game).game)
    return found.capacity if found else None


def prolog_sums(job: Job) -> Solver:
    capacity = bag(job)
    request = "declared_answers" if capacity is None else "bag_answers"
    return sums.NimSolver(job.game.rules, sums.in_prolog(job.game.prolog_rules(), request), capacity)


def python_sums(job: Job) -> Solver:
    rules, capacity = job.game.rules, bag(job)
    return sums.NimSolver(rules, (DeclaredParts if capacity is None else BagParts)(rules).answers, capacity)


def hidden(job: Job) -> Solver:
    from pysolve.hidden.solver import HiddenSolver

    return HiddenSolver(job.game.rules, job.options.pure)


def matrix_games(job: Job) -> Solver:
    from pysolve.hidden.simultaneous import SimultaneousSolver

    return SimultaneousSolver(job.game.rules, job.options.pure)


def face_up_in_prolog(job: Job) -> Solver:
    from pysolve.hidden import clairvoyance, deals

    return clairvoyance.Clairvoyant(partial(deals.face_up_in_prolog, job.game.prolog_rules()))
