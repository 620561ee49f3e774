"""Checking a whole file, one declaration after another."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Literal

from pysolve.model.definition import Setup
from pysolve.model.errors import did_you_mean
from pysolve.model.rules import seat_named

from ..inspection import bound
from ..limits import MAX_PLAYERS
from ..syntax import Syntax
from ..tree import Const, Domain, Game, Variable
from ..types import BOOL, NOTHING, EnumType, SetType, Value, unify
from ..values import cells
from .expressions import Expressions
from .options import assignments, option_syntax
from .scope import Scope, Template
from .statements import check_ending, check_formula, check_rule
from .symmetries import check_actions, check_symmetry, generated_group
from .variables import Start, check_range, check_state, chosen_cells, fill, matched

_STUCK: tuple[Literal["wins", "loses", "draws"], ...] = ("wins", "loses", "draws")


def check_game(syntax: Syntax, setup: Setup) -> Game:
    heading, roster, *declarations = syntax.parts
    file = _File(roster, declarations)
    scope, checker = file.scope, file.checker
    parameters = file.parameters(heading, setup.params)
    moves, chances, endings, symmetries, formulas = [], [], [], [], {}
    for declaration in declarations:
        match declaration.kind:
            case "move":
                moves.append(check_rule(declaration, scope, checker))
            case "chance":
                chances.append(check_rule(declaration, scope, checker))
            case "win" | "lose" | "draw" | "payoff":
                endings.append(check_ending(declaration, scope, checker))
            case "estimate" | "view":
                formulas[declaration.kind] = check_formula(declaration, scope, checker)
            case "symmetry":
                symmetries.append(check_symmetry(declaration, scope, checker))
            case "enum" | "let" | "def" | "state":
                file.declare(declaration)
            case kind:
                assert kind == "stuck", kind
    _refuse_repeats(declarations)
    initial = file.changed([start.entry for start in file.starts.values()], setup)
    stuck = [part.parts[1].text for part in declarations if part.kind == "stuck"]
    variables = tuple(start.variable for start in file.starts.values())
    holding = tuple(filter(None, symmetries))
    return Game(
        name=heading.parts[0].text,
        parameters=parameters,
        players=checker.players,
        variables=variables,
        initial=initial,
        changed=file.changed,
        moves=tuple(moves),
        chances=tuple(chances),
        endings=tuple(endings),
        stuck=next((rule for rule in _STUCK if rule in stuck), None),
        estimate=formulas.get("estimate"),
        view=formulas.get("view"),
        symmetries=holding,
        warnings=tuple(dict.fromkeys(check_actions(holding, variables))),
        group=generated_group(holding, checker.constants),
        at=heading.at,
        declarations=tuple(
            part.lines()
            for part in syntax.parts
            if part.kind in ("heading", "players", "enum", "let", "state")
        ),
    )


def _refuse_repeats(declarations: Sequence[Syntax]) -> None:
    for kind in ("stuck", "estimate", "view"):
        lines = [declaration for declaration in declarations if declaration.kind == kind]
        if len(lines) > 1:
            raise lines[1].error(
                f"`{kind}` is already declared, on line {lines[0].at.line}", "keep one of them"
            )


class _File:
    """The names and state variables that the file has declared so far."""

    def __init__(self, roster: Syntax, declarations: Sequence[Syntax]) -> None:
        if len(roster.parts) > MAX_PLAYERS:
            raise roster.error(f"this is past the limit of {MAX_PLAYERS} players", "use fewer")
        players = EnumType("Player", tuple(name.text for name in roster.parts))
        self.checker = Expressions(players)
        self.scope = Scope(
            {
                name.text: name.at.line
                for part in reversed(declarations)
                if part.kind in ("enum", "let", "def", "state")
                for name in (part.parts if part.kind == "enum" else part.parts[:1])
            }
        )
        at = roster.at
        everyone = Domain(players, range(len(players.members)), frozenset({"Player"}))
        turn = Variable("turn", players, (), "one", everyone, 0, at)
        self.starts = {"turn": Start(turn, (), {(): 0})}
        self.scope.names.update(
            Player=Const(SetType(players), at, everyone.as_set, "Player"),
            Bool=Const(SetType(BOOL), at, frozenset({False, True}), "Bool"),
            true=Const(BOOL, at, True),
            false=Const(BOOL, at, False),
            turn=turn,
        )
        self._members(players, roster.parts)
        self._cells = 0

    def parameters(self, heading: Syntax, given: Mapping[str, object]) -> tuple[Const, ...]:
        declared = [parameter.parts for parameter in heading.parts[1].parts]
        names = [name.text for name, _ in declared]
        for unknown in (name for name in given if name not in names):
            hint = (
                f"its parameters are {', '.join(names)}"
                if names
                else "it has none; declare one as game g(N = 3)"
            )
            raise heading.error(f"this game has no parameter {unknown}", hint)
        parameters = []
        for name, default in declared:
            expr = self.checker.check(default, self.scope)
            of = expr.type
            if name.text in given:
                written = option_syntax(f"-p {name.text}", given[name.text])
                expr = self.checker.expect(written, self.scope, of, name.text)
                of = unify(of, expr.type) or of
            parameters.append(
                Const(of, name.at, self.checker.constants.value(expr, "a parameter"), name.text)
            )
            self.scope.declare(name, parameters[-1])
        return tuple(parameters)

    def declare(self, syntax: Syntax) -> None:
        name, scope, checker = syntax.parts[0], self.scope, self.checker
        match syntax.kind:
            case "enum":
                enum = EnumType(name.text, tuple(member.text for member in syntax.parts[1:]))
                scope.declare(
                    name, Const(SetType(enum), name.at, frozenset(range(len(enum.members))), name.text)
                )
                self._members(enum, syntax.parts[1:])
            case "let":
                self._let(name, syntax.parts[1])
            case "def":
                template = Template(syntax, scope.snapshot())
                checker.instance(template, (NOTHING,) * len(syntax.parts[1].parts))
                scope.declare(name, template)
            case kind:
                assert kind == "state", kind
                start = check_state(syntax, scope, checker, self._cells)
                self._cells += len(start.variable.keys)
                fill(start, syntax.parts[-1], scope, checker, start.variable.keys)
                scope.declare(name, start.variable)
                self.starts[name.text] = start

    def changed(self, state: Sequence[Value], setup: Setup) -> tuple[Value, ...]:
        """Apply --set and --turn, and then check that every variable can hold its value."""
        self.checker.constants.renew()
        starts = {
            name: replace(start, cells=dict(cells(start.variable, entry)), written=dict(start.written))
            for (name, start), entry in zip(self.starts.items(), state, strict=True)
        }
        for target, value in assignments(setup.set, {name: s.variable.type for name, s in starts.items()}):
            name = target.parts[0].text if target.parts else target.text
            if name not in self.starts:
                listed = f"the state variables are {', '.join(self.starts)}"
                raise target.error(
                    f"there is no state variable {name}", did_you_mean(name, self.starts) or listed
                )
            start, scope = starts[name], self.scope.snapshot()
            # The names of the axes were free where the variable was declared, but may have been taken since.
            for taken in [word for pattern in start.patterns for word in _words(pattern)]:
                scope.names.pop(taken, None)
            fill(start, value, scope, self.checker, chosen_cells(target, start, self.scope, self.checker))
        if setup.turn is not None:
            starts["turn"].cells[()] = seat_named(setup.turn, self.checker.players.members)
        for start in starts.values():
            check_range(start)
        return tuple(start.entry for start in starts.values())

    def _members(self, enum: EnumType, names: Sequence[Syntax]) -> None:
        for number, name in enumerate(names):
            self.scope.declare(name, Const(enum, name.at, number))

    def _let(self, written: Syntax, right: Syntax) -> None:
        expr = self.checker.check(right, self.scope)
        value = self.checker.constants.value(expr, "a `let` outside a move")
        pattern = self.scope.inner().bind(written, expr.type)
        for local, part in zip(bound(pattern), matched(pattern, value), strict=True):
            if local.name != "_":
                self.scope.names[local.name] = Const(local.type, local.at, part, local.name)


def _words(pattern: Syntax) -> list[str]:
    return [pattern.text, *(word for part in pattern.parts for word in _words(part))]
