"""The meta-interpreter and the SLD tree, held to Prolog's own answers on seeded random programs."""

import random
import subprocess

import pytest
from command_line import ROOT

from pysolve.bridge.installation import find_prolog

PREDICATES = 4
JUDGE = r"""
:- style_check(-singleton), style_check(-no_effect), style_check(-var_branches).
step_in(Step, Step).
step_in(step(_, _, _, Steps), Step) :- member(Below, Steps), step_in(Below, Step).
leaf(node(_, _, Kind, Children), Leaf) :- ( Leaf = Kind ; member(Child, Children), leaf(Child, Leaf) ).

judge(Goal) :-
    findall(Goal, Goal, Own),
    findall(Goal, prove(Goal, _), Proved),
    same(answers, Goal, Own, Proved),
    findall(Holds-Goal, derivation(Goal, true, 0, step(_, Holds, _, _)), Derived),
    ( Own == [] -> Wanted = [false-Goal] ; findall(true-Answer, member(Answer, Own), Wanted) ),
    same(derivations, Goal, Wanted, Derived),
    \+ \+ ( once(derivation(Goal, true, 80, Tree)), forall(step_in(Tree, Step), true_to_prolog(Step)) ),
    sld(Goal, Own),
    ( Own == [] -> writeln(failed) ; writeln(held) ).

% A goal with free variables may hold as it was called, and not as it ends up.
true_to_prolog(step(Goal, false, Notes, Steps)) :-
    !,
    (   memberchk(kind(clauses), Notes), ( Goal, writeln(wrong(fails(Goal))) ; true )
    ->  true
    ;   memberchk(kind(rule), Notes), last(Steps, step(_, true, _, _))
    ->  writeln(wrong(no_stopper(Goal)))
    ;   true
    ).
true_to_prolog(step(\+ _, true, Notes, Steps)) :-
    !,
    ( ( Steps = [step(_, false, _, _)] ; memberchk(kind(folded), Notes) ) -> true ; writeln(wrong(Steps)) ).
true_to_prolog(_).

sld(Goal, Own) :-
    Goal =.. [_, Argument],
    sld_tree(Goal, ['Q' = Argument], 300, Tree),
    (   leaf(Tree, unexplored)
    ->  true
    ;   findall(Value, ( leaf(Tree, success(Pairs)), ignore(Pairs = [_ = Got]), plain(Got, Value) ), Found),
        findall(Value, ( member(Answer, Own), arg(1, Answer, Given), plain(Given, Value) ), Wanted),
        same(sld, Goal, Wanted, Found)
    ).

plain(Given, Value) :- ( ( var(Given) ; Given = '$VAR'(_) ) -> Value = free ; Value = Given ).

same(What, Goal, Wanted, Found) :-
    ( maplist(=@=, Wanted, Found) -> true ; writeln(wrong(What, Goal, Wanted, Found)) ).
"""


def term(rng):
    return rng.choice(["X", "X", "Y", "Y", "1", "2", "3"])


def body(rng, names, depth):
    def inner():
        return body(rng, names, depth - 1)

    simple = [
        lambda: f"{rng.choice(names)}({term(rng)})",
        lambda: f"{rng.choice(names)}({term(rng)})",
        lambda: f"member({term(rng)}, [1, 2, 3])",
        lambda: f"{term(rng)} {rng.choice(['=', '=', '=='])} {term(rng)}",
        lambda: "!",
    ]
    control = [
        lambda: f"{inner()}, {inner()}",
        lambda: f"{inner()}, {inner()}",
        lambda: f"( {inner()} ; {inner()} )",
        lambda: f"( {inner()} -> {inner()} ; {inner()} )",
        lambda: f"( {inner()} *-> {inner()} ; {inner()} )",
        lambda: f"( {inner()} -> {inner()} )",
        lambda: f"\\+ ( {inner()} )",
        lambda: f"{rng.choice(['once', 'call'])}(( {inner()} ))",
        lambda: f"findall(X, ( {inner()} ), L{(n := rng.randrange(10**6))}), length(L{n}, Y)",
        lambda: f"forall(( {inner()} ), ( {inner()} ))",
    ]
    return rng.choice(control if depth and rng.random() < 0.8 else simple)()


def program(seed):
    """Each predicate calls only earlier ones, so every query ends."""
    rng, names = random.Random(seed), [f"p{seed}_0"]
    lines = [f"{names[0]}({n})." for n in rng.sample([1, 2, 3], 2)]
    for number in range(1, PREDICATES):
        name = f"p{seed}_{number}"
        lines += [f"{name}({term(rng)}) :- {body(rng, names, 3)}." for _ in range(rng.randint(1, 3))]
        names.append(name)
    return lines, [f"{name}({argument})" for name in names[1:] for argument in ("_", "2")]


def verdicts(folder, seeds, core=ROOT / "prolog"):
    programs = [program(seed) for seed in seeds]
    uses = "".join(
        f":- use_module('{core.as_posix()}/games/{name}').\n" for name in ("prove", "derivation", "sld")
    )
    clauses = "\n".join(line for lines, _ in programs for line in lines)
    goals = ", ".join(goal for _, asked in programs for goal in asked)
    (folder / "random.pl").write_text(
        f"{uses}{JUDGE}\n{clauses}\nmain :- forall(member(G, [{goals}]), judge(G)).\n"
    )
    command = [find_prolog().executable, "-q", "-f", "none", "-g", "main", "-t", "halt", folder / "random.pl"]
    done = subprocess.run(command, input="", capture_output=True, text=True, timeout=200)
    assert done.returncode == 0, done.stderr[-2000:]
    return done.stdout.splitlines()


@pytest.mark.parametrize(
    "seeds", [range(150), pytest.param(range(150, 450), marks=pytest.mark.slow)], ids=len
)
def test_answers_are_prologs_own(seeds, tmp_path):
    said = verdicts(tmp_path, seeds)
    assert [line for line in said if line not in ("held", "failed")] == []
    assert len(said) == len(seeds) * 2 * (PREDICATES - 1)
    assert min(said.count("held"), said.count("failed")) > len(said) // 10


def test_an_interpreter_that_ignores_cut_is_caught(tmp_path):
    (tmp_path / "games").mkdir()
    for path in (ROOT / "prolog/games").glob("*.pl"):
        (tmp_path / "games" / path.name).write_text(
            path.read_text().replace("prolog_cut_to(Cut)", "nonvar(Cut)")
        )
    assert any(line.startswith("wrong(answers") for line in verdicts(tmp_path, range(10), tmp_path))
