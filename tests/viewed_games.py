"""Random games with views, written in both rule languages, and a normal form built without pysolve."""

import random
from fractions import Fraction
from itertools import product

from hidden_games import matrix_value


class ViewedGame:
    """States are numbers, and may be reached in several ways. A node is (kind, detail, results).

    Views are drawn from so few that many moves go unseen. With `sights=0` there are no views.
    """

    def __init__(self, seed, players, *, simultaneous, sights=2, size=6):
        rng = random.Random(seed)
        self.players = [f"p{seat}" for seat in range(players)]
        self.nodes = []
        for state in range(size):
            kind = rng.choice(["turn", "turn", "turn", "chance", *["all"] * simultaneous * 2])
            detail = rng.randrange(players) if kind == "turn" else Fraction(rng.randint(1, 4), 5)
            later = [*range(state + 1, min(state + 4, size))] * 2 + [*range(size, size + 5)][: state + 1]
            self.nodes.append((kind, detail, rng.choices(later, k=2**players if kind == "all" else 2)))
        self.nodes += [("end", [rng.randint(-9, 9) for _ in self.players], []) for _ in range(5)]
        self.views = sights and [
            rng.choices(range(sights), [8, 1, 1][:sights], k=players) for _ in self.nodes
        ]
        self.plays = list(self._plays(0, [((None, None),)] * players, (), 1, ()))
        self.sets = sorted({known for made, _, _ in self.plays for known, _ in made}, key=repr)

    def _plays(self, state, memories, made, chance, path):
        """Each play: its choices as ((player, what they knew), move), its probability and its payoffs."""
        kind, detail, results = self.nodes[state]
        seen = self.views[state] if self.views else [path] * len(memories)
        memories = [m if m[-1][0] == v else (*m, (v, None)) for m, v in zip(memories, seen, strict=True)]
        if kind == "end":
            yield made, chance, detail
            return
        movers = {"turn": [detail], "chance": [], "all": range(len(memories))}[kind]
        for index, moves in enumerate(product((0, 1), repeat=len(movers) or 1)):
            chosen = dict(zip(movers, moves, strict=False))
            later = [(*m, (seen[s], chosen[s])) if s in chosen else m for s, m in enumerate(memories)]
            steps = [((seat, memories[seat]), move) for seat, move in chosen.items()]
            share = 1 if movers else (detail, 1 - detail)[index]
            yield from self._plays(results[index], later, (*made, *steps), chance * share, (*path, index))

    def guarantees(self, pure):
        tables = map(self._table, range(len(self.players)))
        return [float(max(map(min, table))) if pure else matrix_value(table) for table in tables]

    def _table(self, player):
        def strategies(ours):
            """Each full strategy, as the set of the plays that it allows."""
            sets = [known for known in self.sets if (known[0] == player) == ours]
            picks = (dict(zip(sets, moves, strict=True)) for moves in product((0, 1), repeat=len(sets)))
            return {
                frozenset(
                    n for n, (made, _, _) in enumerate(self.plays) if all(p.get(k, m) == m for k, m in made)
                )
                for p in picks
            }

        worth = [chance * paid[player] for _, chance, paid in self.plays]
        replies = strategies(False)
        return [[sum(worth[n] for n in own & reply) for reply in replies] for own in strategies(True)]

    def prolog(self):
        facts = [f"players({self.players})", "initial(0)"]
        for state, (kind, detail, results) in enumerate(self.nodes):
            facts.append(f"to_move({state}, p{detail if kind == 'turn' else 0})")
            if kind == "end":
                facts.append(f"ending({state}, payoffs({detail}))")
            elif kind == "turn":
                facts += [f"move({state}, {move}, {to})" for move, to in zip("ab", results, strict=True)]
            elif kind == "chance":
                outcomes = zip("ab", (detail, 1 - detail), results, strict=True)
                facts += [f"chance({state}, {move}, {share}, {to})" for move, share, to in outcomes]
            else:
                facts += [f"choice({state}, _, {move})" for move in "ab"]
                joint = zip(product("ab", repeat=len(self.players)), results, strict=True)
                facts += [f"joint({state}, {list(moves)}, {to})" for moves, to in joint]
            if self.views:
                facts += [f"view({state}, p{seat}, {view})" for seat, view in enumerate(self.views[state])]
        return "".join(f"{fact}.\n" for fact in sorted(facts, key=lambda fact: fact.split("(")[0]))

    def language(self):
        """The rule language has no simultaneous moves."""

        def mover(state):
            return f"p{self.nodes[state][1] if self.nodes[state][0] == 'turn' else 0}"

        def by_player(numbers):
            return "(" + "".join(f"if p == p{seat} then {n} else " for seat, n in enumerate(numbers)) + "0)"

        lines = [
            "game g",
            f"players {', '.join(self.players)}",
            "state n: 0..99 = 0",
            "state begun: Bool = false",
        ]
        lines.append(f"chance begin if not begun:\n  begun := true\n  turn := {mover(0)}")
        for index, move in enumerate("ab"):
            lines.append(f"move {move}:\n  let was = n")
            for state, (kind, _, results) in enumerate(self.nodes):
                if kind == "turn":
                    to = results[index]
                    lines.append(f"  if was == {state}:\n    n := {to}\n    turn := {mover(to)}")
        for state, (kind, detail, results) in enumerate(self.nodes):
            if kind == "end":
                lines.append(f"payoff(p) = {by_player(detail)} if n == {state}")
            elif kind == "chance":
                for move, share, to in zip("ab", (detail, 1 - detail), results, strict=True):
                    head = f"chance {move}{state}(k in {[1] * int(share * 5)}) if begun and n == {state}:"
                    lines.append(f"{head}\n  n := {to}\n  turn := {mover(to)}")
        cases = (f"if n == {state} then {by_player(views)} else " for state, views in enumerate(self.views))
        return "\n".join([*lines, f"view(p) = {''.join(cases)}0\n"])
