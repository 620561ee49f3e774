"""Moves as Prolog clauses. Each assignment gives its state variable a new Prolog variable."""

from dataclasses import replace
from typing import assert_never

from ..inspection import as_written, assigned, bound, expressions, facts, in_order, schedule, statements
from ..tree import (
    Assign,
    Binder,
    Block,
    Branch,
    Call,
    Const,
    Domain,
    Expr,
    Game,
    Let,
    Local,
    Loop,
    Op,
    Read,
    Rule,
    Variable,
)
from ..types import INT, BagType, Collection, ListType, SetType, TupleType, Type, element_of, within
from .expressions import Goals, Writer
from .support import Support
from .terms import (
    Term,
    atom,
    call,
    clause,
    comment,
    functor,
    grouped,
    if_then_else,
    listed,
    meta_call,
    text,
    together,
)


class RuleWriter(Writer):
    def __init__(self, support: Support, game: Game) -> None:
        super().__init__(support)
        self.game = game
        # Who moves next, where that differs from what `turn` reads as.
        self._following: Variable | None = None
        self._sources: dict[Local, Expr] = {}

    def state(self) -> str:
        """The state as it is now."""
        return call("state", *(self.terms.get(v) or self.introduce(v) for v in self.game.variables))

    def rule(self, rule: Rule, by_chance: bool) -> str:
        turn = self.game.turn
        self.terms[turn] = self.introduce(rule.me)
        before, you = self.state(), self.introduce(rule.you)
        goals, arguments = [call("next_player", self.terms[turn], you)], []
        for step in schedule(rule.binders, rule.guard):
            if isinstance(step, Binder):
                element = self._argument(step, goals, by_chance)
                arguments.append((element, element_of(step.source.type)))
            else:
                goals += self.test(step)
        if rule.notation:
            spelling, move = self.spelt(rule.notation, goals), self.variables.new("Move")
            goals.append(call("written_move", spelling, move))
        else:
            written = [part for element, of in arguments for part in self._flattened(element, of, goals)]
            move = call(functor(rule.name), *written) if written else atom(rule.name)
        if not by_chance:
            self._following = replace(turn, name="following") if turn in _reads(rule.body) else turn
            self.terms[self._following] = you
        goals += self._block(rule.body)
        self.terms[turn] = self.terms[self._following or turn]
        goals += self.test(rule.result_test) if rule.result_test else []
        head = call("outcome" if by_chance else "move", before, move, self.state())
        return f"{comment(rule.text)}\n{clause(head, goals)}"

    def _argument(self, binder: Binder, goals: Goals, every_copy: bool) -> Term:
        element = self.pattern(binder.pattern)
        if isinstance(binder.pattern, Local):
            self._sources[binder.pattern] = binder.source
        if isinstance(binder.source.type, BagType) and not every_copy:
            distinct = self.variables.new("Distinct")
            goals += [
                call("list_to_set", self.ordered(binder.source, goals), distinct),
                call("member", element, distinct),
            ]
        else:
            goals += self.choose(element, binder.source)
        return element

    def _flattened(self, term: Term, of: Type, goals: Goals) -> list[Term]:
        if isinstance(of, TupleType):
            return [
                flat
                for item, part in zip(term, of.parts, strict=True)
                for flat in self._flattened(item, part, goals)
            ]
        return [self._as_argument(term, of, goals)]

    def _as_argument(self, term: Term, of: Type, goals: Goals) -> Term:
        """Inside a move, a set or bag is ascending, and its tuples are lists."""
        if isinstance(of, TupleType):
            return listed(
                [self._as_argument(item, part, goals) for item, part in zip(term, of.parts, strict=True)]
            )
        if not isinstance(of, Collection):
            return term
        if isinstance(of, ListType):
            term = self.unwrapped(term, goals)
        elif self.support.needs_ranks(of):
            unordered, term = term, self.variables.new("Ordered")
            goals.append(call("declared_order", unordered, term))
        if len(within(of)) == 2:
            return term
        element, result = self.variables.shaped("Item", of.element), self.variables.new("Items")
        inner = [call("member", element, term)]
        written = self._as_argument(element, of.element, inner)
        goals.append(meta_call("findall", text(written), grouped(inner), result))
        return result

    def _block(self, block: Block) -> Goals:
        goals: Goals = []
        for statement in block:
            match statement:
                case Assign():
                    self._assign(statement, goals)
                case Let(Local() as local, value):
                    self.terms[local] = self.value(value, goals, local.name)
                case Let(pattern, value):
                    whole = self.value(value, goals)
                    goals.append(f"{text(self.pattern(pattern))} = {text(whole)}")
                case Branch():
                    goals.append(self._branch(statement))
                case Loop():
                    self._loop(statement, goals)
                case _:
                    assert_never(statement)
        return goals

    def _assign(self, assign: Assign, goals: Goals) -> None:
        variable, line = assign.variable, assign.at.line
        value = self.value(assign.value, goals, f"new_{variable.name}" if variable.axes else variable.name)
        problem = '"a value is out of range"'
        held = self.unwrapped(value, goals) if variable.holds == "list" else value
        if variable.holds in ("bag", "list"):
            too_full = f'"a {variable.holds} is too full"'
            goals.append(call("ensure", call("at_most", variable.capacity, held), line, too_full))
        fits = self._is_among if variable.holds == "one" else self._lies_within
        if not variable.domain.is_whole_type and not fits(assign.value, variable.domain):
            goals.append(call("ensure", self._in_domain(held, variable, goals), line, problem))
        if variable.axes:
            index, cells = self.index(assign.indices, goals), self.terms[variable]
            goals.append(call("with_cell", cells, index, value, self.introduce(variable), line))
        else:
            self.terms[variable] = value
        if variable is self.game.turn and self._following:
            self.terms[self._following] = value

    def _in_domain(self, value: Term, variable: Variable, goals: Goals) -> str:
        domain = variable.domain
        if domain.type == INT and isinstance(domain.values, range):
            name = "between" if variable.holds == "one" else "all_between"
            return call(name, domain.values.start, domain.values.stop - 1, value)
        allowed = Const(SetType(domain.type), variable.at, domain.as_set, f"{variable.name}_domain")
        if variable.holds == "one":
            return self.membership(value, allowed, goals)
        return call(
            "ord_subset" if variable.holds == "set" else "bag_within", value, self.value(allowed, goals)
        )

    def _is_among(self, element: Expr, domain: Domain) -> bool:
        """Whether the value is sure to be in the domain, so that the program need not check."""
        if isinstance(element, Local) and element in self._sources:
            return self._lies_within(self._sources[element], domain)
        return isinstance(element, Const) and element.value in domain.members

    def _lies_within(self, items: Expr, domain: Domain) -> bool:
        """The same for every element of a set or bag."""
        match items:
            case Const():
                return all(item in domain.members for item in items.value)
            case Read(variable=variable):
                return variable.holds != "one" and variable.domain.values == domain.values
            case Call():
                return self._lies_within(items.function.body, domain)
            case Op(op="set" | "bag"):
                return all(self._is_among(item, domain) for item in items.operands)
            case Op(op="|" | "+"):
                return all(self._lies_within(part, domain) for part in items.operands)
            case Op(op="&"):
                return any(self._lies_within(part, domain) for part in items.operands)
            case Op(op="-", operands=(whole, _)):
                return self._lies_within(whole, domain)
            case _:
                return False

    def _changed(self, block: Block) -> list[Variable]:
        changed = assigned(block)
        if self.game.turn in changed and self._following and self._following is not self.game.turn:
            changed.append(self._following)
        return changed

    def _branch(self, branch: Branch) -> str:
        changed, before = self._changed((branch,)), dict(self.terms)
        tests, bodies, results = [], [], []
        for condition, block in (*branch.arms, (None, branch.otherwise)):
            self.terms = dict(before)
            tests.append(self.test(condition) if condition else [])
            bodies.append(self._block(block))
            results.append([self.terms[variable] for variable in changed])
        self.terms = before
        after = [text(self.introduce(variable)) for variable in changed]
        for body, values in zip(bodies, results, strict=True):
            body += [f"{name} = {text(value)}" for name, value in zip(after, values, strict=True)]
        return if_then_else(list(zip(tests, bodies, strict=True))[:-1], bodies[-1])

    def _loop(self, loop: Loop, goals: Goals) -> None:
        """A fold over the bindings, with the body as a predicate of its own."""
        locals_ = [local for binder in loop.binders for local in bound(binder.pattern)]
        changed = self._changed(loop.body)
        used = {
            local for expr in _expressions(loop.body) for local in facts(expr).free if local in self.terms
        }
        context: list[Local | Variable] = [*as_written(used), *in_order(_reads(loop.body) - set(changed))]
        name, _ = self.support.name(loop, f"for_{'_'.join(local.name for local in locals_)}", "loop")

        inner = RuleWriter(self.support, self.game)
        inner._following = self._following
        head = [*map(inner.introduce, context), together([*map(inner.introduce, locals_)])]
        head.append(together([*map(inner.introduce, changed)]))
        body = inner._block(loop.body)
        step = clause(call(name, *head, together([inner.terms[variable] for variable in changed])), body)
        self.support.paragraphs[name] = f"% One round of the loop on line {locals_[0].at.line}.\n{step}"

        bindings, rounds = self.bindings(loop.binders, None, ordered=True), self.variables.new("Rounds")
        binding = together([self.terms[local] for local in locals_])
        goals.append(meta_call("findall", text(binding), grouped(bindings), rounds))
        closure = call(name, *(self.terms[named] for named in context))
        before = together([self.terms[variable] for variable in changed])
        goals.append(call("foldl", closure, rounds, before, together([*map(self.introduce, changed)])))


def _expressions(block: Block) -> list[Expr]:
    return [expr for statement in statements(block) for expr in expressions(statement)]


def _reads(block: Block) -> set[Variable]:
    return {variable for expr in _expressions(block) for variable in facts(expr).reads}
