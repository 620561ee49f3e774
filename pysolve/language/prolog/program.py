"""A whole game as a Prolog program that follows the rules contract and stands alone."""

from collections.abc import Iterator, Sequence

from ..tree import Const, Domain, Ending, Formula, Game, Permutation, Variable
from ..types import ListType, TupleType, Type
from ..values import brief, cells, mapping_of
from .statements import RuleWriter
from .support import Support, helpers_for
from .terms import (
    Term,
    atom,
    call,
    clause,
    comment,
    grouped,
    if_then_else,
    listed,
    literal,
    meta_call,
    pair,
    text,
    together,
)

_CHANCE = """\
% Every enabled outcome is equally likely, and repeated ones add up.
chance(State, Move, Probability, Next) :-
    findall(Name-Result, outcome(State, Name, Result), Outcomes),
    length(Outcomes, Count),
    member(Move-Next, Outcomes),
    Probability is 1 rdiv Count."""
_CANONICAL = """\
canonical(State, Key) :-
    findall(Image, image(State, Image), Images),
    min_member(Key, Images)."""
_DIRECTIVES = """\
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(ordsets)).
:- use_module(library(pairs)).
% A rule may compute a value that it never uses, or test what its parameters have settled.
:- style_check(-singleton).
:- style_check(-no_effect)."""


def emit(game: Game) -> str:
    support = Support()
    rules = [
        *_start(game),
        *(_ending(ending, RuleWriter(support, game)) for ending in game.endings),
        *_stuck(game),
        *([_CHANCE] if game.chances else []),
        *(RuleWriter(support, game).rule(rule, by_chance=True) for rule in game.chances),
        *(RuleWriter(support, game).rule(rule, by_chance=False) for rule in game.moves),
        *([] if game.moves else ["move(_, _, _) :- fail."]),
        *_formula("estimate", game.estimate, RuleWriter(support, game)),
        *_formula("view", game.view, RuleWriter(support, game)),
        *_symmetry(RuleWriter(support, game)),
        _show(RuleWriter(support, game)),
    ]
    rules += [*support.paragraphs.values(), support.ranks()]
    program = "\n\n".join(filter(None, [_heading(game), _DIRECTIVES, *rules, *helpers_for(rules)])) + "\n"
    return program if program.isascii() else f":- encoding(utf8).\n{program}"


def _heading(game: Game) -> str:
    settings = ", ".join(f"{p.name} = {brief(p.value, p.type)}" for p in game.parameters)
    lines = [
        f"The rules of {game.name}{f' with {settings}' if settings else ''}, written by pysolve (format 1).",
        "",
        f"A state is state({', '.join(variable.name for variable in game.variables)}).",
        "A set or bag is a sorted list, and an indexed variable is a list of Index-Value pairs.",
        "",
    ]
    return "\n".join(map(comment, [*lines, *game.declarations]))


def _start(game: Game) -> Iterator[str]:
    players = [atom(player) for player in game.players.members]
    yield clause(call("players", listed(players)))
    yield "\n".join(clause(call("player", player)) for player in players)
    following = zip(players, players[1:] + players[:1], strict=True)
    yield "\n".join(clause(call("next_player", *both)) for both in following)
    yield clause(call("initial", state_term(game, game.initial)))
    yield clause(call("to_move", call("state", "Turn", *"_" * (len(game.variables) - 1)), "Turn"))


def state_term(game: Game, state: Sequence[object]) -> str:
    return call("state", *map(_entry, game.variables, state))


def _entry(variable: Variable, entry: object) -> Term:
    if not variable.axes:
        return literal(entry, variable.type)
    types = [axis.type for axis in variable.axes]
    written = ((together([*map(literal, key, types)]), value) for key, value in cells(variable, entry))
    return listed(pair(index, literal(value, variable.type)) for index, value in written)


def _ending(ending: Ending, writer: RuleWriter) -> str:
    state = writer.state()
    if ending.player is None:
        variants = [("draw", writer.test(ending.guard))]
    elif ending.payoff:
        player, amounts = writer.introduce(ending.player), writer.variables.new("Amounts")
        goals, inner = writer.test(ending.guard), [call("player", player)]
        amount = writer.value(ending.payoff, inner, "Amount")
        goals.append(meta_call("findall", text(amount), grouped(inner), amounts))
        variants = [(call("payoffs", amounts), goals)]
    else:
        player = writer.introduce(ending.player)
        chosen = writer.variables.new("Winners" if ending.kind == "win" else "Losers")
        found = meta_call(
            "findall", text(player), grouped([call("player", player), *writer.test(ending.guard)]), chosen
        )
        variants = [(head, [found, *goals]) for head, goals in _decisions(ending, chosen, writer)]
    clauses = (clause(call("ending", state, head), [*goals, "!"]) for head, goals in variants)
    return "\n".join([comment(ending.text), *clauses])


def _decisions(ending: Ending, chosen: str, writer: RuleWriter) -> Iterator[tuple[str, list[str]]]:
    """How a list of winners or losers becomes an ending. Of up to three players, one stands alone."""
    count, wins = len(writer.game.players.members), ending.kind == "win"
    checks = [call("not_everyone", chosen, ending.at.line)] if count > 1 else []
    if count > 3:
        amounts = writer.variables.new("Amounts")
        goals = [f"{chosen} \\== []", *checks, call("paid", chosen, 1 if wins else -1, amounts)]
        yield call("payoffs", amounts), goals
        return
    player = writer.variables.new("Player")
    yield call(ending.kind, player), [*checks, f"{chosen} = [{player}]"]
    if count == 3:
        yield call("lose" if wins else "win", player), [call("other_players", chosen, f"[{player}]")]


def _stuck(game: Game) -> Iterator[str]:
    if game.stuck:
        yield clause(call("stuck", game.stuck))
    elif not game.endings:
        yield "% There are no endings, and having no move is an error.\nending(_, draw) :- fail."


def _formula(name: str, formula: Formula | None, writer: RuleWriter) -> Iterator[str]:
    if formula:
        goals: list[str] = []
        head = call(
            name, writer.state(), writer.introduce(formula.player), writer.value(formula.value, goals, name)
        )
        yield f"{comment(formula.text)}\n{clause(head, goals)}"


def _symmetry(writer: RuleWriter) -> Iterator[str]:
    game = writer.game
    lines = (*game.symmetries, *game.swaps)
    said = [*dict.fromkeys(comment(symmetry.text) for symmetry in lines)]
    said += ["% Equal keys have equal values, so none is shared by exchanging the players."] * bool(
        game.swaps
    )
    if not (game.symmetries or game.group):
        yield "\n".join(said)
        return
    yield "\n".join([*said, _CANONICAL])
    names = list(dict.fromkeys(name for symmetry in lines for name in symmetry.permutation))
    maps = {name: writer.variables.new(f"{name}_map") for name in names}
    before, goals = writer.state(), [call("symmetry", *maps.values())]
    domains: dict[str, list[Domain]] = {name: [] for name in names}

    def each(of: Type, element: Term) -> str:
        return call("in_order" if isinstance(of, ListType) else "each", element)

    def how(domain: Domain) -> Term:
        if domain.inner:
            inner = tuple(map(how, domain.inner))
            return inner if isinstance(domain.type, TupleType) else each(domain.type, inner[0])
        for name in domain.over & maps.keys():
            domains[name].append(domain)
            return call("by", maps[name])
        return "same"

    for variable in game.variables:
        if any(domain.inner or domain.over & maps.keys() for domain in (*variable.axes, variable.domain)):
            change = (
                how(variable.domain) if variable.holds == "one" else each(variable.type, how(variable.domain))
            )
            if variable.axes:
                change = call("each", pair(together([*map(how, variable.axes)]), change))
            goals.append(call("mapped", change, writer.terms[variable], writer.introduce(variable)))
    yield clause(call("image", before, writer.state()), goals)
    facts = [clause(call("symmetry", *(_map(domains[name], p) for name in names))) for p in ({}, *game.group)]
    yield "\n".join(["% Every combination of the symmetries, with what it moves.", *facts])


def _map(domains: Sequence[Domain], permutation: Permutation) -> str:
    moved = {value: image for domain in domains for value, image in mapping_of(domain, permutation).items()}
    of = domains[0].type
    return listed(pair(literal(value, of), literal(image, of)) for value, image in moved.items())


def _show(writer: RuleWriter) -> str:
    head, game = call("show", writer.state()), writer.game
    goals = []
    if picture := game.picture:
        assert isinstance(picture.cells.source, Const)
        (left, right), (low, high) = ((min(s), max(s)) for s in zip(*picture.cells.source.value, strict=True))
        point = writer.pattern(picture.cells.pattern)
        x, y = text(point[0]), text(point[1])
        inner: list[str] = []
        inner.append(writer.membership(point, picture.cells.source, inner))
        spelling, down = writer.spelt(picture.parts, inner), writer.variables.new("Down")
        cell = if_then_else([(inner, [call("show_cell", spelling)])], ["write('  ')"])
        row = [f"{y} is -{down}", meta_call("forall", call("between", left, right, x), cell), "nl"]
        goals.append(meta_call("forall", call("between", -high, -low, down), grouped(row)))
    shown = (listed([atom(variable.name), writer.terms[variable]]) for variable in game.variables)
    goals += [call("format", '"~w = ~w~n"', arguments) for arguments in shown]
    return "\n".join([*([comment(picture.text)] if picture else []), clause(head, goals)])
