"""The search under CPython against its machine code, and a further kernel against a game."""

from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from pathlib import Path

import children_kernel
import pytest
from back_ends import define
from compiled_games import example, minimax, places_of

from pysolve.compiled.canonical import canonical_form
from pysolve.compiled.engine import Stopped
from pysolve.compiled.form.compiler import compile_game
from pysolve.compiled.form.program import StopReason
from pysolve.compiled.native.emitter import game_kernel
from pysolve.compiled.native.engine import NativeEngine
from pysolve.compiled.native.kernels.game import Key
from pysolve.compiled.native.lowering.expressions import OutsideSubset
from pysolve.compiled.native.subset import local
from pysolve.model.rules import Turn

HEAD = "game g\nplayers a, b\n"
WIDE = (
    "state pad[1..9]: 0..1000000 = 999999\nstate n: 0..1000 = 400\nmove m(k in {1, 3, 4}) if k <= n: n -= k\n"
)


def findings(definition, **options):
    program = compile_game(definition.typed, native=True)
    engine = NativeEngine(program, 1, **options)
    (found,) = engine.search([program.layout.key(definition.rules.initial)], whole_line=True)
    return found, bytes(engine.team.table.pages.bytes)


@pytest.mark.parametrize(
    "make",
    [
        lambda: example("mnk"),
        lambda: example("connect_four", W=4, H=3),
        lambda: example("kalah", PITS=3, SEEDS=2),
        lambda: example("domineering", W=4, H=4),
    ],
    ids=["symmetry", "dead positions", "extra turns", "stuck"],
)
def test_cpython_finds_the_same_line_and_leaves_the_same_table(make):
    definition = make()
    found, table = findings(definition, interpreted=True)
    assert (found, table) == findings(definition)
    assert found.value == minimax(definition.rules)(definition.rules.initial, 0)[0]


def test_cpython_agrees_on_wide_keys_and_stacks_that_grow():
    definition = define(HEAD + WIDE + "stuck loses\n")
    found, table = findings(definition, interpreted=True)
    assert (found, table) == findings(definition)
    # Taking 1, 3 or 4, the mover loses just when n % 7 is 0 or 2.
    assert found.value == 1


def test_cpython_meets_the_same_cycle():
    definition, paths = define(HEAD + "state n: 0..9 = 0\nmove m: n := n % 6 + 1\n"), []
    for interpreted in (True, False):
        with pytest.raises(Stopped) as stop:
            findings(definition, interpreted=interpreted)
        assert stop.value.trouble == StopReason.CYCLE
        paths.append(stop.value.path)
    assert paths[0] == paths[1]


def test_a_kernel_that_expands_must_define_offer(tmp_path, monkeypatch):
    text = Path(children_kernel.__file__).read_text(encoding="utf-8")
    (tmp_path / "no_score.py").write_text(text.replace(", score: int", ""), encoding="utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(OutsideSubset, match=r"no_score\.py:\d+: .*must define it"):
        game_kernel(compile_game(example("nim").typed), import_module("no_score"))


@pytest.mark.parametrize("mode", ["python", "fast", "full"])
def test_a_further_kernel_lists_the_interpreters_moves_on_several_threads(mode):
    definition = example("domineering", W=9, H=9)
    program, rules = compile_game(definition.typed), definition.rules
    kernel, least = game_kernel(program, children_kernel, mode), canonical_form(program)

    def children(place):
        keys = local(kernel[Key], 99)
        count = kernel[children_kernel.list_children](kernel[Key](program.layout.key(place.state)), keys)
        return sorted(int(keys[index]) for index in range(count))

    places = [place for place in places_of(rules, 6) if isinstance(place.node(), Turn)]
    with ThreadPoolExecutor(2) as threads:
        listed = list(threads.map(children, places))
    assert kernel[Key].bits > 64
    assert listed == [sorted(least(program.layout.key(s)) for _, s in each.node().moves) for each in places]
