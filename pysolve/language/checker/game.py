"""Checking a whole file, one declaration after another."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Literal

from pysolve.model.definition import Setup
from pysolve.model.errors import did_you_mean
from pysolve.model.rules import seat_named
from pysolve.model.source import Source

from ..limits import MAX_PLAYERS
from ..syntax import Syntax, parse_game
from ..tree import Const, Domain, Game, Rule, Variable
from ..types import BOOL, EnumType, SetType, TextType, Value, unify
from ..values import cells
from .definitions import Definitions, declare_members, declared_on
from .earnings import earned_variable, estimating, paying, stuck_ending
from .expressions import Expressions
from .options import assignments, option_syntax
from .repetition import RepeatLine
from .scope import Scope
from .showing import check_picture, with_notation
from .statements import check_ending, check_formula, check_rule
from .symmetries import check_actions, check_symmetry, generated_group, keeps_seats
from .variables import Start, check_range, check_state, chosen_cells, fill

_STUCK: tuple[Literal["wins", "loses", "draws"], ...] = ("wins", "loses", "draws")
_ONCE = {word: word for word in ("stuck", "estimate", "view", "repeat")} | {"picture": "show ... in"}


def check_game(syntax: Syntax, used: Sequence[Source], setup: Setup) -> Game:
    heading, _, *declarations = syntax.parts
    file = _File(syntax, {source.name: parse_game(source) for source in used})
    scope, checker = file.scope, file.checker
    parameters = file.parameters(heading, setup.params)
    rules: dict[str, list[Rule]] = {"move": [], "chance": []}
    endings, symmetries, formulas, picture = [], [], {}, None
    for declaration in declarations:
        match declaration.kind:
            case "move" | "chance":
                rules[declaration.kind].append(check_rule(declaration, scope, checker))
            case "win" | "lose" | "draw" | "payoff":
                endings.append(check_ending(declaration, scope, checker))
            case "estimate" | "view":
                formulas[declaration.kind] = check_formula(declaration, scope, checker)
            case "symmetry":
                symmetries += check_symmetry(declaration, scope, checker)
            case "picture":
                picture = check_picture(declaration, scope, checker)
            case "notation":
                whose = declaration.parts[0].parts[0].text
                rules[whose] = with_notation(declaration, rules[whose], scope, checker)
            case "state":
                file.declare_state(declaration)
            case "use" | "enum" | "let" | "def":
                file.definitions.declare(declaration, scope)
            case kind:
                assert kind in ("stuck", "repeat"), kind
    once = _at_most_once(declarations)
    moves, stuck, repetition = rules["move"], once.get("stuck"), None
    declared = tuple(start.variable for start in file.starts.values())
    if "repeat" in once:
        line = RepeatLine(once["repeat"], declared, file.free_name("history"))
        moves, endings, repetition = line.moves(moves), line.endings(endings), line.repetition
        file.add(repetition.history, frozenset() if repetition.history.holds == "set" else ())
    if earned := checker.earned:
        if stuck:
            endings.append(stuck_ending(stuck, [*rules["chance"], *moves], declared[0]))
        endings, stuck = [paying(ending, earned) for ending in endings], None
        if "estimate" in formulas:
            formulas["estimate"] = estimating(formulas["estimate"], earned)
        file.add(earned, 0)
    initial = file.changed([start.entry for start in file.starts.values()], setup)
    warnings = tuple(dict.fromkeys(check_actions(symmetries, declared)))
    group = generated_group(symmetries, checker.constants)
    return Game(
        name=heading.parts[0].text,
        parameters=parameters,
        players=checker.players,
        variables=tuple(start.variable for start in file.starts.values()),
        initial=initial,
        changed=file.changed,
        moves=tuple(moves),
        chances=tuple(rules["chance"]),
        endings=tuple(endings),
        stuck=next((rule for rule in _STUCK if stuck and rule == stuck.parts[1].text), None),
        estimate=formulas.get("estimate"),
        view=formulas.get("view"),
        picture=picture,
        repetition=repetition,
        earned=earned,
        symmetries=tuple(each for each in symmetries if keeps_seats(each.permutation)),
        swaps=tuple(each for each in symmetries if not keeps_seats(each.permutation)),
        warnings=warnings,
        group=tuple(filter(keeps_seats, group)),
        exchanges=tuple(each for each in group if not keeps_seats(each)),
        at=heading.at,
        declarations=tuple(
            part.lines()
            for part in syntax.parts
            if part.kind in ("heading", "players", "use", "enum", "let", "state", "repeat")
        ),
    )


def _at_most_once(declarations: Sequence[Syntax]) -> dict[str, Syntax]:
    found: dict[str, Syntax] = {}
    for line in declarations:
        if line.kind in _ONCE and found.setdefault(line.kind, line) is not line:
            message = f"`{_ONCE[line.kind]}` is already declared, on line {found[line.kind].at.line}"
            raise line.error(message, "keep one of them")
    return found


class _File:
    """The names and state variables that the file has declared so far."""

    def __init__(self, syntax: Syntax, used: Mapping[str, Syntax]) -> None:
        _, roster, *declarations = syntax.parts
        if len(roster.parts) > MAX_PLAYERS:
            raise roster.error(f"this is past the limit of {MAX_PLAYERS} players", "use fewer")
        players = EnumType("Player", tuple(name.text for name in roster.parts))
        self.checker = Expressions(players, _text_of([syntax, *used.values()]))
        self.definitions = Definitions(self.checker, used)
        self._declared_on = declared_on(declarations)
        self.scope = Scope(self._declared_on)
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
        declare_members(players, roster.parts, self.scope)
        if earning := next((part for part in syntax.walk() if part.kind == "earn"), None):
            self.checker.earned = earned_variable(self.free_name("earned"), turn, earning.at)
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
                written = option_syntax(f"-p {name.text}", given[name.text], of)
                expr = self.checker.expect(written, self.scope, of, name.text)
                of = unify(of, expr.type) or of
            parameters.append(
                Const(of, name.at, self.checker.constants.value(expr, "a parameter"), name.text)
            )
            self.scope.declare(name, parameters[-1])
        return tuple(parameters)

    def declare_state(self, syntax: Syntax) -> None:
        start = check_state(syntax, self.scope, self.checker, self._cells)
        self._cells += len(start.variable.keys)
        fill(start, syntax.parts[-1], self.scope, self.checker, start.variable.keys)
        self.scope.declare(syntax.parts[0], start.variable)
        self.starts[start.variable.name] = start

    def free_name(self, wanted: str) -> str:
        return self.free_name(f"{wanted}_") if wanted in self._declared_on else wanted

    def add(self, variable: Variable, value: Value) -> None:
        """A variable of our own, which --set can change but the rules cannot name."""
        unnamed = Syntax("", "", (), variable.at, variable.at.line)
        self.starts[variable.name] = Start(
            variable, [unnamed] * len(variable.axes), dict.fromkeys(variable.keys, value)
        )

    def changed(self, state: Sequence[Value], setup: Setup) -> tuple[Value, ...]:
        """Apply --set and --turn, and then check that every variable can hold its value."""
        self.checker.renew()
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


def _text_of(files: Sequence[Syntax]) -> TextType:
    quoted = [part for file in files for part in file.walk() if part.kind == "TEXT"]
    for part in quoted:
        if not part.text.isprintable():
            raise part.error("this text has a character that cannot be printed", "remove it")
    return TextType("text", tuple(sorted({part.text[1:-1] for part in quoted})))


def _words(pattern: Syntax) -> list[str]:
    return [pattern.text, *(word for part in pattern.parts for word in _words(part))]
