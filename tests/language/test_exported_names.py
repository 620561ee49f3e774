"""Exported predicates keep the user's names, unless Prolog or pysolve has them already."""

import re
import subprocess

from back_ends import assert_agree, define

from pysolve.bridge.installation import find_prolog

HEAD = "game g\nplayers a, b\nstate n: 0..3 = 3\n"


def defining(names):
    """A game with a def of each name."""
    defs = "".join(f"def {name}(k) = k + n\n" for name in names)
    guard = " and ".join(f"{name}(0) == n" for name in names)
    return define(f"{HEAD}{defs}move t if n > 0 and {guard}: n -= 1\nstuck loses\n")


def heads(definition):
    return set(re.findall(r"(?m)^\w+", definition.prolog()))


def test_free_names_are_kept():
    rules = (
        f"{HEAD}let OddCell = {{1, 3}}\ndef gaps = OddCell - {{n}}\nmove t(k in gaps) if n in OddCell: n := 0"
    )
    assert {"gaps", "odd_cell", "odd_cell_list"} <= heads(define(rules))


def test_taken_names_get_a_prefix_and_still_work():
    names = [
        "length",
        "Length",
        "member",
        "the_member",
        "ending",
        "player",
        "Move",
        "ensure",
        "dynamic",
        "_x",
    ]
    definition = defining(names)
    assert {"the_length", "the_length_2", "the_member", "the_ending", "the_move"} <= heads(definition)
    assert assert_agree(definition, plays=1)["Turn"] == 3


def test_no_standard_predicate_is_redefined():
    goal = "forall((predicate_property(system:Head, iso), functor(Head, Name, _)), writeln(Name))"
    command = [find_prolog().executable, "-f", "none", "-g", goal, "-t", "halt"]
    listed = subprocess.run(command, capture_output=True, text=True, check=True, timeout=60).stdout
    names = set(re.findall(r"(?m)^[a-z]\w*$", listed)) - {"true", "false"}
    assert len(names) > 100
    assert not names & heads(defining(sorted(names)))
