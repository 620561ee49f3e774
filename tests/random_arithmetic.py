"""Games made from a seed, whose moves work with numbers at the edges of 32 and 64 bits."""

import random

LARGE = [2**31, 2**32 + 1, 2**53 + 1, 2**59, 10**18 - 1, 10**18]


def random_arithmetic(seed):
    """Each move folds one formula into the payoff, so a wrong bit anywhere changes the value."""
    pick = random.Random(seed).choice

    def number(depth):
        if depth == 0:
            # A product with the move's argument is a constant that only the compiler works out.
            return pick(
                ["m", "d", "r", "i", f"{pick(LARGE)}", f"(-{pick(LARGE)})", *[f"(i * {pick(LARGE)})"] * 3]
            )
        one, other = number(depth - 1), number(pick(range(depth)))
        divisor = pick(["m", "d", "(-m)", f"{pick(LARGE)}", f"(i * {pick(LARGE)})"])
        forms = [f"({one} {sign} {divisor})" for sign in ("//", "%", "%")]
        forms += [f"({one} {pick('+-')} {other})", f"{pick(['min', 'max'])}({one}, {other})"]
        return pick([*forms, f"(if {one} {pick(['<', '==', '>='])} {other} then {number(0)} else r)"])

    return f"""\
game arithmetic
players a, b
state m: 3..7 = {pick(range(3, 8))}
state d: -9..-1 = {pick([-1, -7, -9])}
state r: 0..100 = 9
state left: 0..2 = 2
move go(i in {{{pick([-10, -3, 1])}, {pick([2, 9, 10, 19])}}}):
    r := (r + {number(pick([1, 1, 2]))} % 101) % 101
    m := 3 + r % 5
    d := -1 - r % 9
    left -= 1
payoff(p) = (if p == a then r else -r) if left == 0
"""
