"""A game description as a Prolog program that stands alone.

A relation becomes one predicate for each way in which it is asked, so that each gets its own order of
conditions: `'row(+,-)'` is `row` with its first argument known. The state and the moves are passed to
the relations that depend on them.
"""

import hashlib
import re
from collections import Counter, deque
from collections.abc import Iterator, Set

from pysolve.formats.gdl.description import Description
from pysolve.formats.gdl.logic import (
    DISTINCT,
    DOES,
    GOAL,
    LEGAL,
    TRUE,
    Compound,
    Condition,
    Rule,
    Signature,
    Term,
    Variable,
    occurrences,
    sentences,
    variables,
)
from pysolve.formats.gdl.planning import in_order, tabled_relations
from pysolve.formats.gdl.turns import takes_turns
from pysolve.model.files import bundled
from pysolve.model.moves import quote

_HEADER = """\
% Translated from GDL by pysolve (translation format 1).
% A state is the sorted list of the facts that are true in it.

:- encoding(utf8).
:- style_check(-singleton), style_check(-no_effect).
"""
_CONTEXT = {TRUE: "State", DOES: "Moves"}
_MOST_MODES = 32
_STATES_TABLED = 200
INTEGER = re.compile(r"0|[1-9][0-9]{0,17}")
_ROLE, _ITEM = Variable("?role"), Variable("?item")
_ENTRIES = {
    "gdl_init(_item)": Compound("init", (_ITEM,)),
    "gdl_legal(State, _role, _item)": Compound("legal", (_ROLE, _ITEM)),
    "gdl_next(State, Moves, _item)": Compound("next", (_ITEM,)),
    "gdl_terminal(State)": Compound("terminal"),
    "gdl_goal(State, _role, _item)": Compound("goal", (_ROLE, _ITEM)),
}


def translate(game: Description) -> str:
    relations = _Relations(game)
    entries = [f"{head} :- {relations.goal(asked, {_ROLE})}." for head, asked in _ENTRIES.items()]
    predicates = list(relations.predicates())
    facts = [
        f"gdl_game(gdl_{hashlib.sha256(game.source.text.encode(errors='replace')).hexdigest()[:16]}).",
        *(f"gdl_line({keyword.name}, {_first_line(game, keyword)})." for keyword in (LEGAL, GOAL)),
        *_does(game),
        _forgetting(relations.state_tables),
    ]
    contract = [f"players([{', '.join(map(_term, game.roles))}])."]
    if not takes_turns(game):
        contract.append("choice(State, Role, Move) :- gdl_choice(State, Role, Move).")
        contract.append("joint(State, Moves, Next) :- gdl_result(State, Moves, Next).")
    steps = (bundled("prolog") / "loading" / "gdl_steps.inc").read_text(encoding="utf-8")
    sections = [_HEADER, "\n".join(contract), steps, "\n".join(facts), "\n".join(entries), *predicates]
    return "\n\n".join(section.strip() for section in sections) + "\n"


def _first_line(game: Description, keyword: Signature) -> int | str:
    rules = game.relations.get(keyword)
    return (rules and game.place(rules[0]).line) or "none"


def _forgetting(tables: list[str]) -> str:
    """Tables that are keyed by the state stay right, but would fill the memory. Emptying them is slow."""
    if not tables:
        return "gdl_enter(_)."
    emptying = ",\n        ".join(f"abolish_table_subgoals({head})" for head in tables)
    return f"""gdl_enter(_) :-
    flag(gdl_states, Count, Count + 1),
    (   Count mod {_STATES_TABLED} =:= 0
    ->  {emptying}
    ;   true
    )."""


def _remembering(name: str, by_rule: str, arity: int) -> str:
    """Frame rules make such tests for every fact and move, and a trie answers in half the time of a table."""
    args = [f"A{place}" for place in range(arity)]
    head, key = _call(name, args), _call("k", args)
    return f""":- trie_new(Known), compile_aux_clauses([
    (   {head} :-
            (   trie_lookup(Known, {key}, Truth)
            ->  true
            ;   ( {_call(by_rule, args)} -> Truth = true ; Truth = false ),
                trie_update(Known, {key}, Truth)
            ),
            Truth == true
    )])."""


def _does(game: Description) -> Iterator[str]:
    for seat, role in enumerate(game.roles):
        yield f"gdl_does({_term(role)}, Move, [{'_, ' * seat}Move|_])."


class _Relations:
    """Writes the predicates that the goals written so far need."""

    def __init__(self, game: Description) -> None:
        self._game = game
        self._tabled = tabled_relations(game)
        self._tables_of_facts = {
            relation for relation, rules in game.relations.items() if not any(rule.body for rule in rules)
        }
        self._modes: dict[Signature, set[str]] = {}
        self._unwritten: deque[tuple[Signature, str]] = deque()
        self.state_tables: list[str] = []

    def predicates(self) -> Iterator[str]:
        while self._unwritten:
            relation, modes = self._unwritten.popleft()
            name, arity = _name(relation, modes), relation.arity + len(self._game.reads[relation])
            lines = []
            if self._is_fixed_test(relation, modes):
                asked, name = name, quote(f"{relation.name}({','.join(modes)}) by rule")
                lines.append(_remembering(asked, name, arity))
            elif relation in self._tabled:
                lines.append(f":- table {name}/{arity}.")
                if self._game.reads[relation]:
                    self.state_tables.append(_call(name, ["_"] * arity))
            lines += dict.fromkeys(self._clause(name, rule, modes) for rule in self._game.relations[relation])
            yield "\n".join(lines)

    def goal(self, condition: Condition, bound: Set[Variable]) -> str:
        if isinstance(condition, Compound):
            return self._sentence(condition, bound)
        parts = [self.goal(part, bound) for part in condition.args]
        if condition.name == "not":
            return f"\\+ {parts[0]}"
        joint, neutral = (", ", "true") if condition.name == "and" else (" ; ", "fail")
        return f"( {joint.join(parts) or neutral} )"

    def _sentence(self, sentence: Compound, bound: Set[Variable]) -> str:
        relation, args = sentence.signature, list(map(_term, sentence.args))
        modes = "".join("+" if variables(arg).keys() <= bound else "-" for arg in sentence.args)
        if relation == TRUE:
            return f"{'memberchk' if modes == '+' else 'member'}({args[0]}, State)"
        if relation == DOES:
            return f"gdl_does({args[0]}, {args[1]}, Moves)"
        if relation == DISTINCT:
            # Brackets keep a name such as `mod` or `+` from being read as an operator.
            left, right = (
                arg if arg[0] == "_" or arg[-1] == ")" or arg.isdigit() else f"({arg})" for arg in args
            )
            return f"{left} \\== {right}"
        if relation not in self._game.relations:
            return "fail"
        return self._head(_name(relation, self._ask_for(relation, modes)), sentence)

    def _is_fixed_test(self, relation: Signature, modes: str) -> bool:
        fixed = not self._game.reads[relation] and not self._game.is_recursive(relation)
        return fixed and relation in self._tabled and set(modes) == {"+"}

    def _ask_for(self, relation: Signature, modes: str) -> str:
        known = self._modes.setdefault(relation, set())
        if relation in self._tables_of_facts or (modes not in known and len(known) >= _MOST_MODES):
            modes = "?" * relation.arity
        if modes not in known:
            known.add(modes)
            self._unwritten.append((relation, modes))
        return modes

    def _head(self, name: str, sentence: Compound) -> str:
        context = [given for read, given in _CONTEXT.items() if read in self._game.reads[sentence.signature]]
        return _call(name, [*map(_term, sentence.args), *context])

    def _clause(self, name: str, rule: Rule, modes: str) -> str:
        relation, wanted = rule.head.signature, variables(rule.head).keys()
        given = variables(
            *(arg for arg, mode in zip(rule.head.args, modes, strict=True) if mode == "+")
        ).keys()
        # A cut would lose answers that a recursive call has yet to find.
        may_cut = not any(self._game.recurs(relation, used.signature) for used, _ in sentences(*rule.body))
        finding: list[str] = []
        confirming: list[str] = []
        # Prolog has no occurs check: p(X, f(X)) would match the question p(Y, Y).
        for variable, count in Counter(occurrences(*rule.head.args)).items():
            if count > 1 and variable not in given:
                finding.append(f"acyclic_term({_term(variable)})")
        for condition, bound in in_order(self._game, rule, given):
            goal = self.goal(condition, bound)
            if may_cut and wanted <= bound:
                confirming.append(goal)
            elif may_cut and condition.name == "or":
                finding.append(f"( {goal} -> true )")
            else:
                finding.append(goal)
        if set(modes) <= {"+"} and relation not in self._tabled and relation not in self._tables_of_facts:
            finding += [*confirming, "!"]
        elif confirming:
            finding.append("(   " + ",\n        ".join(confirming) + "\n    ->  true\n    )")
        head = self._head(name, rule.head)
        return f"{head} :-\n    " + ",\n    ".join(finding) + "." if finding else f"{head}."


def _name(relation: Signature, modes: str) -> str:
    return quote(f"{relation.name}({','.join(modes)})")


def _call(name: str, args: list[str]) -> str:
    return f"{name}({', '.join(args)})" if args else name


def _term(term: Term) -> str:
    if isinstance(term, Variable):
        # An underscore sets these apart from State and Moves, and no two names are spelt alike.
        return (
            "_"
            + re.sub(r"[^a-zA-Z0-9]", lambda odd: f"_{ord(odd[0]):x}_", term.name[1:])
            + "_" * (term.name == "?")
        )
    if not term.args and INTEGER.fullmatch(term.name):
        return term.name
    # Prolog would take '.'(a, b) for a look-up in a dict. No name in GDL has brackets.
    name = "(.)" if term.signature == (".", 2) else term.name
    return _call(quote(name), list(map(_term, term.args)))
