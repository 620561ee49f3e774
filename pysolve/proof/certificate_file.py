"""Certificates as files. docs/proofs.md defines the format."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from pathlib import Path
from typing import Any

from pysolve.host.files import replacing
from pysolve.model.errors import InputError, Location, NotApplicable
from pysolve.model.limits import budget
from pysolve.model.moves import Move, respelt
from pysolve.model.numbers import Exact, show_value, simplest
from pysolve.model.source import Source, read_source
from pysolve.proof.checker import Claim, Row

FORMAT = "pysolve-certificate"
# Version 2 allows a claim with no rows. A certificate that has none is written as version 1.
VERSION = 2
MAX_BYTES = 512 * 2**20
MAX_DIGITS = 100_000
SIDES = {1: "at least", -1: "at most"}
_NUMBER = re.compile(r"(-?[0-9]+)(?:/([1-9][0-9]*))?")
_KINDS: dict[type, str] = {str: "text", list: "a list"}
_WRITE_AGAIN = "`pysolve prove GAME -o FILE` writes a certificate"


@dataclass(frozen=True)
class Contents:
    """`game` and `after` say where the claims start. The checker relies on neither."""

    game: str
    after: Sequence[Move]
    players: Sequence[str]
    claims: Sequence[Claim]


def write_certificate(path: str | Path, contents: Contents) -> None:
    size = 0
    with replacing(path) as file:
        for piece in _pieces(contents):
            size += file.write(piece)
            if size > MAX_BYTES:
                message = f"this certificate is past the size limit of {MAX_BYTES // 2**20} MiB"
                raise NotApplicable(message, hint="--player writes one player's claim alone")


def _pieces(contents: Contents) -> Iterator[str]:
    """JSON in ASCII, with one row on each line."""
    version = 1 if all(claim.rows for claim in contents.claims) else VERSION
    head = {"format": FORMAT, "version": version, "game": contents.game}
    yield _left_open(head | {"after": contents.after, "players": contents.players}, "claims")
    for index, claim in enumerate(contents.claims):
        about = {"player": contents.players[claim.seat], "gets": SIDES[claim.sign]}
        yield f"{',' * bool(index)}\n {_left_open(about, 'rows')}"
        for number, row in enumerate(claim.rows):
            bound = show_value(row.bound)
            _limit_digits(bound)
            yield f"{',' * bool(number)}\n  {json.dumps([bound, row.rank, row.moves])}"
        yield "\n ]}"
    yield "\n]}\n"


def _left_open(fields: dict[str, Any], last: str) -> str:
    return json.dumps(fields | {last: []}).removesuffix("]}")


def read_certificate(path: str | Path) -> Contents:
    source = read_source(path, MAX_BYTES)
    document = _document(source)
    try:
        players = _texts(document, "players")
        claims = [_claim(claim, players, document["version"]) for claim in _field(document, "claims", list)]
        if not claims:
            raise ValueError("it makes no claim")
        after = list(map(respelt, _texts(document, "after")))
        return Contents(_field(document, "game", str), after, players, claims)
    except ValueError as error:
        raise InputError(f"this certificate is damaged: {error}", source.at(), _WRITE_AGAIN) from None


def _document(source: Source) -> dict[str, Any]:
    limits = budget()

    def within_limits(fields: dict[str, Any]) -> dict[str, Any]:
        limits.tick(0)
        return fields

    document = None
    try:
        document = json.loads(source.text, object_hook=within_limits)
    except json.JSONDecodeError as error:
        if FORMAT in source.text[:200]:
            where = source.at(error.lineno, error.colno)
            raise InputError("this certificate is cut short or damaged", where, _WRITE_AGAIN) from None
    except (ValueError, RecursionError):
        pass
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise InputError("this is not a certificate", Location(source.name), _WRITE_AGAIN)
    version = document.get("version")
    if type(version) is not int:
        message = 'this certificate is damaged: "version" is missing, or is not a whole number'
        raise InputError(message, source.at(), _WRITE_AGAIN)
    if not 1 <= version <= VERSION:
        message = f"this certificate has version {version}, and pysolve reads versions 1 and {VERSION}"
        raise InputError(message, Location(source.name), "upgrade pysolve, or prove the game again")
    return document


def _claim(claim: object, players: list[str], version: int) -> Claim:
    player, side = _field(claim, "player", str), _field(claim, "gets", str)
    if player not in players:
        raise ValueError(f"a claim is about {player}, who is not one of its players")
    signs = {words: sign for sign, words in SIDES.items()}
    if side not in signs:
        raise ValueError(f'"gets" must be "at least" or "at most", not {json.dumps(side)}')
    limits, rows = budget(), []
    for number, row in enumerate(_field(claim, "rows", list)):
        limits.tick(0)
        rows.append(_row(number, row))
    if not rows and version == 1:
        raise ValueError(f"the claim about {player} has no rows")
    return Claim(players.index(player), signs[side], rows)


def _row(number: int, row: object) -> Row:
    match row:
        case [str() as text, int() as rank, dict() as moves] if all(
            type(n) is int for n in (rank, *moves.values())
        ):
            bound = _number(text)
            if bound is not None:
                return Row(bound, rank, {respelt(move): following for move, following in moves.items()})
    raise ValueError(f'row {number} is not a bound, a rank and moves, as in ["1/2", 3, {{"hold": 7}}]')


@lru_cache(maxsize=256)
def _number(text: str) -> Exact | None:
    _limit_digits(text)
    parts = _NUMBER.fullmatch(text)
    # `int` alone refuses more than 4,300 digits.
    return simplest(Fraction(int(Decimal(parts[1])), int(Decimal(parts[2] or 1)))) if parts else None


def _limit_digits(bound: str) -> None:
    if len(bound) > MAX_DIGITS and max(map(len, bound.removeprefix("-").split("/"))) > MAX_DIGITS:
        raise NotApplicable(f"a bound in this certificate is past the limit of {MAX_DIGITS:,} digits")


def _texts(document: object, key: str) -> list[str]:
    texts: list[str] = _field(document, key, list)
    if not all(isinstance(text, str) for text in texts):
        raise ValueError(f'"{key}" must list names')
    return texts


def _field(holder: object, key: str, kind: type) -> Any:
    if not isinstance(holder, dict) or not isinstance(holder.get(key), kind):
        raise ValueError(f'"{key}" is missing, or is not {_KINDS[kind]}')
    return holder[key]
