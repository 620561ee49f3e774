"""Terms cross the bridge exactly, in both directions."""

from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pysolve
from pysolve import String, Term, Variable
from pysolve.model.moves import quote, unquote
from pysolve.model.terms import term_text


@pytest.fixture(scope="module")
def game():
    with pysolve.load("grundy.pl") as loaded:
        yield loaded


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("f('a, b')", Term("f", "a, b")),
        ("f(a,b)", Term("f", "a", "b")),
        ("[a|b]", Term("[|]", "a", "b")),
        ("9223372036854775808", 2**63),
        ("-1r3", Fraction(-1, 3)),
        ("'é'(a)", Term("é", "a")),
        ("[[], '[]', 0.1, null, true]", [[], "[]", 0.1, "null", "true"]),
        ("f(_A, _B, _A)", Term("f", Variable("_0"), Variable("_1"), Variable("_0"))),
    ],
)
def test_answers(game, text, value):
    assert game.query(f"X = {text}") == [{"X": value}]


def test_strings_are_not_atoms(game):
    assert game.query("string(S), atom(A), T = S", S=String("x"), A="x") == [{"T": "x"}]
    assert isinstance(game.query('X = "x"')[0]["X"], String)


TEXT = st.text(st.characters(exclude_categories=["Cs"]), max_size=6)
TERMS = st.recursive(
    st.integers() | st.fractions() | st.floats(allow_nan=False) | TEXT | TEXT.map(String),
    lambda inner: st.lists(inner, max_size=3) | st.builds(Term, TEXT.filter("[|]".__ne__), inner, inner),
    max_leaves=4,
)


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(TERMS)
def test_round_trip_as_a_value_and_as_text(game, term):
    assert game.query("Y = X", X=term) == [{"Y": term}]
    assert game.query(f"Y = f({term_text(term)})") == [{"Y": Term("f", term)}]


@pytest.mark.parametrize(
    "name", ["go", "Take 1", "it's", "é", "Süd", "a\nb", "+", "", "1a", "_x", "a\\b", "{}"]
)
def test_names_are_quoted_as_prolog_quotes_them(game, name):
    assert game.query("format(atom(T), '~q', [X])", X=name) == [{"T": quote(name)}]
    assert unquote(quote(name)) == name


def test_text_never_becomes_code(game):
    assert game.query("atom_length(X, N)", X="'), halt, ('") == [{"N": 12}]


def test_a_move_arrives_as_a_term(game):
    assert game.query("move([7], M, Next)", M=game.moves()[2]) == [{"Next": [3, 4]}]


def test_deep_terms_and_long_numbers(game):
    deep = "z"
    for _ in range(100_000):
        deep = Term("s", deep)
    assert str(game.query("Y = X", X=deep)[0]["Y"]) == "s(" * 100_000 + "z" + ")" * 100_000
    assert game.query("Y is X + 1", X=10**5000) == [{"Y": 10**5000 + 1}]


@pytest.mark.parametrize(
    ("goal", "named"), [("X = f(X)", "cyclic"), ("dif(X, a)", "constraint"), ("current_input(X)", "stream")]
)
def test_what_has_no_python_form_is_refused(game, goal, named):
    with pytest.raises(pysolve.NotApplicable, match=named):
        game.query(goal)


@pytest.mark.parametrize(
    ("goal", "named"),
    [("foo(", "syntax error"), ("true. halt", "more after"), ("", "no term"), ("moves(_, _, _)", "move/3")],
)
def test_bad_goals(game, goal, named):
    with pytest.raises(pysolve.PysolveError, match=named):
        game.query(goal)


def test_endless_answers(game):
    assert game.query("between(1, inf, X)", limit=2) == [{"X": 1}, {"X": 2}]
    with pytest.raises(pysolve.LimitReached, match="100,000 answers"):
        game.query("repeat")


def test_the_core_answers_in_a_query(game):
    assert game.query("lose([7]), games:win([6]), alphabeta([6], M, V)") == [
        {"M": Term("split", 6, 2), "V": 1}
    ]
