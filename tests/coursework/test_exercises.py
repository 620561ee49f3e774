from pathlib import Path

import pytest
from command_line import ask, refusal
from coursework_tools import ASSIGNMENTS, marked, write

import pysolve
from pysolve.coursework import grading
from pysolve.coursework.assignment import read_assignment
from pysolve.coursework.submissions import Submission


def traced(exercise, **options):
    return pysolve.load(exercise.tree).trace(engine="python", **options)


def trees(exercises):
    return {each.id: each.tree.read_text() for each in exercises}


def test_trees_are_different_fair_and_have_a_cut(tmp_path):
    made = pysolve.exercise(tmp_path, count=25, depth=2, seed=3)
    work = [len(each.leaves) for each in made]
    assert len(set(trees(made).values())) == 25 and max(work) - min(work) <= 2 and max(work) < 9
    assert trees(made) != trees(pysolve.exercise(tmp_path / "other", count=25, depth=2, seed=4))


def test_a_student_keeps_the_tree_when_others_join(tmp_path):
    before = pysolve.exercise(tmp_path / "a", roster=write(tmp_path, "a.csv", "id\ns2\ns4\n"))
    after = pysolve.exercise(tmp_path / "b", roster=write(tmp_path, "b.csv", "id\ns4\ns1\ns2\ns3\n"))
    assert trees(before).items() <= trees(after).items()


def test_a_folder_keeps_its_trees_even_where_few_exist(tmp_path):
    tiny = {"branching": 2, "depth": 2, "values": (1, 3)}
    ids = [f"s{number}" for number in range(12)]
    before = trees(pysolve.exercise(tmp_path, roster=write(tmp_path, "a.csv", "\n".join(ids[6:])), **tiny))
    after = trees(pysolve.exercise(tmp_path, roster=write(tmp_path, "a.csv", "\n".join(ids)), **tiny))
    assert before.items() <= after.items() and len(set(after.values())) == 12
    assert "other settings (seed)" in refusal(
        "exercise",
        "-o",
        tmp_path,
        "--count",
        1,
        "--branching",
        2,
        "--depth",
        2,
        "--values",
        1,
        3,
        "--seed",
        9,
    )


def test_required_features_show_in_the_trace(tmp_path):
    for each in pysolve.exercise(
        tmp_path, count=3, branching=2, depth=4, require=["alpha", "beta", "deep", "tie"]
    ):
        cuts = traced(each).cuts
        assert {cut["kind"] for cut in cuts} == {"alpha", "beta"}
        levels = [
            [len(path.split(".")) * (path not in ("", "root")) for path in (c["node"], c["ancestor"])]
            for c in cuts
        ]
        assert any(node - ancestor >= 3 for node, ancestor in levels)
        assert traced(each, cutoff="strict").leaves != each.leaves


def test_chance(tmp_path):
    (made,) = ask("exercise", "--count", 1, "--branching", 2, "--require", "chance", "-o", tmp_path)[
        "exercises"
    ]
    assert "chance[" in Path(made["tree"]).read_text() and len(made["leaves"]) < 8
    assert ask("solve", made["tree"], "--engine", "python")["values"]["max"] == made["value"]
    answer = f"value: {made['value']}\nleaves: {' '.join(made['leaves'])}"
    assert marked(tmp_path, "kind = 'trace'\nexercises = '.'", {"a.txt": answer}).score == 10


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        ("--count 5 --depth 3 --require deep", "a deep cutoff needs a depth of at least 4"),
        ("--count 5 --depth 1", "at least 2"),
        ("--count 5 --depth 40", "limit of 1,024 leaves"),
        ("--count 5 --require ties", "no feature 'ties'"),
        ("--count 200 --branching 2 --depth 2 --values 1 2", "different, equally hard trees"),
        ("--count 5 --depth 2 --require tie --values -9999 9999", "too rare"),
        ("--count 0", "from 1 to 10,000"),
        ("--depth 2", "either --count or --roster"),
    ],
)
def test_an_impossible_request_is_refused_and_writes_nothing(tmp_path, words, reason):
    assert reason in refusal("exercise", "-o", tmp_path / "out", *words.split())
    assert not (tmp_path / "out").exists()


def test_worksheets_hold_no_answer_and_names_stay_text(tmp_path):
    roster = write(tmp_path, "r.csv", "id,name\n../../up,<script>1</script>\n/root,\\input{x}\n")
    made = pysolve.exercise(tmp_path / "deep" / "out", roster=roster)
    files = [path for path in tmp_path.rglob("*") if path.is_file() and path != roster]
    assert {path.parent.relative_to(tmp_path / "deep/out").name for path in files} == {"keys", "worksheets"}
    for suffix, markup in ((".html", "<script>"), (".tex", "\\input")):
        assert not any(markup in path.read_text() for path in files if path.suffix == suffix)
    for each in made:
        assert " ".join(each.leaves) in each.key.read_text()
        for sheet in (each.worksheet, each.worksheet.with_suffix(".tex")):
            assert "dash" not in sheet.read_text() and "dash" in (each.key.parent / sheet.name).read_text()


def test_the_sample_traces(tmp_path):
    folder = ASSIGNMENTS / "trace"
    pysolve.exercise(tmp_path / "exercises", roster=folder / "roster.csv", require=["alpha", "beta"], seed=1)
    task = write(tmp_path, "task.toml", (folder / "assignment.toml").read_text())
    grades = pysolve.grade(task, folder / "answers", jobs=1)
    assert {mark.student: (mark.score == 10, mark.mistakes) for mark in grades} == {
        "model": (True, []),
        "never_prunes": (False, ["never_prunes"]),
        "right_to_left": (False, ["right_to_left"]),
        "wrong_value": (False, []),
    }


def test_traces_as_students_write_them(tmp_path):
    (made,) = pysolve.exercise(tmp_path / "exercises", count=1, require="tie", values=(-9, -1))
    value, leaves, strict = made.value, made.leaves, traced(made, cutoff="strict").leaves

    def mark(text, more="", name="a.txt"):
        return marked(tmp_path, f"kind = 'trace'\n{more}", {name: text})

    for text in (
        f"# value: 99\nValue = −{-value}.\nLeaves read:\n" + "\n".join(leaves) + "\nCuts: 3.3.3",
        f'{{"leaves": {leaves}, "value": "{value}"}}',
        f"value: {value}\nleaves: {', '.join(strict)}",
        f"The value of root is {value}\nMy leaves: {leaves}\nPruned leaves: 9.9\nLeaves not read: 8.8",
        f"Value (for max) = {value}\nLeaves not pruned: {leaves}",
    ):
        assert mark(text).score == 10, text
    assert mark(f"value({value}).\nleaves({leaves}).", name="a.pl").score == 10
    assert mark(f"value: {value}\nleaves: {strict}", "cutoff = 'equal'").mistakes == ["other_cutoff_rule"]
    assert "there is no leaf 9.9" in mark(f"value: {value}\nleaves: 9.9").feedback
    assert "neither a value nor leaves" in mark("I did not finish").problem


def test_a_worker_is_sent_one_students_tree(tmp_path):
    made = trees(pysolve.exercise(tmp_path / "exercises", count=3, depth=2))
    task = read_assignment(write(tmp_path, "task.toml", "kind = 'trace'"))
    own, stranger = grading._work(task, [Submission("hw_student02"), Submission("student09")])
    for (sent, _), wanted in ((own, ["student02"]), (stranger, [])):
        assert [name for name, tree in made.items() if tree.strip() in sent.exercises.text] == wanted


def test_the_memory_option_is_read(tmp_path):
    assert "lots" in refusal("exercise", "--count", 1, "-o", tmp_path, "--memory", "lots")
