"""What the worksheets, the feedback and the summary show."""

import re
import shutil
import subprocess
from xml.etree import ElementTree

import pytest
from coursework_tools import write

import pysolve
from pysolve.coursework.figures import counterexample_drawing
from pysolve.coursework.marks import Counterexample

SVG = "{http://www.w3.org/2000/svg}"


def pictures(page):
    return [ElementTree.fromstring(each) for each in re.findall(r"(?s)<svg.*?</svg>", page)]


def texts(element, role):
    return [text.text for text in element.iter(f"{SVG}text") if text.get("class") == role]


def test_a_worksheet_says_what_to_hand_in_and_its_example_is_right(tmp_path):
    (made,) = pysolve.exercise(tmp_path, count=1, depth=2)
    for sheet in (made.worksheet, made.worksheet.with_suffix(".tex")):
        for said in (
            "list the leaves that the search reads",
            "student01.txt",
            "value: 3",
            "leaves: 1.1 1.2 2.1",
        ):
            assert said in sheet.read_text()
    assert texts(pictures(made.worksheet.read_text())[0], "content") == ["3", "5", "2", "9"]


@pytest.mark.parametrize(("branching", "depth"), [(3, 4), (2, 7), (12, 2)])
def test_a_large_tree_is_printed_whole_in_legible_parts(tmp_path, branching, depth):
    (made,) = pysolve.exercise(tmp_path, count=1, branching=branching, depth=depth)
    for parts in (pictures(made.worksheet.read_text())[1:], pictures(made.key.read_text())):
        assert [leaf for part in parts for leaf in texts(part, "content")] == re.findall(
            r"\d+", made.tree.read_text()
        )
        # 14 pixels, on a line of 273 mm.
        assert all(14 * 273 / 25.4 * 72 / float(part.get("width")) >= 8 for part in parts)


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_the_latex_fits_one_a4_page(tmp_path):
    roster = write(tmp_path, "roster.csv", "id,name\ns_1,Zoë #1 & 50% {王} \\x\n")
    (made,) = pysolve.exercise(tmp_path, roster=roster, require=["chance"], title="$_^~")
    for page in (made.worksheet, made.key):
        command = ["pdflatex", "-halt-on-error", page.with_suffix(".tex")]
        log = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stdout
        assert "(1 page" in log.replace("\n", "") and "Overfull" not in log


def test_wrong_leaves_are_marked_where_they_are():
    example = Counterexample("", "[[3, 5], [2, 9]]", algorithm="alphabeta", missed=["1.2"], extra=["2.2"])
    (picture,) = pictures(counterexample_drawing(example).figures[0].svg)
    wrong = [group for group in picture if group.get("class") == "item wrong"]
    assert [texts(group, "content") + texts(group, "footnote") for group in wrong] == [
        ["5", "−1.2"],
        ["9", "+2.2"],
    ]


def test_a_board_is_drawn():
    example = Counterexample.after([], "", "", [["x", ""], ["<", "o"]])
    assert texts(*pictures(counterexample_drawing(example).figures[0].svg), "cell") == ["x", "<", "o"]


def test_the_summary_counts_and_sorts(tmp_path):
    roster = write(tmp_path, "roster.csv", "id,name\n1,Zed\n2,Émile\n3,Abe\n4,Moe\n")
    write(tmp_path, "in/1.py", "def alphabeta(game, state):\n    return None, 1234\n")
    write(tmp_path, "in/2.py", "def alphabeta(:")
    write(tmp_path, "in/3.py", "raise SystemExit")
    write(tmp_path, "out/overrides.csv", "student,score\n1,\n3,9\n")
    task = write(tmp_path, "task.toml", "kind = 'search'\ntrees = 2")
    grades = pysolve.grade(task, tmp_path / "in", roster=roster, output=tmp_path / "out", jobs=1)
    assert [grades.counts[key] for key in ("students", "graded", "missing", "unnamed", "crashed")] == [
        4,
        3,
        1,
        1,
        1,
    ]
    page = (tmp_path / "out/summary.html").read_text()
    assert f"mean {(9 + grades['1'].score) / 3:.2f}" in page
    assert re.findall(r"<td>(Zed|Émile|Abe|Moe)<", page) == ["Abe", "Émile", "Zed", "Moe"]
    assert '--rank: 1"><td>Abe' in page


def test_a_position_that_is_printed_as_a_grid_is_drawn_as_one():
    def cells(position):
        figures = counterexample_drawing(Counterexample.after([], "", position)).figures
        return [figure.picture.root.board for figure in figures]

    assert cells("o x\n. x") == cells("ox\n.x") == [[["o", "x"], ["", "x"]]]
    assert cells("heaps: 1 2\nturn: a b") == cells("[1,2]") == cells("x o\n o x") == []
