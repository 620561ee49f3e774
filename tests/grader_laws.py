"""Work for each kind of assignment, with a verdict on it that owes nothing to the grader."""

import os
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from math import inf
from random import Random

from command_line import EXAMPLES
from coursework_tools import changed, document, sample

import pysolve
from pysolve import Chance, End, PysolveError, RuleError, Simultaneous, Turn
from pysolve.api.formats import SUFFIXES
from pysolve.api.play.views import plain
from pysolve.model.limits import limited
from pysolve.model.rules import successors

MUTANTS = int(os.environ.get("PYSOLVE_MUTANTS", "1"))
GAMES = sorted(path.name for path in EXAMPLES.iterdir() if path.suffix in SUFFIXES)
MOST_POSITIONS = 1500
# Parameters, or an edit of the start, that make a game small enough to list.
SMALL = {
    "amazons.game": {"W": 2, "H": 5},
    "dobutsu.game": ("stuck loses", "draw if turn == gote\nstuck loses"),
    "go.game": {"W": 2, "H": 1},
    "breakthrough.game": {"W": 2, "H": 4},
    "chomp.game": {"W": 3, "H": 3},
    "clobber.game": {"W": 3, "H": 2},
    "connect_four.game": {"W": 4, "H": 1},
    "domineering.game": {"W": 3, "H": 3},
    "dots_and_boxes.game": {"W": 2, "H": 1},
    "hex.game": {"N": 2},
    "kalah.game": {"PITS": 2, "SEEDS": 2},
    "mnk.game": {"M": 3, "N": 2, "K": 2},
    "nim.game": {"HEAPS": [2, 3, 4]},
    "pig.game": {"GOAL": 4},
    "wythoff.game": {"A": 4, "B": 6},
    "connect_four.pl": ("[e,e,e,e], [e,e,e,e], [e,e,e,e], [e,e,e,e], [e,e,e,e]", "[e], [e], [e], [e], [e]"),
    "kalah.pl": ("[2,2,2,0, 2,2,2,0]", "[1,1,1,0, 1,1,1,0]"),
    "tictactoe.pl": ("x-[e,e,e, e,e,e, e,e,e]", "x-[x,o,e, e,e,e, e,e,e]"),
}


@dataclass
class Work:
    """`replay` asserts that a counterexample is true of this work."""

    files: dict[str, str | bytes]
    wrong: bool
    replay: Callable = None


def small_game(name, folder):
    """The game's text, its parameters, and the lines of an assignment that name it."""
    text, small = (EXAMPLES / name).read_text(), SMALL.get(name, {})
    text, params = (changed(text, *small), {}) if isinstance(small, tuple) else (text, small)
    (folder / name).write_text(text)
    return text, params, f"game = '{name}'\n[params]\n" + "".join(f"{k} = {v}\n" for k, v in params.items())


def listed(rules, most=MOST_POSITIONS):
    """The states in breadth-first order, and for each [label, {move: index}]. None if there are too many."""
    states, index, table = [rules.initial], {rules.initial: 0}, []
    for state in states:
        try:
            node = rules.node(state)
        except RuleError:
            table.append([("fault",), {}])
            continue
        for _, result in successors(node):
            if index.setdefault(result, len(states)) == len(states):
                states.append(result)
        if len(states) > most:
            return None, None
        table.append([label_of(node), {str(move): index[result] for move, result in successors(node)}])
    return states, table


def label_of(node):
    match node:
        case End():
            return "end", tuple(node.payoffs)
        case Turn():
            return "turn", node.player
        case Chance():
            return "chance", {str(move): odds for move, odds, _ in node.outcomes}
    assert isinstance(node, Simultaneous)
    return ("all",)


# Rules.


def unlike(left, right):
    return left[0] != right[0] or left[1].keys() != right[1].keys()


def differ(ours, theirs):
    pairs, seen = [(0, 0)], {(0, 0)}
    for a, b in pairs:
        if unlike(ours[a], theirs[b]):
            return True
        new = {(ours[a][1][move], theirs[b][1][move]) for move in ours[a][1]} - seen
        pairs += new
        seen |= new
    return False


def same_shape(ours, theirs):
    """Whether the games are one when the names of moves are ignored."""
    rows = [
        (label, [each + shift for each in moves.values()])
        for table, shift in ((ours, 0), (theirs, len(ours)))
        for label, moves in table
    ]
    classes, count = [0] * len(rows), 0
    while count != len(set(classes)):
        count, numbers = len(set(classes)), {}
        keys = [
            ("chance", *sorted(zip(label[1].values(), (classes[c] for c in below), strict=True)))
            if label[0] == "chance"
            else (label, *sorted(classes[child] for child in below))
            for label, below in rows
        ]
        classes = [numbers.setdefault(pair, len(numbers)) for pair in zip(classes, keys, strict=True)]
    return classes[0] == classes[len(ours)]


def rules_work(files, ours, theirs, prefix=""):
    def replay(example):
        a = b = 0
        for move in example.moves:
            assert move.startswith(prefix)
            a, b = ours[a][1][move.removeprefix(prefix)], theirs[b][1][move.removeprefix(prefix)]
        assert unlike(ours[a], theirs[b])

    return Work(files, differ(ours, theirs), replay)


def text_mutants(text, random):
    """The text with one number or word changed, outside comments and what players see."""
    swaps = {"loses": "wins", "wins": "loses", " > ": " >= ", " + ": " - ", " and ": " or ", " == ": " != "}
    code = re.sub(r"(?m)[#%].*|^(?:;|game|view|symmetry|EFG|NFG|p |c ).*", lambda m: " " * len(m[0]), text)
    spots = list(re.finditer("|".join([r"\b\d+\b", *map(re.escape, swaps)]), code))
    for spot in random.sample(spots, len(spots)):
        yield text[: spot.start()] + (swaps.get(spot[0]) or str(int(spot[0]) + 1)) + text[spot.end() :]


def table_mutant(table, random):
    """One position gets another ending, loses a move, or has a move lead where another does."""
    table = [[label, dict(moves)] for label, moves in table]
    row = random.choice([row for row in table if row[0][0] in ("end", "turn")])
    move = random.choice(list(row[1]) or [None])
    if move is None:
        row[0] = "end", row[0][1][::-1]
    elif len(row[1]) > 1 and random.random() < 0.5:
        del row[1][move]
    else:
        row[1][move] = random.choice(list(row[1].values()))
    return table


def as_prolog(players, table, prefix):
    lines = [f"players({list(players)}).", "initial(0)."]
    for state, (label, moves) in enumerate(table):
        if label[0] == "end":
            lines.append(
                f"ending({state}, payoffs([{', '.join(str(p).replace('/', 'r') for p in label[1])}]))."
            )
        elif label[0] == "turn":
            lines.append(f"to_move({state}, {players[label[1]]!r}).")
            lines += [f"move({state}, {prefix}{move}, {result})." for move, result in moves.items()]
        else:
            lines += [f"chance({state}, {prefix}{m}, {label[1][m]}, {r})." for m, r in moves.items()]
    return "\n".join(sorted(lines, key=lambda line: line.partition("(")[0])) + "\n"


def as_python(players, table):
    return f"""from fractions import Fraction
from pysolve import Chance, End, Move, Turn
TABLE = {table}
class Game:
    players, initial = {tuple(players)}, 0
    def node(self, state):
        (kind, about), moves = TABLE[state]
        if kind == "chance":
            return Chance([(Move(move), about[move], result) for move, result in moves.items()])
        return End(about) if kind == "end" else Turn(about, {{Move(m): r for m, r in moves.items()}})
"""


def rules_assignment(name, folder):
    text, params, keys = small_game(name, folder)
    random, format = Random(name), SUFFIXES[(folder / name).suffix]
    with pysolve.load(folder / name, params=params) as game:
        rules = game._session.rules
        _, ours = listed(rules)
    works = [Work({name: text}, False)]
    if ours is None:
        return f"kind = 'rules'\npositions = 500\n{keys}", works
    for mutant in text_mutants(text, random):
        if len(works) > MUTANTS:
            break
        with suppress(PysolveError), limited(5), pysolve.loads(mutant, format=format, params=params) as game:
            _, theirs = listed(game._session.rules)
            # Other names for the same moves are no fault.
            if theirs and not (differ(ours, theirs) and same_shape(ours, theirs)):
                works.append(rules_work({name: mutant}, ours, theirs))
    if not (rules.traits.hidden or rules.traits.simultaneous or rules.traits.par):
        prefix = "my_" * all(move[0].isalpha() for _, moves in ours for move in moves)
        for _ in range(MUTANTS):
            first, second = table_mutant(ours, random), table_mutant(ours, random)
            if not (differ(ours, first) and same_shape(ours, first)):
                works.append(rules_work({"a.py": as_python(rules.players, first)}, ours, first))
            if not (differ(ours, second) and same_shape(ours, second)):
                works.append(
                    rules_work({"a.pl": as_prolog(rules.players, second, prefix)}, ours, second, prefix)
                )
    return f"kind = 'rules'\n{keys}", works


# Strategies.


def values_of(table, seat, fixed=()):
    """What the player can be sure of in each position, by value iteration, and when that last changed."""
    values, settled = [0] * len(table), [0] * len(table)

    def backed_up(state):
        (kind, about), moves = table[state]
        if kind == "end":
            return float(about[seat])
        if kind == "chance":
            return sum(float(about[move]) * values[result] for move, result in moves.items())
        options = [moves[fixed[state]]] if state in fixed else moves.values()
        return (max if about == seat else min)(values[result] for result in options)

    for sweep in range(1, 2000):
        old, values = values, list(map(backed_up, range(len(table))))
        moved = [state for state, value in enumerate(values) if abs(value - old[state]) > 1e-12]
        if not moved:
            return values, settled
        for state in moved:
            settled[state] = sweep
    raise AssertionError("the values do not settle")


def strategy_assignment(name, folder):
    _, params, keys = small_game(name, folder)
    with pysolve.load(folder / name, params=params) as game:
        rules = game._session.prolog_rules()
        if rules.traits.hidden or rules.traits.simultaneous:
            return None
        states, table = listed(rules, 70_000 if MUTANTS > 1 else MOST_POSITIONS)
        if table is None:
            first = sample("strategy/starter.pl")
            return f"kind = 'strategy'\n{keys}", [
                Work({"a.pl": first.replace("move(Heaps, Move, _)", "Move = x(Heaps)")}, True, lambda _: None)
            ]
        movers = sorted({label[1] for label, _ in table if label[0] == "turn"})
        seat = max(movers, key=lambda seat: values_of(table, seat)[0][0])
        values, settled = values_of(table, seat)
        own = [state for state, (label, _) in enumerate(table) if label == ("turn", seat)]
        seen = {s: plain(rules.worker.call("states", "state_of", states[s])) for s in own}
    best = {
        state: max(
            table[state][1],
            key=lambda m, to=table[state][1]: (round(values[to[m]], 9), -settled[to[m]]),
        )
        for state in own
    }

    # Iteration overrates waiting where a gamble pays early and costs late. Exchanging moves mends that.
    for state in own if any(label[0] == "chance" for label, _ in table) and len(own) < 5 else ():
        best[state] = max(table[state][1], key=lambda m, s=state: values_of(table, seat, best | {s: m})[0][0])
        values = values_of(table, seat, best)[0]

    def work(language, choices):
        def replay(example):
            state = 0
            for move in example.moves:
                assert choices.get(state, move) == move
                state = table[state][1][move]
            if "round for ever" not in example.text:
                assert f"you play {choices[state]}," in example.text
                assert values[table[state][1][choices[state]]] < values[state]

        if language == "pl":
            facts = "".join(f"at({states[state]}, {move}).\n" for state, move in choices.items())
            text = f"choose(State, Move) :- at(_-State, Move).\n{facts}"
        else:
            moves = {repr(seen[state]): move for state, move in choices.items()}
            text = (
                f"MOVES = {moves}\ndef plain(s):\n    return list(map(plain, s)) if type(s) is tuple else s\n"
            )
            text += "def choose(state):\n    return MOVES[repr(plain(state))]\n"
        gets = values_of(table, seat, choices)[0][0]
        return Work({f"a.{language}": text}, gets < values[0] - 1e-7, replay)

    random, works = Random(name), [work("pl", best), work("py", best)]
    assert not works[0].wrong
    for language in ("pl", "py") * MUTANTS:
        slips = random.sample(own, max(1, len(own) // random.choice((2, 5))))
        works.append(work(language, best | {state: random.choice(list(table[state][1])) for state in slips}))
    return f"kind = 'strategy'\nplayer = '{rules.players[seat]}'\n{keys}", works


def player_assignment(name, folder):
    """Best play in both seats gets half the points against best play. A move that is not legal gets none."""
    _, params, keys = small_game(name, folder)
    with pysolve.load(folder / name, params=params) as game:
        rules = game._session.prolog_rules()
        traits = rules.traits
        if traits.hidden or traits.simultaneous or traits.chance or len(rules.players) != 2:
            return None
        states, table = listed(rules, MOST_POSITIONS)
    if table is None or not all(sum(label[1]) == 2 * traits.par for label, _ in table if label[0] == "end"):
        return None
    worths = [values_of(table, seat) for seat in (0, 1)]
    turns = {state: label[1] for state, (label, _) in enumerate(table) if label[0] == "turn"}

    def work(pick):
        def rank(state, move):
            values, settled = worths[turns[state]]
            return values[table[state][1][move]], -settled[table[state][1][move]]

        choices = {state: pick(table[state][1], key=lambda m, s=state: rank(s, m)) for state in turns}
        facts = "".join(f"at({states[state]}, {move}).\n" for state, move in choices.items())
        return choices, {"a.pl": f"choose(State, Move) :- at(_-State, Move).\n{facts}"}

    def replay(example):
        state = 0
        for move in example.moves:
            state = table[state][1][move]
        if played := re.search(r"you play (.*), which", example.text):
            values = worths[turns[state]][0]
            assert values[table[state][1][played[1]]] < values[state]
        else:
            assert "forfeits" in example.text and state in turns

    works = [
        Work(work(max)[1], False, replay),
        Work({"a.py": "def choose(s):\n    return 'x y'\n"}, True, replay),
    ]

    def sign(state):
        value = worths[turns[0]][0][state]
        return (value > traits.par) - (value < traits.par)

    # Perfect play may steer clear of a later slip, but not of one at the first move.
    worst, files = work(min)
    if 0 in turns and sign(table[0][1][worst[0]]) < sign(0):
        works.append(Work(files, True, replay))
    return f"kind = 'player'\nopponents = ['perfect']\ngames = 2\nthink = 5\n{keys}", works


# Searches and traces. A tree is a payoff, or a list of trees.


def textbook(tree, maximising=True, strict=False, hard=False, prunes=True):
    """The value, and the paths of the leaves read."""
    read = set()

    def visit(node, path, sign, alpha, beta):
        if not isinstance(node, list):
            read.add(path)
            return sign * node
        best = -inf
        for number, child in enumerate(node, 1):
            best = max(best, -visit(child, f"{path}.{number}".lstrip("."), -sign, -beta, -max(alpha, best)))
            if prunes and (max(alpha, best) > beta or (max(alpha, best) == beta and not strict)):
                break
        return min(max(best, alpha), beta) if hard else best

    sign = 1 if maximising else -1
    return sign * visit(tree, "", sign, -inf, inf), read


def permitted(tree, cutoff, maximising=True):
    rules = {None: (False, True), "equal": (False,), "strict": (True,)}[cutoff]
    return [textbook(tree, maximising, strict, hard)[1] for strict in rules for hard in (False, True)]


def check_leaves(example, read):
    """The text, the lists that the picture marks, and the search that it draws all agree."""
    options = {"algorithm": example.algorithm, "cutoff": example.cutoff}
    drawn = set(pysolve.loads(example.tree, format="tree").trace(engine="python", **options).leaves)
    assert (set(example.missed), set(example.extra)) == (drawn - read, read - drawn)
    for words, leaves in (("you skip", example.missed), ("you read", example.extra)):
        said = re.search(rf"{words} (.*?), which", example.text)
        assert (said[1].split(", ") if said else []) == leaves


class TreeGame:
    def __init__(self, maximising):
        self.maximising, self.read = maximising, set()

    def leaf(self, state):
        if not isinstance(state[1], list):
            self.read.add(".".join(map(str, state[0])))
            return state[1]
        return None

    def to_move(self, state):
        return "max" if (len(state[0]) % 2 == 0) == self.maximising else "min"

    def moves(self, state):
        return [(number, ((*state[0], number), child)) for number, child in enumerate(state[1], 1)]


def random_tree(random, height):
    return (
        [random_tree(random, height - 1) for _ in range(random.randint(1, 3))]
        if height
        else random.randint(-4, 4)
    )


# SWI-Prolog takes a sum with an infinity for an overflow.
FINITE = "Alpha > -inf, Alpha < inf"
# The same change to the model in Python and to the one in Prolog.
TWIN_EDITS = [
    (("alpha >= beta", "alpha > beta"), ("Alpha >= Beta", "Alpha > Beta")),
    (
        ("alpha >= beta", "alpha + 1 >= beta"),
        ("Alpha >= Beta", f"( Alpha >= Beta ; {FINITE}, Alpha + 1 >= Beta )"),
    ),
    (("alpha >= beta", "False"), ("Alpha >= Beta", "fail")),
    (("value > best", "value >= best"), ("Value > Value0", "Value >= Value0")),
    (("max(alpha, value)", "value"), ("max(Alpha0, Value)", "Value")),
    (("min(beta, value)", "beta"), ("min(Beta0, Value)", "Beta0")),
    (("max(alpha, value)", "max(value, alpha)"), ("max(Alpha0, Value)", "max(Value, Alpha0)")),
    (("None, -inf if", "None, 0 if"), ("none-(-inf)", "none-0")),
    (("None, -inf if", "None, -99 if"), ("none-(-inf)", "none-(-99)")),
]


def search_assignment(variant, folder):
    algorithm, _, cutoff = variant.partition(" ")
    random, cutoff = Random(variant), cutoff or None
    trees = [(random_tree(random, random.randint(1, 5)), random.random() < 0.5) for _ in range(600)]

    def works(edits):
        python, prolog = sample("search/answers/model_python.py"), sample("search/answers/model.pl")
        for in_python, in_prolog in edits:
            python, prolog = python.replace(*in_python), prolog.replace(*in_prolog)
        python, prolog, scope = (
            python.replace("alphabeta", algorithm),
            prolog.replace("alphabeta", algorithm),
            {},
        )
        exec(python, scope)

        def faults(tree, maximising):
            game = TreeGame(maximising)
            move, value = scope[algorithm](game, ((), tree))
            truth, every = textbook(tree, maximising, prunes=False)
            reads = permitted(tree, cutoff, maximising) if algorithm == "alphabeta" else [every]
            good_move = move is not None and textbook(tree[move - 1], not maximising)[0] == truth
            misread = not reads[0] <= game.read <= set().union(*reads)
            return value != truth or not good_move or misread, game.read if misread else None

        def replay(example):
            tree = eval(example.tree.removeprefix("min"))
            fails, read = faults(tree, not example.tree.startswith("min"))
            assert fails
            if read is not None:
                check_leaves(example, read)

        wrong = any(faults(*case)[0] for case in trees)
        return [Work({"a.py": python}, wrong, replay), Work({"a.pl": prolog}, wrong, replay)]

    model = [TWIN_EDITS[2]] if algorithm == "minimax" else [TWIN_EDITS[0]] * (cutoff == "strict")
    found = works(model)
    assert not found[0].wrong
    for edit in random.sample(TWIN_EDITS, min(3 * MUTANTS, len(TWIN_EDITS))):
        found += works([edit, *model])
    return f"kind = 'search'\nalgorithm = '{algorithm}'\n" + f"cutoff = '{cutoff}'" * bool(cutoff), found


def trace_assignment(variant, folder):
    cutoff, seed = {"either": None}.get(variant.split()[0], variant.split()[0]), int(variant.split()[1])
    (made,) = pysolve.exercise(folder / "exercises", count=1, seed=seed, cutoff=cutoff, values=(1, 6))
    tree, random = eval(made.tree.read_text()), Random(variant)
    value, every = textbook(tree, prunes=False)
    accepted = [read for read in permitted(tree, cutoff) if read != every]
    answers = [(value, read) for read in [*permitted(tree, None), every]] + [
        (value + Fraction(1), accepted[0])
    ]
    for _ in range(4 * MUTANTS):
        answers.append(
            (value, random.choice(accepted) ^ set(random.sample(sorted(every), random.randint(1, 2))))
        )

    def work(number, given, read):
        suffix = ("txt", "rtf", "docx", "odt", "html")[number % 5]
        files = {f"a.{suffix}": document(suffix, [f"value: {given}", f"leaves: {' '.join(sorted(read))}"])}

        def replay(example):
            if read not in accepted:
                check_leaves(example, read)
            assert (f"the value is {value}, but yours is {given}" in example.text) == (given != value)

        return Work(files, given != value or read not in accepted, replay)

    return "kind = 'trace'", [work(number, *answer) for number, answer in enumerate(answers)]
