"""Small well-typed programs of the rule language, made from a seed.

A counter ends every game within a few moves. Some programs go wrong in play on purpose, by an index,
a value or a divisor out of range, so that back ends can be compared on their errors too.
"""

import random

PAIR, MIXED = ("tuple", "int", "int"), ("tuple", "Colour", "int")
NUMBERS, POINTS, HEAPS = ("set", "int"), ("set", PAIR), ("bag", "int")
BOARD_TYPES = ["int", "bool", "Player", "Colour", PAIR, NUMBERS, POINTS, ("set", "Colour"), HEAPS]
NESTED_TYPES = [MIXED, ("set", MIXED), ("set", NUMBERS), ("bag", "Colour"), ("set", ("set", "Colour"))]
# Neither list is alphabetical, so Prolog's standard order is the wrong one.
PLAYERS, COLOURS = ["white", "black", "mod", "Zed"], ["red", "green", "blue"]
DOMAINS = {
    "int": "Number",
    "bool": "Bool",
    "Player": "Player",
    "Colour": "Colour",
    PAIR: "Cell",
    MIXED: "Card",
}
DOMAINS |= {NUMBERS: "Group", ("set", "Colour"): "Blend"}
CONSTANTS = """\
enum Colour = red, green, blue
let Number = 0..3
let Cell = grid(3, 2)
let Card = {(c, n) for c in Colour, n in 0..1}
let Group = {{}} | {{a, b} for a in Number, b in Number}
let Blend = {{a, b} for a in Colour, b in Colour}
let Link = {(c, c + d) for c in Cell, d in {(1, 0), (0, 1), (0, -1)} if c + d in Cell}
state ply: 0..9 = 0"""


def random_program(seed, *, players=None, chance=True, nested=True, risk=0.02, extras=True):
    """The text of a .game file.

    `nested` allows sets of sets and the like, `risk` is how often a step may go wrong, and `extras`
    adds an estimate and sometimes a view and a symmetry, which need not be a true one.
    """
    return _Program(seed, players, chance, nested, risk, extras).text()


class _Program:
    def __init__(self, seed, players, chance, nested, risk, extras):
        self.random = random.Random(seed)
        self.players = PLAYERS[: players or self.random.choice([1, 2, 2, 2, 3, 4])]
        self.chance, self.risk, self.extras = chance, risk, extras
        self.types = BOARD_TYPES + NESTED_TYPES * nested
        self.variables, self.defs, self.names = [], [], 0

    def pick(self, *options):
        return self.random.choice(options)

    def sometimes(self, probability):
        return self.random.random() < probability

    def new_name(self):
        self.names += 1
        return f"v{self.names}"

    def text(self):
        lines = ["game random(K = 2)", f"players {', '.join(self.players)}", CONSTANTS]
        lines += [self.state(of) for of in [*self.random.sample(self.types, 4), "int", POINTS]]
        lines += [self.definition() for _ in range(3)]
        for _ in range(self.pick(2, 3, 4)):
            lines += self.rule("move", "")
        for _ in range(self.pick(0, 0, 1, 2) * self.chance):
            lines += self.rule("chance", f"ply == {self.pick(0, 1)} and ")
        lines += [self.ending() for _ in range(self.pick(1, 2))]
        lines += [f"draw if ply >= {self.pick(3, 4)}", f"stuck {self.pick('wins', 'loses', 'draws')}"]
        if self.extras:
            lines.append(f"estimate(p) = {self.expr('int', [('p', 'Player')], 3)}")
            if self.sometimes(0.3):
                lines.append(f"view(p) = {self.expr(self.pick(*self.types), [('p', 'Player')], 2)}")
            if self.sometimes(0.5):
                lines += ["symmetry (x, y) in Cell -> (4 - x, y)", "symmetry (x, y) in Cell -> (x, 3 - y)"]
        return "\n".join(lines) + "\n"

    def state(self, of):
        name, axes = self.new_name(), self.pick([], [], ["Player"], ["int"], [PAIR], ["Colour", "int"])
        brackets = f"[{', '.join(DOMAINS[axis] for axis in axes)}]" if axes else ""
        holder = {"set": "set of ", "bag": "bag[4] of "}.get(of[0])
        domain = holder + DOMAINS[of[1]] if holder else DOMAINS[of]
        self.variables.append((name, axes, of))
        return f"state {name}{brackets}: {domain} = {self.literal(of)}"

    def definition(self):
        name, of = self.new_name(), self.pick(*self.types)
        parameters = [(self.new_name(), self.pick(*self.types)) for _ in range(self.pick(0, 1, 2))]
        body = self.expr(of, parameters, 2)
        self.defs.append((name, [kind for _, kind in parameters], of))
        brackets = f"({', '.join(p for p, _ in parameters)})" if parameters else ""
        return f"def {name}{brackets} = {body}"

    def rule(self, keyword, gate):
        scope = [("me", "Player"), ("you", "Player")]
        binders = [self.binder(scope, 2) for _ in range(self.pick(0, 1, 1, 2))]
        heading = f"{keyword} {self.pick('go', 'is', 'Take', 'table')}" + f"({', '.join(binders)})" * bool(
            binders
        )
        guard = f"({self.expr('bool', scope, 2)} or {self.expr('bool', scope, 1)})"
        return [f"{heading} if {gate}{guard}:", "    ply += 1", *self.block(scope, 2)]

    def ending(self):
        scope, late = [("p", "Player")], f"ply >= {self.pick(2, 3)}"
        kind = self.pick("win", "lose", "payoff")
        if kind == "payoff":
            return f"payoff(p) = {self.expr('int', scope, 2)} if {late} and {self.expr('bool', [], 1)}"
        not_all = "true" if self.sometimes(self.risk * 5) else f"p != {self.expr('Player', [], 1)}"
        return f"{kind}(p) if {late} and {not_all} and {self.expr('bool', scope, 2)}"

    def block(self, outer, depth):
        scope, lines = list(outer), []
        for _ in range(self.pick(1, 2, 3)):
            kind = self.pick("assign", "assign", "assign", "turn", "let", *["if", "for"] * (depth > 0))
            if kind == "assign":
                name, axes, of = self.pick(*self.variables)
                lines.append(f"{self.cell(name, axes, scope, 1)} := {self.fitted(of, scope, 2)}")
            elif kind == "turn":
                lines.append(f"turn := {self.expr('Player', scope, 1)}")
            elif kind == "let":
                of = self.pick(*self.types)
                value = self.expr(of, scope, 2)
                lines.append(f"let {self.pattern(of, scope)} = {value}")
            elif kind == "if":
                for word in ["if", *["elif"] * self.pick(0, 0, 1)]:
                    lines += [f"{word} {self.expr('bool', scope, 2)}:", *self.block(scope, depth - 1)]
                lines += ["else:", *self.block(scope, depth - 1)] if self.sometimes(0.5) else []
            else:
                inner = list(scope)
                binders = ", ".join(self.binder(inner, 1) for _ in range(self.pick(1, 1, 2)))
                lines += [f"for {binders}:", *self.block(inner, depth - 1)]
        return [f"    {line}" for line in lines]

    def pattern(self, of, scope):
        if of[0] == "tuple" and self.sometimes(0.5):
            return f"({', '.join(self.pattern(part, scope) for part in of[1:])})"
        scope.append((self.new_name(), of))
        return scope[-1][0]

    def binder(self, scope, depth):
        of = self.pick(*(kind for kind in self.types if kind[0] in ("set", "bag")))
        source = self.expr(of, scope, depth)
        return f"{self.pattern(of[1], scope)} in {source}"

    def each(self, of, outer, depth):
        scope = list(outer)
        binders = ", ".join(self.binder(scope, depth) for _ in range(self.pick(1, 1, 2)))
        tests = [self.expr("bool", self.pick(scope, outer), depth) for _ in range(self.pick(0, 1, 2))]
        return f"{self.expr(of, scope, depth)} for {binders}" + f" if {' and '.join(tests)}" * bool(tests)

    def cell(self, name, axes, scope, depth):
        return name + f"[{', '.join(self.fitted(axis, scope, depth) for axis in axes)}]" * bool(axes)

    def fitted(self, of, scope, depth):
        """An expression that lies in the domain of its type, unless it takes a risk."""
        value = self.expr(of, scope, depth)
        if of in ("bool", "Player", "Colour") or self.sometimes(self.risk):
            return value
        if of == "int":
            return f"({value} % 4)"
        if of[0] == "set":
            return f"({value} & {DOMAINS[of[1]]})"
        if of[0] == "bag":
            item = self.new_name()
            small = f"[{item} for {item} in {value} if {item} in {DOMAINS[of[1]]}]"
            return f"(if count({value}) <= 4 then {small} else {self.literal(of)})"
        return f"(if {value} in {DOMAINS[of]} then {value} else {self.literal(of)})"

    def literal(self, of):
        if of[0] in ("set", "bag"):
            opener, closer = "{}" if of[0] == "set" else "[]"
            return opener + ", ".join(self.literal(of[1]) for _ in range(self.pick(1, 2))) + closer
        if of[0] == "tuple":
            first = self.pick(1, 2, 3) if of == PAIR else self.pick(*COLOURS)
            return f"({first}, {self.pick(1, 2) if of == PAIR else self.pick(0, 1)})"
        choices = {"int": "0123K", "bool": ["true", "false"], "Player": self.players, "Colour": COLOURS}
        return self.pick(*choices[of])

    def expr(self, of, scope, depth):
        if depth > 0 and self.sometimes(0.85):
            return self.compound(of, scope, depth - 1)
        names = [name for name, kind in [*scope, ("turn", "Player"), ("ply", "int")] if kind == of]
        cells = [(name, axes) for name, axes, kind in self.variables if kind == of]
        if cells and depth > -2 and self.sometimes(0.4):
            name, axes = self.pick(*cells)
            return self.cell(name, axes, scope, min(depth, 0) - 1)
        return self.pick(*names) if names and self.sometimes(0.8) else self.literal(of)

    def compound(self, of, scope, depth):
        """One of the forms that give this type."""
        some = self.pick(*self.types)
        items = self.pick(*(kind for kind in self.types if kind[0] in ("set", "bag")))
        forms = [["(if ", ("bool",), " then ", (of,), " else ", (of,), ")"], *self.forms(of, some, items)]
        for name, parameters, result in self.defs:
            arguments = [piece for kind in parameters for piece in (", ", (kind,))][1:]
            forms += [[name, "(", *arguments, ")"] if parameters else [name]] * 2 * (result == of)
        pieces = self.pick(*forms)
        return "".join(self.piece(piece, scope, depth) for piece in pieces)

    def piece(self, piece, scope, depth):
        """Text stands as it is, `(type,)` is an expression, and `[type]` is the inside of a comprehension."""
        if isinstance(piece, str):
            return piece
        return (self.expr if isinstance(piece, tuple) else self.each)(piece[0], scope, depth)

    def forms(self, of, some, items):
        same, number, risky = (of,), ("int",), self.sometimes(self.risk * 3)
        extreme, sign = self.pick("min(", "max("), self.pick(" == ", " != ", " < ", " <= ", " > ", " >= ")
        yield [extreme, same, ", ", same, ")"]
        yield [extreme, [of], ")"] if risky else [extreme, "{", [of], "} | {", same, "})"]
        if of in ("int", PAIR):
            yield from (["(", same, self.pick(" + ", " - "), same, ")"], ["(-", same, ")"])
            yield self.pick(["(", number, " * ", same, ")"], ["(", same, " * ", number, ")"])
        if of == "int":
            divisor = number if risky else self.pick("2", "-3")
            yield from (["(", same, self.pick(" // ", " % "), divisor, ")"], ["abs(", same, ")"])
            yield from (["count(", (items,), ")"], ["sum(", ["int"], ")"], ["sum(", (NUMBERS,), ")"])
        elif of == "bool":
            yield from (
                ["(", (some,), sign, (some,), ")"],
                ["(", number, sign, number, ")"],
                ["(not ", same, ")"],
            )
            yield from (
                ["(", same, self.pick(" and ", " or "), same, ")"],
                [self.pick("any(", "all("), [of], ")"],
            )
            yield ["(", (items[1],), self.pick(" in ", " not in "), (items,), ")"]
        elif of == "Player":
            yield ["next(", same, ")"]
        elif of[0] == "tuple":
            yield ["(", (of[1],), ", ", (of[2],), ")"]
        elif of[0] in ("set", "bag"):
            yield from self.collection_forms(of, risky)

    def collection_forms(self, of, risky):
        same, element = (of,), (of[1],)
        opener, closer = "{}" if of[0] == "set" else "[]"
        yield from ([opener, [of[1]], closer], [opener, element, ", ", element, closer])
        yield ["(if ", ("bool",), f" then {opener}{closer} else {opener}", element, f"{closer})"]
        if of[0] == "bag":
            removed = self.literal(of)
            yield ["(", same, " + ", same, ")"]
            yield ["(", same, " - ", same, ")"] if risky else ["(", same, f" + {removed} - {removed})"]
        else:
            yield from (["(", same, f" {operator} ", same, ")"] for operator in "|&-")
            yield [DOMAINS[of[1]]] if of[1] != NUMBERS else ["(Group & ", same, ")"]
        if of == NUMBERS:
            yield ["(", ("int",), " % 3 .. ", ("int",), " % 4)"]
        if of == POINTS:
            yield from (["reach(", same, ", Link, Cell - ", same, ")"], ["grid(", ("int",), " % 3, 2)"])
