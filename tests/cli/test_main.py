"""What every command shares: exit statuses, messages and output."""

import subprocess

import pytest
from command_line import COMMAND, ask, refusal, run

from pysolve.host.files import replacing


def test_plain_output_is_for_people():
    lines = run("solve", "grundy.pl").out.splitlines()
    assert lines[0] == "first loses: every move leads to a position that second wins"
    assert lines[2:4] == [
        "best move: split(7,1)",
        "best play: split(7,1), split(6,2), split(4,1), split(3,1)",
    ]


@pytest.mark.parametrize(
    ("words", "named"),
    [
        ([], "commands:"),
        (["slove", "nim"], "did you mean solve"),
        (["solve", "tictacto"], "did you mean tictactoe"),
        (["solve", "."], "folder"),
        (["solve", __file__], "--format"),
        (["solve", "grundy.pl", "-p", "N"], "NAME=VALUE"),
        (["solve", "grundy.pl", "-p", "N=3"], "-p does not apply"),
        (["solve", "grundy.pl", "--state", "[7"], "syntax error"),
        (["solve", "grundy.pl", "--turn", "third"], "first, second"),
        (["solve", "tictactoe.pl", "--turn", "o"], "to_move/2"),
        (["solve", "tictactoe.pl", "--after", "mark(5), mark(5)"], "mark(5) is not a legal move"),
        (["solve", "pong_hau_ki.pl", "--algorithm", "minimax"], "cycles"),
    ],
)
def test_bad_input(words, named):
    assert named in refusal(*words)


def test_json_is_printed_when_a_limit_is_reached(tmp_path):
    (tmp_path / "g.pl").write_text("initial(a).\nmove(a, go, b) :- repeat, fail.\n")
    for command in ("solve", "count"):
        assert ask(command, tmp_path / "g.pl", "--timeout", 1, status=3)["status"] == "unknown"


def test_query():
    goal = "move([4], Move, Next), X is 1 rdiv 3, writeln(noise)"
    assert ask("query", "grundy.pl", goal) == {
        "answers": [{"Move": "split(4,1)", "Next": [1, 3], "X": "1/3"}]
    }
    assert run("query", "grundy.pl", "win([7])").out == "false\n"


def test_every_example_is_listed_with_a_description():
    listed = ask("examples")["examples"]
    assert {"grundy.pl", "tictactoe.pl"} <= {example["name"] for example in listed}
    assert [example["name"] for example in listed if len(example["about"].split()) < 2] == []


def test_doctor(monkeypatch):
    assert ask("doctor")["ok"]
    monkeypatch.setenv("PYSOLVE_SWIPL", "no-such-program")
    assert "FAULT SWI-Prolog" in run("doctor", status=1).out


def test_a_full_disk_gets_a_message():
    with open("/dev/full", "w") as full:
        done = subprocess.run([*COMMAND, "examples"], stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr) == (2, "cannot write the output: no space left on device\n")


def test_a_file_is_replaced_whole_or_not_at_all(tmp_path):
    (tmp_path / "out").write_text("old")
    with pytest.raises(KeyboardInterrupt), replacing(tmp_path / "out") as file:
        file.write("half")
        raise KeyboardInterrupt
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("out", "old")]
