"""Slips in Prolog that no behaviour gives away. Each is confirmed by grading a changed copy of the work."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate

from pysolve.coursework.marks import Counterexample, Mark, clipped
from pysolve.coursework.submissions import Submission, language_of
from pysolve.model.errors import PysolveError

# Each repair that is tried costs another run of the submission.
_REPAIRS = 3
_TOKEN = re.compile(
    r"""%.*|/\*[\s\S]*?(?:\*/|\Z)|0'\\?.|'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*"|"""
    r"\w+|\\\+|=\.\.|\.(?=[^\s%]).|\S"
)
# A negation that reports a goal met again inside its own proof. Each file gets one under its own name.
_WATCH = """
{name}(Line, Goal) :-
    ( nb_current(pysolve_open, Open) -> true ; Open = [] ),
    (   member(Earlier, Open), Earlier =@= Goal
    ->  throw(pysolve_cycle({number}, Line))
    ;   copy_term(Goal, Copy), \\+ ( b_setval(pysolve_open, [Copy|Open]), Goal )
    ).
"""

Clause = list[re.Match[str]]
Marker = Callable[[Submission], Mark]


def with_cause(mark: Mark, submission: Submission, mark_of: Marker) -> Mark:
    """The mark, with the slip behind its fault named first if one is confirmed. The score stays."""
    if not (mark.counterexample or mark.problem):
        return mark
    files = {name: _clauses(text) for name, text in submission.files.items() if language_of(name) == "prolog"}
    try:
        return _cycle(mark, submission, files, mark_of) or _atom(mark, submission, files, mark_of) or mark
    except PysolveError:
        # A changed copy may pass a limit of the assignment that the work itself kept to.
        return mark


def _atom(mark: Mark, submission: Submission, files: dict[str, list[Clause]], mark_of: Marker) -> Mark | None:
    """Confirmed if one atom, changed to the like-named variable of its clause, puts everything right."""
    if mark.problem:
        return None
    suspects = [(name, *found) for name in files for clause in files[name] for found in _lookalikes(clause)]
    for name, _, atom, variable in sorted(suspects, key=lambda suspect: suspect[1])[:_REPAIRS]:
        text = atom.string[: atom.start()] + variable + atom.string[atom.end() :]
        repaired = mark_of(replace(submission, files=submission.files | {name: text}))
        if not (repaired.counterexample or repaired.problem):
            remark = f"{name}:{_line(atom)}: with {variable} in place of {atom[0]}, everything is right"
            return _named(mark, "atom_for_variable", remark)
    return None


def _lookalikes(clause: Clause) -> Iterator[tuple[int, re.Match[str], str]]:
    """Each atom that is a variable but for its case, after how often that variable is used."""
    uses: defaultdict[str, list[str]] = defaultdict(list)
    for token in clause:
        if token[0][0].isupper():
            uses[token[0].lower()].append(token[0])
    for token in clause:
        if token[0][0].islower() and not _is_functor(token) and (alike := uses.get(token[0].lower())):
            yield len(alike), token, alike[0]


def _cycle(
    mark: Mark, submission: Submission, files: dict[str, list[Clause]], mark_of: Marker
) -> Mark | None:
    """Confirmed if a negated goal is met inside its own proof."""
    calls: defaultdict[str, set[str]] = defaultdict(set)
    for clauses in files.values():
        for head, *body in clauses:
            calls[head[0]].update(token[0] for token in body if _is_functor(token))
    watched = {
        name: text
        for number, name in enumerate(files)
        if (text := _watched(submission.files[name], files[name], calls, number))
    }
    if not watched:
        return None
    probe = mark_of(replace(submission, files=submission.files | watched))
    found = re.search(r"pysolve_cycle\((\d+), ?(\d+)\)", probe.feedback)
    if not found or int(found[1]) >= len(files):
        return None
    remark = f"{list(files)[int(found[1])]}:{found[2]}: the goal that is negated here depends on itself"
    if not mark.counterexample and (shown := probe.counterexample):
        text = "a negated goal comes round to itself."
        example = Counterexample.after(shown.moves or [], text, shown.position or "", shown.board)
        mark = replace(mark, counterexample=example)
    return _named(mark, "negation_on_cycle", remark)


def _watched(text: str, clauses: Sequence[Clause], calls: dict[str, set[str]], number: int) -> str | None:
    """The text with every negation watched, or None if none of them is recursive."""
    name, edits, recursive = f"pysolve_not_{number}", [], False
    for clause in clauses:
        for index, token in enumerate(clause):
            if token[0] in ("\\+", "not") and (goal := _first_goal(clause[index + 1 :])):
                recursive |= _reaches({each[0] for each in goal}, clause[0][0], calls)
                edits += [(*token.span(), f"{name}({_line(token)}, "), (goal[-1].end(), goal[-1].end(), ")")]
    for start, end, new in sorted(edits, reverse=True):
        text = text[:start] + new + text[end:]
    return text + _WATCH.format(name=name, number=number) if recursive else None


def _first_goal(tokens: Clause) -> Clause:
    """The tokens of `name(...)` or `(...)` at the start, or none."""
    start = 1 if tokens and _is_functor(tokens[0]) else 0
    depths = accumulate((token[0] == "(") - (token[0] == ")") for token in tokens[start:])
    length = next((at for at, depth in enumerate(depths) if depth <= 0), 0)
    return tokens[: start + length + 1] if length else []


def _reaches(names: set[str], head: str, calls: dict[str, set[str]]) -> bool:
    while more := {callee for name in names for callee in calls.get(name, ())} - names:
        names = names | more
    return head in names


def _clauses(text: str) -> list[Clause]:
    clauses: list[Clause] = [[]]
    for token in _TOKEN.finditer(text):
        if token[0] == ".":
            clauses.append([])
        elif not token[0].startswith(("%", "/*")):
            clauses[-1].append(token)
    return list(filter(None, clauses))


def _is_functor(token: re.Match[str]) -> bool:
    return token.string.startswith("(", token.end()) and token[0] != "("


def _line(token: re.Match[str]) -> int:
    return token.string.count("\n", 0, token.start()) + 1


def _named(mark: Mark, mistake: str, remark: str) -> Mark:
    return replace(mark, mistakes=[mistake, *mark.mistakes], remarks=[clipped(remark), *mark.remarks])
