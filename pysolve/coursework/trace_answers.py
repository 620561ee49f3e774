"""Reads the value and the leaves out of what a student wrote. What could mean two things is not guessed."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeVar

from pysolve.coursework.documents import STRUCK

T = TypeVar("T")

_NUMBER = r"([-+]?) *(\d{1,30}(?:[.,]\d{1,30}| ?/ ?[1-9]\d{0,30})?)"
_PATH = r"\d{1,4}(?:\.\d{1,4})+"
_DATE = r"\b\d{1,2}[./-]\d{1,2}[./-](?:19|20)\d\d\b|\b(?:19|20)\d\d[./-]\d\d[./-]\d\d\b"
_TO = r" *(?:-|\.\.\.?|…|to|through|thru) *"
_RANGE = rf"({_PATH}){_TO}({_PATH}|\d{{1,4}})"
_CHAIN = rf"{_PATH}(?: *- *{_PATH}){{2,}}"
_REMARK = r"\([^()]*\)|\[[^\[\]]*\]"
_LIST = rf"""(?:{_RANGE}|{_PATH}|\b(?:and|then)\b|[\s,;.&"'`*•·|()\[\]{{}}>→-])*"""
_NOT = r"(?:not|never|n't|n’t)"
_SKIPPED = r"(?:cuts?|cut-?offs?|prun\w+|skip\w*|ignor\w+|omit\w*|unread|unvisited|left out)"
_KEPT = re.compile(rf"{_NOT} {_SKIPPED}", re.I)
_UNREAD = re.compile(rf"\b{_SKIPPED}\b|{_NOT}\b|\bno need\b|\b(?:except|without|but|apart)\b", re.I)
_ARE_UNREAD = rf"(?:are|is|were|was|gets?|got|can be) (?:\w+ )?(?:{_SKIPPED}|not \w+)\b"
_READ = re.compile(r"\b(?:leaves|leafs|leaf nodes|read|visited|evaluated)\b", re.I)
# Words that tie a line to some part of the tree, so that it is working and not the answer.
_INNER = re.compile(r"\b(?:(?<!leaf )(?<!root )node|subtree|branch|child|step|under|below|so far)\b", re.I)
_WHOLE = re.compile(r"\b(?:root|final|answer|game|tree)\b", re.I)


class Unclear(Exception):
    """Why a person must read this answer."""


@dataclass(frozen=True)
class Written:
    value: Fraction | None
    leaves: frozenset[str]


def read_answer(text: str, leaves: Sequence[str]) -> Written | None:
    """None if it holds no answer at all. `leaves` are those of the student's tree, from left to right."""
    if STRUCK in text:
        raise Unclear("some of it is struck through")
    text = re.sub(_DATE, " ", re.sub("[−–—‑]", "-", re.sub(r"[^\S\n]", " ", text)))
    comment = r"(?m)^ *(?:#|%|//)"
    value, read = _read(re.sub(f"{comment}.*", "", text), leaves)
    # In Markdown, what looks like a comment is a heading.
    if value is None or not read:
        value, read = _read(re.sub(f"{comment}+", "", text), leaves)
    if not read and (path := re.search(_PATH, re.sub(rf"(?i)value\W*{_NUMBER}", "", text))):
        raise Unclear(f"it names {path[0]}, but has no list of the leaves that were read")
    if value is None and not read:
        return None
    if re.search(r"\d", re.sub(_PATH, "", text)) and value is None:
        raise Unclear("it does not say which number is the value of the root")
    return Written(value, read)


def _read(text: str, leaves: Sequence[str]) -> tuple[Fraction | None, frozenset[str]]:
    lines = list(_lines(text))
    values = [(line, found) for line in lines if (found := _value_in(line))]
    others = [line for line in lines if line not in dict(values)]
    value = _the_answer([found for _, found in values], "values for the root")
    lists = _the_answer(list(_lists(others)), "lists of leaves")
    return None if value is None else _value(value), _leaves(lists or (), leaves)


def _lines(text: str) -> Iterator[str]:
    """Each entry on a line of its own, with a value that stands under its heading drawn up to it."""
    text = re.sub(r"(?i)(\bvalue\b[^\d\n]*?)\s*\n\s*(?=[-+]?[\d/.,]+ *$)", r"\1: ", text, flags=re.M)
    heading = rf"""["']?(?:value|leaves|{_SKIPPED})\b[^\d\n:=()]*[:=(]|leaves\b"""
    entry = rf"""(?i)(?<=[\d\]"')])[ ,;.]+(?:and )?(?:the )?(?={heading})"""
    for line in text.splitlines():
        line = re.sub(r"^ *\(?(?:\d{1,2}|[a-z])[.)] +(?=\S)", "", line)
        before, *rest = re.split(entry, line)
        yield from (
            [line] if _INNER.search(before) or not re.search(r"(?i)value|leaves", before) else [before, *rest]
        )


def _rank(heading: str, bare: str) -> int:
    """How surely a line gives the answer: 2 for the form that was asked for, and 0 for working."""
    if _INNER.search(heading):
        return 0
    return 2 if _WHOLE.search(heading) or re.fullmatch(rf"(?i)[\W_]*(?:{bare})[\W_]*", heading) else 1


def _the_answer(found: Sequence[tuple[int, T]], what: str) -> T | None:
    best = max((rank for rank, _ in found), default=0)
    answers = list(dict.fromkeys(answer for rank, answer in found if rank == best))
    if best and len(answers) > 1:
        raise Unclear(f"it gives {len(answers)} different {what}")
    return answers[0] if best else None


def _value_in(line: str) -> tuple[int, str] | None:
    """The rank of a line that gives a value, and the text that stands for the number."""
    found = re.search(r"(?i)\bvalue\b[^\d]*?(?=[-+]? *\d)", line)
    if not found or _READ.search(found[0]):
        return None
    heading, rest = line[: found.end()], line[found.end() :]
    if re.search(r"\d", heading) or re.search(r"(?i)\b(?:of|at|for) *$", heading):
        return 0, rest
    rest = re.sub(_REMARK, " ", heading[-1] + rest if re.search(r"(?i)(max|min)\($", heading) else rest)
    return _rank(heading, "value"), rest.rpartition("=")[2].strip(" .,;\"')}*")


def _value(text: str) -> Fraction:
    numbers = re.findall(_NUMBER, text)
    if len(numbers) != 1:
        raise Unclear(f"its value is not one number: {text}")
    try:
        return Fraction(numbers[0][0] + numbers[0][1].replace(",", ".").replace(" ", ""))
    except ValueError:
        raise Unclear(f"its value is not one number: {text}") from None


def _lists(lines: Sequence[str]) -> Iterator[tuple[int, tuple[str, ...]]]:
    """The rank of each heading for leaves that were read, and what follows it up to the next one."""
    starts = []
    for number, line in enumerate(lines):
        heading = re.split(_PATH, line)[0]
        keyword = _READ.search(heading)
        if not keyword or _says_unread(heading):
            continue
        following = next((other for other in lines[number + 1 :] if other.strip()), "")
        # Without a path after it, a sentence opens a list only if one follows.
        opens = heading != line or re.match(rf"\W*{_PATH}", following)
        other_terms = re.search(r"[:=].*\w|\d+\W+\d", heading[keyword.end() :])
        if _rank(heading, "leaves") and (other_terms or (not opens and re.match(r"\W*\d", following))):
            raise Unclear(f"its leaves are not written as a list of paths: {line.strip()}")
        if opens:
            starts.append((number, heading))
    for (start, heading), (end, _) in zip(starts, [*starts[1:], (len(lines), "")], strict=False):
        opening = heading[len(heading.rstrip("([{'\" ")) :]
        body = [opening + lines[start][len(heading) :], *lines[start + 1 : end]]
        # A second list such as "also read: 3.2" may add to the first, so only working ranks lower.
        yield min(1, _rank(heading, "leaves")), tuple(filter(None, map(str.strip, body)))


def _says_unread(text: str) -> bool:
    return bool(_UNREAD.search(_KEPT.sub("", text)))


def _leaves(lines: Sequence[str], leaves: Sequence[str]) -> frozenset[str]:
    listed: list[str] = []
    remarks: list[str] = []
    open_list, under_unread = True, False
    for number, line in enumerate(lines):
        if open_list and not (number and re.match(rf"(?i){_LIST}(?<=\d) {_ARE_UNREAD}", line)):
            paths, line = _split(line, remarks, first=not number)
            listed.append(paths)
            open_list = not line
        else:
            open_list = False
        if not (under_unread and re.fullmatch(_LIST, line)):
            under_unread = _says_unread(line)
            remarks.append(line)
    text = " ".join(listed)
    if re.search(_PATH, re.sub(_REMARK, "", text)) and re.search(r"[(\[]\W*\d", text):
        raise Unclear("some of its leaves are in brackets, and it does not say why")
    read = frozenset(_paths(text, leaves))
    for remark in remarks:
        if not _says_unread(remark) and (more := [p for p in re.findall(_PATH, remark) if p not in read]):
            raise Unclear(f"it does not say whether {more[0]} was read")
    for path in sorted(read.difference(leaves)):
        if any(leaf.startswith(f"{path}.") for leaf in leaves):
            raise Unclear(f"it lists {path}, which is not a leaf but has leaves below it")
    return read


def _split(line: str, remarks: list[str], first: bool) -> tuple[str, str]:
    """The list that a line starts with, and the prose after it. What is in brackets goes to `remarks`."""

    def lift(found: re.Match[str]) -> str:
        if re.search(_PATH, found[0]) and re.fullmatch(_LIST, found[0]):
            return found[0]
        _require_own_subject(found[0])
        remarks.append(found[0])
        return " "

    # A leaf may be followed by its payoff.
    line = re.sub(rf"({_PATH}) *[=:] *-?\d+(?!\.?\d)", r"\1", re.sub(_REMARK, lift, line))
    found = re.match(_LIST, line, re.I)
    assert found is not None
    paths, prose = found[0], line[found.end() :]
    if prose and (first or re.search(_PATH, paths)):
        _require_own_subject(prose)
        if prose[0].isdigit() or re.match(r"(?i)x\b|except\b|without\b", prose):
            raise Unclear(f"this is not a plain list of leaves: {line.strip()}")
    if re.search(r"\d\.\*", paths):
        raise Unclear(f"this is not a plain list of leaves: {line.strip()}")
    return paths, prose


def _require_own_subject(remark: str) -> None:
    """A bare "pruned" after a list may speak of any number of the leaves before it."""
    others = re.search(r"(?i)\b(?:rest|others?|remaining|else)\b", remark)
    if _says_unread(remark) and not (others or re.search(_PATH, remark)):
        raise Unclear(f'it does not say which leaves "{remark.strip("() .")}" speaks of')


def _paths(text: str, leaves: Sequence[str]) -> Iterator[str]:
    text = re.sub(_CHAIN, lambda chain: chain[0].replace("-", " "), text)
    for found in re.finditer(rf"{_RANGE}|{_PATH}", text, re.I):
        if not found[1]:
            yield found[0]
            continue
        ends = found[1], found[2] if "." in found[2] else f"{found[1].rpartition('.')[0]}.{found[2]}"
        if not set(ends) <= set(leaves) or leaves.index(ends[0]) > leaves.index(ends[1]):
            raise Unclear(f"{found[0]} is not a range of its tree's leaves")
        yield from leaves[leaves.index(ends[0]) : leaves.index(ends[1]) + 1]
