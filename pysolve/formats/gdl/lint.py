"""What is legal in a game description, but probably a slip."""

from collections.abc import Iterable, Iterator

from pysolve.formats.gdl.description import RANDOM, Description
from pysolve.formats.gdl.logic import BUILT_IN, Compound, Signature, sentences
from pysolve.model.characters import retyping_hint
from pysolve.model.errors import did_you_mean

_MOST_OF_A_KIND = 10


def warnings_about(game: Description) -> tuple[str, ...]:
    used = [sentence for rule in game.written.rules for sentence, _ in sentences(rule.head, *rule.body)]
    functions = (function for sentence in used for function in _functions(sentence))
    kinds = (
        _two_arities(used, "relation"),
        _two_arities(functions, "function"),
        _undefined(game, used),
        _random(game),
        _pasted(used),
    )
    return tuple(
        f"{game.place(item)}: {message}"
        for kind in kinds
        for _, (item, message) in zip(range(_MOST_OF_A_KIND), kind, strict=False)
    )


def _pasted(used: list[Compound]) -> Iterator[tuple[Compound, str]]:
    terms = list(used)
    for term in terms:
        terms += [arg for arg in term.args if isinstance(arg, Compound)]
    for term in _first_uses(terms):
        if retype := retyping_hint(term.name):
            yield term, f"`{term.name}` is read as a name, but {retype}"


def _random(game: Description) -> Iterator[tuple[Compound, str]]:
    for role in game.roles:
        if role == RANDOM:
            yield role, "the role `random` has goals, so it is read as a player, and not as GDL-II's chance"


def _functions(term: Compound) -> Iterator[Compound]:
    for arg in term.args:
        if isinstance(arg, Compound) and arg.args:
            yield arg
            yield from _functions(arg)


def _first_uses(terms: Iterable[Compound]) -> Iterable[Compound]:
    first: dict[Signature, Compound] = {}
    for term in terms:
        first.setdefault(term.signature, term)
    return first.values()


def _two_arities(terms: Iterable[Compound], kind: str) -> Iterator[tuple[Compound, str]]:
    arities: dict[str, int] = {}
    for term in _first_uses(terms):
        here, before = len(term.args), arities.setdefault(term.name, len(term.args))
        if here != before:
            yield (
                term,
                f"the {kind} `{term.name}` has arity {here} here and {before} above; these are two {kind}s",
            )


def _undefined(game: Description, used: list[Compound]) -> Iterator[tuple[Compound, str]]:
    names = {relation.name for relation in game.written.relations}
    for sentence in _first_uses(used):
        if sentence.signature not in game.written.relations and sentence.signature not in BUILT_IN:
            hint = did_you_mean(sentence.name, sorted(names - {sentence.name}))
            yield (
                sentence,
                f"`{sentence.name}` is never defined, so it is false" + (f"; {hint}" if hint else ""),
            )
