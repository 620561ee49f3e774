"""Generated programs with lists, tables, powers, blocks in defs, the libraries, show, repeat and earnings."""

from random_programs import BOARD_TYPES, COLOURS, NUMBERS, PAIR, POINTS, _Program

ROW, PILE, PATH = ("list", "int"), ("list", "Colour"), ("list", PAIR)
DOMAINS = {"int": "Number", "Colour": "Colour", PAIR: "Cell"}
TEXTS = ['"-"', '"x"', '"/"', '"*"', '"N"', '""', '"0"', '" "', '"it\'s #1"', '"\\"', '"é"', '"mod"']


def extended_program(seed, *, players=None, chance=True, risk=0.02, extras=True, history=True):
    return _Extended(seed, players, chance, risk, extras, history).text()


class _Extended(_Program):
    def __init__(self, seed, players, chance, risk, extras, history):
        super().__init__(seed, players, chance, False, risk, extras)
        self.types = [*self.random.sample(BOARD_TYPES[:-1], 3), NUMBERS, ROW, PILE, PATH]
        self.earns, self.history, self.shown = self.sometimes(0.4), history, []

    def text(self):
        lines = super().text().splitlines()
        lines[2:2] = ["use boards", "use lists"]
        names = ["turn", *(name for name, _, _ in self.variables)]
        if self.history and self.sometimes(0.6):
            watched = ", ".join(self.random.sample(names, self.pick(1, 2, 3)))
            verdict = self.pick(
                "draws", "3 times draws", *["forbidden", "3 times forbidden"] * (not self.earns)
            )
            lines.append(f"repeat({watched}) {verdict}")
        if self.extras and self.sometimes(0.5):
            lines.append("symmetry c in Cell -> turned(Cell, c), p in Player -> next(p)")
        lines.append(f"show c in Cell = {self.parts([('c', PAIR)])}")
        return "\n".join(lines) + "\n"

    def parts(self, scope):
        kinds = [self.pick(None, None, *self.types) for _ in range(self.pick(1, 2, 3, 4))]
        return ", ".join(self.expr(of, scope, 1) if of else self.pick(*TEXTS) for of in kinds)

    def state(self, of):
        if of[0] != "list":
            return super().state(of)
        name, axes = self.new_name(), self.pick([], [], ["Player"])
        self.variables.append((name, axes, of))
        return f"state {name}{'[Player]' * bool(axes)}: list[3] of {DOMAINS[of[1]]} = {self.literal(of)}"

    def definition(self):
        name, of, kind = self.new_name(), self.pick(*self.types), self.pick(*self.types)
        scope = [(self.new_name(), kind)]
        lines = [f"def {name}({scope[0][0]}):"]
        for step in [self.pick(*self.types) for _ in range(self.pick(0, 1, 2))]:
            value = self.expr(step, scope, 1)
            lines.append(f"    let {self.pattern(step, scope)} = {value}")
        lines.append(f"    {self.expr(of, scope, 2)}")
        self.defs.append((name, [kind], of))
        return "\n".join(lines)

    def rule(self, keyword, gate):
        name, scope = self.new_name(), [("me", "Player"), ("you", "Player")]
        binders = ", ".join(self.binder(scope, 1) for _ in range(self.pick(0, 1, 1, 2)))
        guard = f"({self.expr('bool', scope, 2)} or {self.expr('bool', scope, 1)})"
        lines = [f"{keyword} {name}{f'({binders})' * bool(binders)} if {gate}{guard}:", "    ply += 1"]
        lines += self.block(scope, 1)
        if self.earns and self.sometimes(0.7):
            amount = f"{self.expr('int', scope, 1)} % 5"
            lines += [f"    payoff(me) += {amount}", f"    payoff(you) -= {amount}"][: self.pick(1, 2, 2, 2)]
        return lines + [f"show {keyword} {name} = {self.parts(scope)}"] * self.sometimes(0.6)

    def ending(self):
        return f"payoff(p) = 0 if ply >= 2 and {self.expr('bool', [], 1)}" if self.earns else super().ending()

    def binder(self, scope, depth):
        of = self.pick(*(kind for kind in self.types if kind[0] in ("set", "list")))
        source = self.expr(of, scope, depth)
        return f"{self.pattern(of[1], scope)} in {source}"

    def fitted(self, of, scope, depth):
        if of[0] != "list" or self.sometimes(self.risk):
            return self.expr(of, scope, depth) if of[0] == "list" else super().fitted(of, scope, depth)
        item, value = self.new_name(), self.expr(of, scope, depth)
        kept = f"list({item} for {item} in {value} if {item} in {DOMAINS[of[1]]})"
        return f"{kept}[1..min(3, count({kept}))]"

    def literal(self, of):
        if of[0] == "list":
            return f"list({', '.join(self.literal(of[1]) for _ in range(self.pick(1, 2, 3)))})"
        return super().literal(of)

    def forms(self, of, some, items):
        same, number, risky = (of,), ("int",), self.sometimes(self.risk * 5)
        if of[0] == "list":
            yield from (["(", same, " + ", same, ")"], ["list(", [of[1]], ")"], ["list(", (of[1],), ")"])
            yield from (["reversed(", same, ")"], ["min(", same, ", ", same, ")"])
            yield ["(if ", ("bool",), " then list() else ", same, ")"]
            yield (
                [same, "[", number, "..", number, "]"]
                if risky
                else ["rest(", same, f" + {self.literal(of)})"]
            )
        else:
            yield from super().forms(of, some, items)
        keys = COLOURS[: 2 if risky else 3]
        yield ["{" + ", ".join(f"{key}: {self.literal(of)}" for key in keys) + "}[", ("Colour",), "]"]
        yield ["{false: ", same, ", true: ", same, "}[", ("bool",), "]"]
        if of in DOMAINS:
            row = (("list", of),)
            yield [row, "[", number, "]"] if risky else [f"top({self.literal(row[0])} + ", row, ")"]
        if of == "int":
            yield (
                ["((", number, ") ** (", number, "))"]
                if risky
                else ["((", number, " % 4) ** (", number, " % 3))"]
            )
            yield from (["count(", (PILE,), ")"], ["sum(", (ROW,), ")"])
        elif of == "bool":
            yield ["(", (PAIR,), " in ", (PATH,), ")"]
        elif of == POINTS:
            yield [self.pick("slide(", "hits("), (PAIR,), ", Orthogonal, ", same, ", 2)"]
