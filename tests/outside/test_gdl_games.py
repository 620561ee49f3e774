"""Whole random games, against a naive bottom-up reading of the language's specification."""

import random
from functools import cache
from itertools import product

import pytest

import pysolve

ROLES = ("a", "b")
ITEMS = ("1", "2", ("f", "1"))
VARIABLES = ("?x", "?y", "?z")


def random_game(rng):
    """Strata of rules, each a head and its conditions. Play lasts at most three steps."""

    def pattern(names):
        name = rng.choice(names)
        return rng.choice([name] * 6 + [("f", name), rng.choice(ITEMS)])

    def sentence(relations, names):
        relation, left, right = rng.choice(relations), pattern(names), pattern(names)
        if relation == "does":
            return ("does", rng.choice(ROLES), ("go", left))
        return ("true", ("at", left, right)) if relation == "true" else (relation, left, right)

    def rule(head, lower, own=()):
        body = [sentence(lower, VARIABLES) for _ in range(rng.randint(1, 2))]
        names = sorted({word for word in words(body) if word in VARIABLES}) or ["1"]
        tests = [
            ("not", sentence(lower, names)),
            sentence(["distinct"], names),
            ("or", sentence([*lower, *own], names), ("not", sentence(lower, names))),
            sentence([*own, *lower][:2], names),
        ]
        body += rng.sample(tests, rng.randint(0, 2))
        rng.shuffle(body)
        return head(lambda: pattern(names)), body

    def frame():
        fact = ("at", "?x", rng.choice(["?y", "1"]))
        move = ("does", rng.choice(ROLES), rng.choice([("go", "?z"), "?z"]))
        tests = [("distinct", "?x", "?z"), ("not", ("fixed", "?x", "?x")), ("seen", "?x", "?w")]
        return ("next", fact), [("true", fact), move, *rng.sample(tests, rng.randint(0, 2))]

    def stratum(name, lower):
        return [rule(lambda term: (name, term(), term()), lower, [name]) for _ in range(3)]

    pairs = list(product(ITEMS, repeat=2))
    facts = [("role", role) for role in ROLES] + [("item", item) for item in ITEMS]
    facts += [("edge", *pair) for pair in rng.sample(pairs, 5)] + [
        ("after", n, m) for n, m in ("01", "12", "23")
    ]
    facts += [("init", ("at", *pair)) for pair in rng.sample(pairs, 5)] + [("init", ("step", "0"))]
    seen, made = ["edge", "fixed", "true", "true", "seen"], ["true", "does", "does", "made", "seen"]
    turns = {"a": "02", "b": "1"} if rng.random() < 0.5 else {"a": "012", "b": "012"}
    may = [
        (head, [*body, ("true", ("step", step))])
        for role in ROLES
        for head, body in [rule(lambda term, role=role: ("may", role, term()), seen) for _ in range(2)]
        for step in turns[role]
    ]
    keywords = [
        (("legal", "?r", ("go", "?x")), [("may", "?r", "?x"), ("item", "?x")]),
        (("legal", "?r", "noop"), [("role", "?r")]),
        (("next", ("step", "?m")), [("true", ("step", "?n")), ("after", "?n", "?m")]),
        *(rule(lambda term: ("next", ("at", term(), term())), made) for _ in range(4)),
        *(frame() for _ in range(2)),
        ("terminal", [("true", ("step", "3"))]),
        *((("goal", role, "30"), [("not", ("lucky", role))]) for role in ROLES),
        (("goal", "?r", "80"), [("lucky", "?r")]),
    ]
    lucky = [rule(lambda _, role=role: ("lucky", role), seen[2:]) for role in ROLES]
    lower = [stratum("fixed", ["edge"]), stratum("seen", seen[:-1]), stratum("made", made[:3])]
    return [[(fact, []) for fact in facts], *lower, may + lucky, keywords]


def words(term):
    return [term] if isinstance(term, str) else [word for part in term for word in words(part)]


def filled(term, values):
    return values.get(term, term) if isinstance(term, str) else tuple(filled(part, values) for part in term)


def matches(pattern, term, values):
    if isinstance(pattern, str):
        return values.setdefault(pattern, term) == term if pattern[0] == "?" else pattern == term
    same_shape = isinstance(term, tuple) and len(term) == len(pattern)
    return same_shape and all(matches(*pair, values) for pair in zip(pattern, term, strict=True))


def holds(condition, model):
    match condition:
        case ("not", inner):
            return not holds(inner, model)
        case ("or", *branches):
            return any(holds(branch, model) for branch in branches)
        case ("distinct", left, right):
            return left != right
    return condition in model


def consequences(head, body, model):
    found = [{}]
    for condition in body:
        if condition[0] not in ("not", "or", "distinct"):
            facts = [fact for fact in model if fact[0] == condition[0]]
            tried = ((fact, dict(values)) for values in found for fact in facts)
            found = [values for fact, values in tried if matches(condition, fact, values)]
    return {
        filled(head, values) for values in found if all(holds(filled(each, values), model) for each in body)
    }


def least_model(strata, given):
    model = set(given)
    for rules in strata:
        while new := set().union(*(consequences(*rule, model) for rule in rules)) - model:
            model |= new
    return model


def written(term, form="{}({})", comma=","):
    if isinstance(term, str):
        return term
    return form.format(term[0], comma.join(written(part, form, comma) for part in term[1:]))


def as_kif(strata):
    rules = (("<=", head, *body) for rules in strata for head, body in rules)
    return "\n".join(written(rule, "({} {})", " ") for rule in rules)


def as_prolog(strata):
    clauses = (
        f"{written(head)} :- {', '.join(map(written, body)) or 'true'}."
        for rules in strata
        for head, body in rules
    )
    return ":- style_check(-singleton), style_check(-discontiguous).\n" + "\n".join(clauses).replace("?", "V")


def by_the_specification(strata):
    """Each role's guarantee with pure strategies, and the states that can be reached."""
    states = set()

    @cache
    def values(state):
        states.add(state)
        given = {("true", fact) for fact in state}
        model = least_model(strata, given)
        if "terminal" in model:
            return [int(fact[2]) for role in ROLES for fact in model if fact[:2] == ("goal", role)]
        legal = [[fact[2] for fact in model if fact[:2] == ("legal", role)] for role in ROLES]
        after = {}
        for moves in product(*legal):
            done = {("does", *pair) for pair in zip(ROLES, moves, strict=True)}
            after[moves] = values(arguments("next", least_model(strata, given | done)))
        return [
            max(
                min(found[seat] for moves, found in after.items() if moves[seat] == own)
                for own in legal[seat]
            )
            for seat in range(2)
        ]

    return values(arguments("init", least_model(strata, ()))), states


def arguments(name, model):
    return frozenset(fact[1] for fact in model if fact[0] == name)


@pytest.mark.parametrize("form", ["kif", "kif without Prolog", "prolog"])
@pytest.mark.parametrize("seed", [3, 5, 12])
def test_values_and_states_are_those_of_the_specification(seed, form, monkeypatch):
    format, text = ("prolog", as_prolog) if form == "prolog" else ("gdl", as_kif)
    if form == "kif without Prolog":
        monkeypatch.setenv("PYSOLVE_SWIPL", "no-such-swipl")
    strata = random_game(random.Random(seed))
    values, states = by_the_specification(strata)
    with pysolve.loads(text(strata), format) as game:
        assert game.count(timeout=20).positions == len(states)
        assert game.solve(pure=True, timeout=20).values == dict(zip(ROLES, values, strict=True))
