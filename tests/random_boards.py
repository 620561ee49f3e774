"""Small board games, made from a seed, that mix what the compiler's analyses must not trip over.

Misère endings, extra turns, captures, gravity, unfair lines and starts that no play could reach.
"""

import random

BOARDS = {
    "sets": (
        "state held[p in Player]: set of Cell = if p == a then A else B",
        "def has(p, c) = c in held[p]",
        "held[{p}] |= {{{c}}}",
        "held[{p}] -= {{{c}}}",
    ),
    "flags": (
        "state held[c in Cell, p in Player]: Bool = c in (if p == a then A else B)",
        "def has(p, c) = c in Cell and held[c, p]",
        "held[{c}, {p}] := true",
        "held[{c}, {p}] := false",
    ),
    "pieces": (
        "state held[c in Cell]: 0..2 = if c in A then 1 else if c in B then 2 else 0",
        "def kind(p) = if p == a then 1 else 2\ndef has(p, c) = c in Cell and held[c] == kind(p)",
        "held[{c}] := kind({p})",
        "held[{c}] := 0",
    ),
}


def random_board(seed):
    chance = random.Random(seed)

    def pick(*options):
        return chance.choice(options)

    width, height = pick((3, 2), (3, 3), (2, 3), (4, 2), (2, 4))
    cells = [(x, y) for x in range(1, width + 1) for y in range(1, height + 1)]

    def some_cells(count):
        return "{" + ", ".join(map(str, chance.sample(cells, count))) + "}"

    state, has, put, take = BOARDS[pick(*BOARDS)]
    straight = f"{{c + i * d for i in 0..{pick(1, 2, 2)}}} for c in Cell, d in Step"
    fair = f"{{l for l in {{{straight}}} if l <= Cell}} | {{Cell}}"
    unfair = "{" + ", ".join(some_cells(pick(2, 3, 3)) for _ in range(4)) + "}"
    scattered = pick(0, 0, 0, 1)
    lines = [
        "game board",
        "players a, b",
        f"let Cell = grid({width}, {height})",
        "let Step = {(1, 0), (0, 1), (1, 1), (1, -1)}",
        "let Link = {(c, c + s * d) for c in Cell, d in {(1, 0), (0, 1)}, s in {1, -1} if c + s * d in Cell}",
        f"let Line = {pick(fair, fair, unfair)}",
        f"let A = {some_cells(1)} & {'Cell' if scattered else '{(0, 0)}'}",
        f"let B = {some_cells(scattered)} & Cell - A",
        state,
        f"state height[1..{width}]: 0..{height} = 0",
        "state tricks: 0..2 = 0",
        has,
        "def free(c) = c in Cell and not has(a, c) and not has(b, c)",
        f"def gaps(x) = {{(x, y) for y in 1..{height} if free((x, y))}}",
        "def corner(p) = if has(p, (1, 1)) then 1 else 0",
        "def owned(p) = {c for c in Cell if has(p, c)}",
    ]
    columns = f"move drop(x in 1..{width}) if"
    lines += pick(
        ["move put(c in Cell) if free(c):"],
        ["move put(c in Cell) if free(c):"],
        ["move put(c in Cell) if free(c) and not has(you, c + (1, 0)):"],
        [f"{columns} gaps(x) != {{}}:", f"    let c = {pick('min', 'max')}(gaps(x))"],
        [f"{columns} free((x, {height})):", "    let c = min(gaps(x))"],
        [f"{columns} height[x] < {height}:", "    height[x] += 1", "    let c = (x, height[x])"],
    )
    lines.append("    " + put.format(p=pick("me", "me", "me", "me", "you", "a"), c="c"))
    lines += pick(
        *[[]] * 4,
        [f"    if c in {some_cells(2)}: turn := me"],
        ["    if has(me, c - (0, 1)): turn := me"],
        [
            "    if has(you, c - (1, 0)):",
            f"        {take.format(p='you', c='c - (1, 0)')}",
            f"        {put.format(p='me', c='c - (1, 0)')}",
        ],
    )
    trick = ["    tricks += 1"]
    lines += pick(
        *[[]] * 3,
        ["move lift(c in owned(you)) if tricks < 1:", *trick, "    " + take.format(p="you", c="c")],
        ["move pass if tricks < 2:", *trick],
        ["move again if tricks < 1:", *trick, "    turn := me"],
    )
    row = "any(all(has({p}, c) for c in l) for l in Line)"
    first = f"({row.format(p='p')} and (p == a or not {row.format(p='a')}))"
    lines += pick(*[[]] * 4, [f"draw if not free({pick(*cells)}) and not free({pick(*cells)})"])
    lines += pick(
        *[[f"win(p) if {row.format(p='p')}"]] * 3,
        [f"lose(p) if {row.format(p='p')}"],
        [f"lose(p) if {row.format(p='next(p)')}"],
        [f"{pick('win', 'lose')}(p) if {first}"],
        [f"{pick('win', 'lose')}(p) if p != turn and {row.format(p=pick('p', 'a'))}"],
        [f"win(p) if ({width}, {height}) in reach({{(1, 1)}}, Link, owned(p))"],
        [f"payoff(p) = count(owned(p)) - count(owned(next(p))) if {row.format(p='a')}"],
        [f"payoff(p) = corner(p) - corner(next(p)) if {row.format(p='b')}"],
    )
    return "\n".join([*lines, f"stuck {pick('draws', 'draws', 'draws', 'loses', 'wins')}", ""])
