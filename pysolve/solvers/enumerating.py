"""Methods that list every position of the plain form: in compiled Prolog, and natively with chance."""

from pysolve.model.errors import NotApplicable
from pysolve.model.options import FASTEST
from pysolve.model.solver import Solver
from pysolve.solvers import compiling
from pysolve.solvers.method import Job


def prolog_retrograde(job: Job) -> Solver:
    from pysolve.compiled.form.dag import Unsupported
    from pysolve.compiled.form.plain import plain_form
    from pysolve.compiled.solver import refusal
    from pysolve.tablebase.prolog import PrologRetrograde

    rules, trusting = compiling.typed(job.game), "symmetry" not in job.failed
    try:
        form = plain_form(rules.game, steps=compiling.PATIENT_STEPS, trust_symmetry=trusting)
    except Unsupported as reason:
        raise refusal(str(reason)) from None
    return PrologRetrograde(rules, form, job.game.definition.source)


def cycles(job: Job) -> bool:
    """Whether play was seen to repeat, or the compiled search has given way, as it does at a cycle."""
    rules = job.game.rules
    if rules.traits.chance or rules.traits.earning or len(rules.players) > 2:
        return False
    return "compiled" in job.failed or compiling.seen_to_cycle(job.game)


def native_chance(job: Job) -> Solver:
    from pysolve.compiled.form.compiler import MAX_STEPS
    from pysolve.compiled.form.dag import Unsupported
    from pysolve.compiled.form.plain import chance_forms
    from pysolve.compiled.solver import refusal

    rules = compiling.typed(job.game)
    try:
        from pysolve.compiled.native.code import load_llvm
    except (ImportError, OSError) as error:
        message = f"the native engine needs llvmlite, which cannot be loaded ({error})"
        raise NotApplicable(message, hint="pip install llvmlite, or leave out --engine native") from None
    load_llvm()
    from pysolve.tablebase.chance import NativeChance

    steps = compiling.PATIENT_STEPS if job.options.engine == FASTEST else MAX_STEPS
    try:
        return NativeChance(rules, chance_forms(rules.game, steps=steps))
    except Unsupported as reason:
        raise refusal(str(reason)) from None
