"""Small games of sowing and scoring, made from a seed. Many only look as if their stores were mere scores."""

import random


def random_scoring(seed):
    chance = random.Random(seed)

    def pick(*options):
        return chance.choice(options)

    def rarely(*options):
        return pick(*options) if chance.random() < 0.25 else []

    pits, seeds = pick((2, 2), (2, 3), (3, 1), (3, 1))
    most = 2 * pits * seeds
    apart = pick(False, True)

    def store(player):
        return f"store[{player}]" if apart else f"seeds[{player}, 0]"

    lines = [
        "game sowing",
        "players a, b",
        f"let Pit = 1..{pits}",
        f"state seeds[Player, i in {int(apart)}..{pits}]: 0..{most * 3} = if i == 0 then 0 else {seeds}",
        *[f"state store[Player]: 0..{most * 3} = {pick(0, 1)}"] * apart,
        "def left(p) = sum(seeds[p, i] for i in Pit)",
        "move sow(i in Pit) if seeds[me, i] > 0"
        + "".join(rarely([f" and (seeds[me, i] == left(me) or i > 1 or {store('me')} != 1)"]))
        + ":",
        "    let hand = seeds[me, i]",
        "    seeds[me, i] := 0",
        "    for k in 1..hand:",
        f"        let j = (i - k) % {2 * pits + 1}",
        f"        if j == 0: {store(pick('me', 'me', 'me', 'you'))} += {pick(1, 1, 1, 2)}",
        f"        elif j <= {pits}: seeds[me, j] += 1",
        f"        else: seeds[you, j - {pits}] += 1",
        *pick([], ["    if hand == i: turn := me"]),
        *pick(
            [],
            [
                f"    if hand == {pick(1, 2)}:",
                f"        {store('me')} += seeds[you, i]",
                "        seeds[you, i] := 0",
            ],
        ),
        *rarely(
            [f"    if {store('me')} == {store('you')}: turn := me"],
            [f"    if i == 1 and hand == 1: {store('you')} := 0"],
            [f"    if {store('me')} == 2: {store('me')} += 1"],
            [f"    if i == 2: {store('me')} += 1"],
        ),
    ]
    worth = pick(
        *["{store} + left({p})"] * 3,
        "{store}",
        "{store} - left({p})",
        "2 * {store} + left({p})",
        "{store} + 3 * left({p})",
        "{store} + (if left({p}) == 0 then 4 else 0)",
        "min({store}, 3)",
    )
    mine, theirs = (worth.format(store=store(player), p=player) for player in ("p", "next(p)"))
    lines += rarely(
        [f"draw if {store('a')} == 3"], ["draw if seeds[a, 1] == 3"], ["win(p) if p == a and left(a) == 5"]
    )
    lines.append(
        f"payoff(p) = {mine} - ({theirs}) if {pick('left(a) == 0 or left(b) == 0', 'left(turn) == 0')}"
    )
    lines += pick([], [], [f"estimate(p) = {store('p')} - 6 // left(p)"])
    return "\n".join([*lines, ""])
