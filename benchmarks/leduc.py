"""Leduc poker from its rules to its value, beside OpenSpiel's CFR+ given the same CPU time.

Run as `python -m benchmarks.leduc`.
"""

import time

import pyspiel

import pysolve

# The first player's value, as in OpenSpiel's tests of its sequence-form program.
KNOWN_VALUE = -0.085606424


def main():
    started = time.process_time()
    with pysolve.load("leduc_poker") as game:
        result = game.solve()
    ours = time.process_time() - started
    assert round(float(result.value), 9) == KNOWN_VALUE and ours < 60, result

    peer = pyspiel.load_game("leduc_poker", {"suit_isomorphism": True})
    print("| Solver | CPU time, relative | First player's value | Exploitability |")
    print("|---|---|---|---|")
    gap = f"{result.error or 0} ({result.status})"
    print(f"| pysolve | 1 ({ours:.1f} s) | {float(result.value):.9f} | {gap} |")
    solver, spent = pyspiel.CFRPlusSolver(peer), 0.0
    for ratio in (1, 10):
        while spent < ratio * ours:
            started = time.process_time()
            solver.evaluate_and_update_policy()
            spent += time.process_time() - started
        policy = solver.average_policy()
        value = pyspiel.expected_returns(peer.new_initial_state(), policy, -1, True)[0]
        print(f"| OpenSpiel CFR+ | {ratio} | {value:.9f} | {pyspiel.exploitability(peer, policy):.1e} |")


if __name__ == "__main__":
    main()
