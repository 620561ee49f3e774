"""The clauses that prolog/compiled/search.pl asks for.

Each block threads the best settled value and the open end of the list of moves. A loop is a recursive
predicate. StopReason binds `Halt` to its code.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from ..form.dag import Node
from ..form.logic import negate
from ..form.program import (
    Block,
    Consider,
    EachBit,
    EachNumber,
    Fail,
    Offer,
    Only,
    Program,
    Settle,
    StopReason,
    Win,
    invariants,
    terms_of,
)
from .formulas import Formulas, Helpers, name


@dataclass(frozen=True)
class _Thread:
    """The variables of what passes through a block: the best settled value, and the moves."""

    best: str
    moves: str

    def __str__(self) -> str:
        return f"{self.best}, {self.moves}"


def program_text(program: Program, endings: Sequence[Block] = ()) -> str:
    """With the `endings` of a plain form, the clauses also serve prolog/compiled/retrograde.pl."""
    return _Writer(program).text(endings)


class _Writer:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._helpers = Helpers()
        self._clauses: list[str] = []
        self._numbered = self._player = 0
        self._formulas = Formulas((), self._helpers)
        self._state = name(program.key[0]) if len(program.key) == 1 else "State"

    def text(self, endings: Sequence[Block]) -> str:
        header = [
            ":- set_module(base(system)).",
            ":- style_check(-singleton), style_check(-no_effect).",
            f"top({self._program.top}).",
        ]
        main = [self._canonical(), self._hopeless(), self._expand()]
        main += [self._shared(player) for player in (0, 1) if self._program.shared[player]]
        main += [self._ending(endings)] if endings else []
        return "\n".join([*header, *main, *self._clauses, *self._helpers.clauses, ""])

    def _split(self) -> list[str]:
        if len(self._program.key) == 1:
            return []
        layout = self._program.layout
        parts = zip(self._program.key, layout.word_starts, layout.word_widths, strict=True)
        return [f"{name(word)} is (State >> {start}) /\\ {2**width - 1}" for word, start, width in parts]

    def _joined(self, words: Sequence[str]) -> str:
        places = zip(words, self._program.layout.word_starts, strict=True)
        return " \\/ ".join(f"({word} << {start})" if start else word for word, start in places)

    def _canonical(self) -> str:
        program = self._program
        if not program.images:
            return "canonical(State, State)."
        keys = [program.key, *program.images]
        formulas = Formulas((word for key in keys for word in key), self._helpers)
        known, goals = set(program.key), self._split()
        if len(program.key) == 1:
            least = self._state
            for (word,) in program.images:
                least = f"min({least}, {formulas.expression(word, known, goals)})"
            goals.append(f"Key is {least}")
        else:
            terms = [f"k({', '.join(formulas.bind(word, known, goals) for word in key)})" for key in keys]
            words = [f"W{n}" for n in range(len(program.key))]
            goals += [
                f"msort([{', '.join(terms)}], [k({', '.join(words)})|_])",
                f"Key is {self._joined(words)}",
            ]
        return _clause(f"canonical({self._state}, Key)", goals)

    def _hopeless(self) -> str:
        if self._program.may_win == (1, 1):
            return "hopeless(_, _) :- fail."
        arms = []
        for hope in map(negate, self._program.may_win):
            goals = self._split()
            goals.append(Formulas([hope], self._helpers).test(hope, set(self._program.key), goals))
            arms.append(", ".join(goals))
        return _clause(f"hopeless({self._state}, Player)", [f"( Player == 0 -> {arms[0]}\n    ; {arms[1]} )"])

    def _ending(self, endings: Sequence[Block]) -> str:
        arms = []
        for steps in endings:
            self._formulas = Formulas((term for step in steps for term in terms_of(step)), self._helpers)
            arms.append(self._first_ending(steps, set(self._program.key)))
        either = f"( {name(self._program.key[0])} /\\ 1 =:= 0 -> {arms[0]}\n    ; {arms[1]} )"
        return _clause(f"ending({self._state}, End)", [*self._split(), either])

    def _first_ending(self, steps: Block, known: set[Node]) -> str:
        if not steps:
            return "End = none"
        step, goals, then = steps[0], list[str](), list[str]()
        assert isinstance(step, Fail | Settle)
        test = self._formulas.test(step.condition, known, goals)
        if isinstance(step, Fail):
            then.append(f"End = trouble({step.trouble:d})")
        else:
            then.append(f"End is {self._formulas.expression(step.value, set(known), then)}")
        otherwise = self._first_ending(steps[1:], set(known))
        return ", ".join([*goals, f"( {test} -> {', '.join(then)}\n    ; {otherwise} )"])

    def _expand(self) -> str:
        program, nothing = self._program, -self._program.top - 2
        arms = []
        for self._player, blocks in enumerate(program.turns):
            steps = (step for block in blocks for step in block)
            terms = (term for step in steps for term in terms_of(step))
            self._formulas = Formulas(terms, self._helpers)
            arms.append(", ".join(self._blocks(blocks, set(program.key), _Thread(str(nothing), "Found"))))
        stuck = f"Settled = {program.stuck}, Moves = []"
        goals = [
            *self._split(),
            f"( {name(program.key[0])} /\\ 1 =:= 0 -> {arms[0]}\n    ; {arms[1]} )",
            f"( nonvar(Halt) -> Moves = trouble(Halt) ; Best == {nothing}, Found == [] -> "
            f"{f'Moves = trouble({StopReason.FAULT:d})' if program.stuck is None else stuck}"
            " ; Settled = Best, Moves = Found )",
        ]
        return _clause(f"expand({self._state}, Depth, Settled, Moves)", goals)

    def _shared(self, player: int) -> str:
        program, start, end = self._program, self._thread(), self._thread()
        block = program.shared[player]
        self._formulas = Formulas((term for step in block for term in terms_of(step)), self._helpers)
        goals = [*self._split(), *self._steps(block, {*program.key, program.rank}, start, end)]
        return _clause(f"shared{player}({self._state}, {name(program.rank)}, Halt, {start}, {end})", goals)

    def _blocks(self, blocks: Sequence[Block], known: set[Node], start: _Thread) -> list[str]:
        """Checks of the whole position come first, and enclose the rest."""
        goals: list[str] = []
        if blocks and isinstance(step := blocks[0][0], Fail | Win):
            if isinstance(step, Win) and step.only_at_root:
                # What the test binds is undone if it fails, so nothing else may rely on it.
                inner = ["Depth == 0"]
                inner.append(self._formulas.test(step.condition, set(known), inner))
                test = ", ".join(inner)
            else:
                test = self._formulas.test(step.condition, known, goals)
            done = (
                f"Best = {self._program.top}, Found = []"
                if isinstance(step, Win)
                else f"Halt = {step.trouble:d}"
            )
            rest = self._blocks(list(filter(None, (blocks[0][1:], *blocks[1:]))), known, start)
            return [*goals, f"( {test} -> {done}\n    ; {', '.join(rest)} )"]
        for block in blocks:
            end = self._thread()
            goals += self._steps(block, known, start, end)
            start = end
        return [*goals, f"Best = {start.best}", f"{start.moves} = []"]

    def _thread(self) -> _Thread:
        self._numbered += 1
        return _Thread(f"Best{self._numbered}", f"Moves{self._numbered}")

    def _steps(self, steps: Block, known: set[Node], start: _Thread, end: _Thread) -> list[str]:
        unchanged = f"{end.best} = {start.best}, {end.moves} = {start.moves}"
        if not steps:
            return [unchanged]
        formulas, step, goals = self._formulas, steps[0], list[str]()
        if isinstance(step, EachBit | EachNumber):
            return self._loop(step, steps[1:], known, start, end)
        if isinstance(step, Offer | Consider):
            key = self._joined([formulas.expression(word, known, goals) for word in step.key])
            score = formulas.expression(step.score, known, goals)
            rank, state = f"Rank{end.moves}", f"Next{end.moves}"
            if isinstance(step, Consider):
                call = f"shared{self._player}({state}, {rank}, Halt, {start}, {end})"
                return [*goals, f"{rank} is {score}", f"{state} is {key}", call]
            goals += [f"{rank} is -({score})", f"{state} is {key}", f"{end.best} = {start.best}"]
            return [*goals, f"{start.moves} = [{rank}-{state}|{end.moves}]"]
        test = formulas.test(step.condition, known, goals)
        rest = ", ".join(self._steps(steps[1:], set(known), start, end))
        if isinstance(step, Only):
            return [*goals, f"( {test} -> {rest}\n    ; {unchanged} )"]
        if isinstance(step, Settle):
            instead: list[str] = []
            value = formulas.expression(step.value, set(known), instead)
            instead += [f"{end.best} is max({start.best}, {value})", f"{end.moves} = {start.moves}"]
        else:
            assert isinstance(step, Fail)
            instead = [f"( Halt = {step.trouble:d} -> true ; true )", unchanged]
        return [*goals, f"( {test} -> {', '.join(instead)}\n    ; {rest} )"]

    def _loop(
        self, loop: EachBit | EachNumber, body: Block, known: set[Node], start: _Thread, end: _Thread
    ) -> list[str]:
        goals: list[str] = []
        bounds = [self._formulas.bind(term, known, goals) for term in terms_of(loop)]
        fixed = invariants(loop, body)
        given = [self._formulas.bind(node, known, goals) for node in fixed]
        first, between, last = self._thread(), self._thread(), self._thread()
        predicate, variable = f"loop{self._numbered}", name(loop.variable)
        if isinstance(loop, EachBit):
            counters, following, done = "Mask", "Rest", "Mask == 0"
            inside = [f"{variable} is lsb(Mask)", "Rest is Mask /\\ (Mask - 1)"]
        else:
            counters, following, done = f"{variable}, Last", "Following, Last", f"{variable} > Last"
            inside = [f"Following is {variable} + 1"]

        def call(counted: str, before: _Thread, after: _Thread) -> str:
            return f"{predicate}({', '.join([counted, *given, 'Halt', str(before), str(after)])})"

        inside += [
            *self._steps(body, {*fixed, loop.variable}, first, between),
            call(following, between, last),
        ]
        finish = f"{last.best} = {first.best}, {last.moves} = {first.moves}"
        either = f"( {done} -> {finish}\n    ; {', '.join(inside)} )"
        self._clauses.append(_clause(call(counters, first, last), [either]))
        return [*goals, call(", ".join(bounds), start, end)]


def _clause(head: str, goals: Sequence[str]) -> str:
    return f"{head} :-\n    " + ",\n    ".join(goals) + "."
