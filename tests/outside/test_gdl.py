"""GDL files: what they mean, and what is refused."""

from functools import cache

import pytest
from command_line import EXAMPLES, ask, refusal, run

import pysolve
from pysolve.formats import gdl
from pysolve.model.definition import Setup
from pysolve.model.source import Source

TREBLECROSS = EXAMPLES / "treblecross.kif"
ONE_STEP = "(role a)\n(next done)\n(<= terminal (true done))\n(goal a 100)\n"
INFIX = """% Take one or two of four stones.
role(ann) role(bob) rival(ann,bob) rival(bob,ann).
less(1,0) less(2,1) less(3,2) less(4,3)
init(stones(4)) init(control(ann))
legal(P,leave(M)) :- true(control(P)) & true(stones(N)) & (less(N,M) | less(N,K) & less(K,M))
legal(P,noop) :- role(P) & ~true(control(P))
next(stones(M)) :- does(_,leave(M))
next(control(Q)) :- true(control(P)) & rival(P,Q)
terminal :- true(stones(0))
goal(P,0) :- true(control(P))
goal(P,100) :- role(P) & ~true(control(P))
"""
PENNIES = """(role a) (role b) (side h) (side t)
(<= (legal ?r ?s) (role ?r) (side ?s))
(next done) (<= (next same) (does a ?s) (does b ?s))
(<= terminal (true done))
(<= (goal a 100) (true same)) (<= (goal a 0) (not (true same)))
(<= (goal b 0) (true same)) (<= (goal b 100) (not (true same)))
"""


def read(text):
    return gdl.read(Source("g.kif", text), Setup())


@cache
def mover_wins(crosses):
    over = any({x, x + 1, x + 2} <= crosses for x in crosses)
    return not over and any(not mover_wins(crosses | {x}) for x in set(range(1, 8)) - crosses)


@pytest.mark.parametrize("engine", ["prolog", "python"])
def test_the_example_agrees_with_a_direct_search(engine):
    answer = ask("solve", TREBLECROSS, "--all-moves", "--engine", engine)
    assert answer["moves"] == {
        f"cross({x})": "0" if mover_wins(frozenset({x})) else "100" for x in range(1, 8)
    }
    assert (answer["to_move"], answer["outcome"]) == ("left", "win" if mover_wins(frozenset()) else "loss")


def test_an_export_stands_alone_and_a_state_is_a_list_of_facts(tmp_path):
    run("export", TREBLECROSS, "-o", tmp_path / "t.pl")
    done = run("solve", tmp_path / "t.pl", "--state", "[control(right), crossed(1), crossed(2)]")
    assert done.out.startswith("right wins") and not done.err


def test_case_line_ends_and_a_surrounding_list_change_nothing():
    text = f"({TREBLECROSS.read_text()})".replace("(true", "(TRUE").replace(
        "(cell ?x) (not", "(Cell ?X) (not"
    )
    with pysolve.loads(text.replace("\n", "\r\n").encode("utf-16"), "kif") as game:
        assert game.after("cross(4)").solve().values == {"left": 100, "right": 0}


def test_the_infix_form():
    with pysolve.loads(INFIX, "gdl") as game:
        assert game.solve(all_moves=True).moves == {"leave(2)": 0, "leave(3)": 100}


def test_names_that_mean_something_to_prolog_stay_names():
    rules = """(+ mod) (+ dynamic) (+ it's) (+ 007) (+ 7) (+ -) (+ É) (+ [x])
    (member a) (<= (halt) (member ?State))
    (<= (legal a (is ?n++)) (distinct mod ?n++) (distinct ?n++ -) (+ ?n++) halt (member ?n_2b__2b_))"""
    with pysolve.loads(ONE_STEP + rules, "gdl") as game:
        assert set(game.moves()) == {
            "is(7)",
            "is('007')",
            "is('[x]')",
            "is(dynamic)",
            "is('it\\'s')",
            "is(é)",
        }


def test_a_dot_may_name_a_function():
    with pysolve.loads(ONE_STEP + "(<= (legal a (. ?x c)) (role ?x))", "gdl") as game:
        assert game.moves() == ["'(.)'(a,c)"]


def test_a_recursion_that_unwraps_a_term_ends():
    rules = "(q 1) (q 2) (p (f 1)) (<= (p ?x) (p (f ?x)) (q ?x)) (<= (legal a ?x) (q ?x) (p ?x))"
    with pysolve.loads(ONE_STEP + rules, "gdl") as game:
        assert game.solve(all_moves=True, timeout=10).moves == {"1": 100}


def test_no_term_contains_itself():
    rules = """(q 1) (legal a go) (<= (r ?x) (q ?x)) (<= (p ?x (f ?x)) (r ?x)) (<= (legal a ?y) (p ?y ?y))"""
    with pysolve.loads(ONE_STEP + rules, "gdl") as game:
        assert game.moves() == ["go"]


def test_a_time_limit_stops_a_long_translation():
    choices = "".join(f"(or (q ?x{n}) (r ?x{n}))" for n in range(12))
    others = "".join(f"(q ?y{n})" for n in range(900))
    with pytest.raises(pysolve.LimitReached):
        pysolve.loads(f"{ONE_STEP}(<= (legal a b) {choices} {others})", "gdl", timeout=0.3)


def test_shared_conditions_do_not_take_exponential_time():
    levels = "".join(f"(<= (p{n + 1} ?x) (p{n} ?y) (p{n} ?x))" for n in range(60))
    rules = f"(init (f 1)) (init (f 2)) (<= (p0 ?x) (true (f ?x))) {levels} (<= (legal a ?x) (p60 ?x))"
    with pysolve.loads(ONE_STEP + rules, "gdl", timeout=20) as game:
        assert game.solve(all_moves=True, timeout=20).moves == {"1": 100, "2": 100}


def test_a_forced_step_belongs_to_the_first_role_that_does_something():
    with pysolve.loads(ONE_STEP + "(role b) (goal b 050) (legal a noop) (legal b go)", "gdl") as game:
        result = game.solve()
        assert (result.to_move, result.line, result.values) == ("b", ["go"], {"a": 100, "b": 50})


def test_several_choices_make_a_simultaneous_step():
    with pysolve.loads(PENNIES, "gdl") as game:
        assert game.solve().values == {"a": 50, "b": 50}
        assert game.solve(pure=True).values == {"a": 0, "b": 0}


def test_a_play_that_never_ends_pays_nothing():
    rules = """(role a) (role b) (legal a stay) (legal a stop) (legal b noop) (<= (next done) (does a stop))
    (<= terminal (true done)) (goal a 30) (goal b 70)"""
    with pysolve.loads(rules, "gdl") as game:
        assert game.solve().values == {"a": 30, "b": 0}


TURNS = """(role a) (role b) (init (control a)) (<= terminal (true done)) (goal a 0) (goal b 0)
(<= (legal ?r (go ?x)) (true (control ?r)) (true (free ?x)))
(<= (legal ?r noop) (role ?r) (not (true (control ?r))))
(init (free 1)) (init (free 2)) (<= again (true (free 1)))
(<= (next (control a)) (true (control b)))
"""


@pytest.mark.parametrize(
    ("more", "in_turn"),
    [
        ("(<= (next (control b)) (true (control a)))", True),
        ("(<= (next (control a)) again) (<= (next (control b)) (true (control a)) (not again))", True),
        (
            "(<= (next (control a)) (does a (go 1)))"
            " (<= (next (control b)) (true (control a)) (does a (go 2)))",
            True,
        ),
        (
            "(<= (next (control a)) (does a (go ?x)))"
            " (<= (next (control b)) (true (control a)) (does a (go 2)))",
            False,
        ),
        ("(<= (next (control a)) again) (<= (next (control b)) (true (control a)))", False),
        ("(<= (next ?fact) (true ?fact)) (<= (next (control b)) (true (control a)))", False),
        ("(init (control b))", False),
        ("(<= (legal b shout) again)", False),
    ],
)
def test_only_games_that_may_be_simultaneous_define_choices(more, in_turn):
    assert ("\nchoice(" not in read(TURNS + more).prolog()) == in_turn


@pytest.mark.parametrize(
    ("rule", "named"),
    [
        ("(<= (legal a ?x) (not (p ?x)))", ["g.kif:5:1", "unsafe", "?x"]),
        ("(<= (legal a go) (distinct ?x b))", ["g.kif:5:1", "unsafe"]),
        ("(<= (legal a ?x) (or (p ?x) (p ?y)))", ["unsafe"]),
        ("(p ?x)", ["unsafe"]),
        ("(<= p (not q))\n(<= q p)", ["g.kif:5", "not stratified", "`q`"]),
        ("(n 0) (<= (n (s ?x)) (n ?x))", ["g.kif:5:7", "recursion restriction"]),
        ("(r 0) (<= (p (f ?x) ?x) (r ?x)) (<= (r ?x) (p ?x ?y))", ["g.kif:5:33", "recursion restriction"]),
        ("(role random)", ["g.kif:5", "`random`", "GDL-II"]),
        ("(<= (sees a ?x) (true ?x))", ["g.kif:5", "`sees`", "GDL-II"]),
        ("(<= p (does a go)) (<= (legal a go) p)", ["`legal` must not depend on `does`", "`p`"]),
        ("(<= (init p) (true q))", ["`init` must not depend on `true`"]),
        ("(true p)", ["g.kif:5", "body"]),
        ("(<= p (true a b))", ["g.kif:5:7", "one argument"]),
        ("(<= (role b) p)", ["plain fact"]),
        ("(<= p (?x a))", ["?x"]),
        ("(<= p ())", ["g.kif:5:7"]),
        ("(<= p (q a)", ["g.kif:5:1", "never closed"]),
        ("(p a))", ["g.kif:5:6"]),
        pytest.param("(p " * 5000 + ")" * 5000, ["nesting limit"], id="deep"),
        pytest.param("(p" + " 1" * 1001 + ")", ["g.kif:5:1", "1,000 arguments"], id="arguments"),
        pytest.param("(<= p (or" + " q" * 1001 + "))", ["g.kif:5:1", "1,000 conditions"], id="branches"),
        pytest.param(
            "(<= p " + "".join(f"(or (q ?x{n}) (r ?x{n}))" for n in range(13)) + ")", ["4,096"], id="wide"
        ),
    ],
)
def test_bad_rules_are_refused_with_their_line(rule, named):
    with pytest.raises(pysolve.InputError) as refused:
        read(ONE_STEP + rule)
    assert all(words in str(refused.value) for words in named), refused.value


@pytest.mark.parametrize(("text", "named"), [("", "empty"), ("(p a)", "no role"), ("(role a)", "`terminal`")])
def test_missing_parts_are_named(text, named):
    with pytest.raises(pysolve.InputError, match=named):
        read(text)


def test_slips_are_warnings():
    warnings = read(ONE_STEP + "(cell 1)\n(cell 1 2)\n(<= (legal a go) (cel 1))").warnings
    assert [warning.split(": ")[0] for warning in warnings] == ["g.kif:6:1", "g.kif:7:18"]
    assert "arity 2" in warnings[0] and "did you mean cell?" in warnings[1]


@pytest.mark.parametrize(
    ("more", "named"),
    [
        ("(legal a go) (goal a 0)", ["g.kif:4", "more than one goal", "reached by: go"]),
        ("(role b) (legal a go) (legal b noop)", ["g.kif:4", "b has no goal"]),
        ("(role b) (legal a go) (legal b noop) (goal b 101)", ["101", "0 to 100"]),
        ("(<= (legal a go) (true done))", ["g.kif:5", "a has no legal move"]),
    ],
)
def test_faults_in_play_point_into_the_file(more, named, tmp_path):
    (tmp_path / "g.kif").write_text(ONE_STEP + more)
    message = refusal("solve", tmp_path / "g.kif")
    assert all(words in message for words in named) and "Prolog" not in message, message
