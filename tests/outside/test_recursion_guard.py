"""A recursion that ends is solved, and one that does not is never taken for a failure."""

import pytest

import pysolve

slow = pytest.mark.slow
LOOP = "edge(a, b). reach(X, Y) :- reach(X, Z), edge(Z, Y). reach(X, Y) :- edge(X, Y).\n"


def solved(rules, **limits):
    with pysolve.loads(f"initial(2). move(2, 1).\n{rules}", "prolog") as game:
        return game.solve(timeout=100, **limits)


@pytest.mark.parametrize(
    "call",
    [
        "catch(reach(a, _), _, fail)",
        pytest.param("call(catch, reach(a, _), _, fail)", marks=slow),
        pytest.param("G =.. [catch, reach(a, _), _, fail], G", marks=slow),
        pytest.param("maplist([X]>>catch_with_backtrace(reach(X, _), error(_, _), fail), [a])", marks=slow),
    ],
)
def test_the_rules_cannot_catch_the_guard(call):
    with pytest.raises(pysolve.RuleError, match="reach/2 is left-recursive"):
        solved(f"move(1, 0) :- {call}.\n{LOOP}")


def test_the_rules_cannot_catch_the_memory_limit():
    result = solved("move(1, 0) :- catch(length(_, 100000000), _, fail).", memory="200M")
    assert result.status == "unknown" and "memory" in result.reason


def test_the_rules_catch_their_own_errors():
    rules = "move(1, 0) :- catch(_ is a + 1, error(E, _), true), nonvar(E), catch(throw(x), x, true)."
    assert solved(rules).outcome == "loss"


@slow
@pytest.mark.parametrize(
    "rules",
    [
        "move(1, 0) :- once(far(0, 300)).\nfar(X, Y) :- step(X, Y).\nfar(X, Y) :- far(X, Z), step(Z, Y).\n"
        + " ".join(f"step({n}, {n + 1})." for n in range(300)),
        "move(1, 0) :- nat(N), N > 2060, !.\nnat(0).\nnat(N) :- nat(M), N is M + 1.",
        "move(1, 0) :- flag(n, _, 0), again.\nagain :- flag(n, N, N + 1), N > 600, !.\nagain :- again.",
        f"move(1, 0) :- once(call_with_depth_limit(reach(a, b), 2000, _)).\n{LOOP}",
    ],
    ids=["long chain", "generator", "counter", "depth limit"],
)
def test_a_deep_left_recursion_that_ends_is_solved(rules):
    assert solved(rules).outcome == "loss"


@slow
@pytest.mark.parametrize(
    "rules",
    [
        "move(1, 0) :- nat(N), N < 0.\nnat(0).\nnat(N) :- nat(M), N is M + 1.",
        "move(1, 0) :- once(far(a, c)).\n"
        "far(X, Y) :- e(X, Y).\nfar(X, Y) :- far(X, Z), e(Z, Y).\ne(a, b). e(b, a).",
    ],
    ids=["every answer wanted", "no new answer"],
)
def test_one_that_cannot_end_is_named(rules):
    with pytest.raises(pysolve.RuleError, match="is left-recursive"):
        solved(rules)


def test_a_library_that_is_first_used_in_a_probe_still_works():
    assert solved("move(1, 0) :- numlist(1, 3, _).\nunused(a).").outcome == "loss"


def test_a_halt_in_the_first_move_is_named():
    with pytest.raises(pysolve.RuleError, match="halt"):
        pysolve.loads("initial(a).\nmove(a, go, b) :- halt.\n", "prolog").solve()
