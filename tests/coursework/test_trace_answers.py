import pytest
from coursework_tools import document, marked

import pysolve
from pysolve.coursework.documents import text_of
from pysolve.coursework.trace_answers import Unclear, Written, read_answer

LEAVES = [f"{a}.{b}" for a in "123" for b in "123"]
SIX = "1.1 1.2 1.3 2.1 2.2 2.3"
ANSWER = f"value: 9\nleaves: {SIX} 3.1"
RIGHT = Written(9, frozenset(LEAVES[:7]))


@pytest.mark.parametrize(
    "text",
    [
        f"{ANSWER} (3.2 and 3.3 are pruned)",
        f"{ANSWER} [the rest are cut]",
        f"{ANSWER}. I did not need 3.2 and 3.3.",
        f"{ANSWER}\nI did not need 3.2 and 3.3.",
        f"{ANSWER}\nI did not read 3.2 or 3.3",
        f"{ANSWER}\n3.2 and 3.3 are pruned",
        f"{ANSWER}\nPruned:\n3.2\n3.3",
        f"{ANSWER}\n\n3.11.2026",
        f"{ANSWER}\nThanks, student 20261001",
        f"{ANSWER}\nAt 3.1 we see 7, which is below alpha.",
        f"Ex 2.4\nWorking:\nnode 1 value: 99\nnode 1 leaves: 1.1 1.2\nthe value of 3.1 is 7\n\n{ANSWER}",
        f"{ANSWER}\n\nWorking:\nnode 1 value: 99",
        f"1. Value: 9\n2. Leaves read (7): {SIX}, and 3.1",
        f"## Value\n9\n## Leaves\n{SIX}\n\n3.1",
        f"value: max(9, 5, 7) = 9\nleaves: {SIX} 3.1",
        f"value: 9 (move 1), leaves: {SIX} 3.1",
        f"leaves: {SIX} 3.1; value: 9",
        f"The value is 9 and the leaves are {SIX} 3.1",
        "value: 9\nleaves: 1.1-3.1",
        "value: 9\nleaves: 1.1 – 1.3, 2.1 to 2.3, 3.1",
        "value: 9\nleaves: 1.1-3, 2.1..2.3, 3.1",
        "value: 9\nleaves: 1.1-1.2-1.3-2.1-2.2-2.3-3.1",
        "value: 9\nleaves: 1.1 -> 1.2 -> 1.3 -> 2.1 -> 2.2 -> 2.3 -> 3.1",
        "value: 9\nleaves:\n" + "\n".join(f"- {leaf} (11)" for leaf in LEAVES[:7]),
        "value: 9\nleaves: " + ", ".join(f"{leaf}=11" for leaf in LEAVES[:7]),
        '{\n "value": 9,\n "leaves": [\n' + ",\n".join(f'  "{leaf}"' for leaf in LEAVES[:7]) + "\n ]\n}",
    ],
)
def test_an_answer_is_found_among_other_text(text):
    assert read_answer(text, LEAVES) == RIGHT


@pytest.mark.parametrize(
    "text",
    [
        f"{ANSWER} (3.2 3.3)",
        f"{ANSWER}, 3.2 and 3.3 are pruned",
        f"{ANSWER} 3.2 (pruned) 3.3 (pruned)",
        f"{ANSWER}\n3.2 pruned",
        f"{ANSWER}\nand maybe 3.2",
        f"{ANSWER}\nvalue: 8",
        f"{ANSWER}\nleaves: 1.1",
        f"{ANSWER} ~~3.2~~",
        f"value: 9 or 8\nleaves: {SIX}",
        f"root = 9\nleaves: {SIX}",
        f"node 1 value: 9\nleaves: {SIX}",
        "value: 9\npruned: 3.2 3.3",
        "value: 9\nleaves: all except 3.2 and 3.3",
        "value: 9\nleaves: all but 3.2 and 3.3",
        "value: 9\nleaves: everything under 1 and 2, then 3.1",
        "value: 9\nleaves: 11 16 9 14 20 5 7",
        "value: 9\nleaves:\n11 16 9 14 20 5 7",
        "value: 9\nleaves: all",
        "value: 9\nleaves: 1.* 2.* 3.1",
        "value: 9\nleaves: 3.1-1.1",
        f"9\n{SIX}",
    ],
)
def test_what_could_mean_two_things_is_not_guessed(text):
    with pytest.raises(Unclear):
        read_answer(text, LEAVES)


@pytest.mark.parametrize("suffix", ["rtf", "docx", "odt", "html"])
def test_documents_read_as_their_text(suffix):
    assert read_answer(text_of(f"a.{suffix}", document(suffix, ANSWER.split("\n"))), LEAVES) == RIGHT


@pytest.mark.parametrize(
    ("suffix", "struck"),
    [("rtf", r"{\strike 3}"), ("html", "<s>3</s>"), ("docx", "<w:strike/>3")],
)
def test_text_that_is_struck_through_is_not_taken_as_written(suffix, struck):
    with pytest.raises(Unclear, match="struck through"):
        read_answer(text_of(f"a.{suffix}", document(suffix, [f"value: {struck}", "leaves: 1.1"])), LEAVES)


def test_a_broken_document_is_refused():
    with pytest.raises(pysolve.InputError, match=r"not a readable \.docx"):
        text_of("a.docx", b"PK nothing")


def test_unclear_work_has_no_score_and_a_starter_is_passed_over(tmp_path):
    pysolve.exercise(tmp_path / "exercises", count=1, depth=2, seed=1)
    task = "kind = 'trace'"
    assert marked(tmp_path, task, {"starter.txt": "value:\nleaves:\n", "work.txt": ANSWER}).score == 10
    for files in ({"a.txt": ANSWER, "b.txt": f"{ANSWER} 3.2"}, {"a.txt": "value: 9\nleaves: 3.2 3.3"}):
        result = marked(tmp_path, task, files).to_json()
        assert (result["score"], result["needs_review"], result["mistakes"]) == (None, True, [])


def test_another_style_is_named_when_it_is_accepted(tmp_path):
    (made,) = pysolve.exercise(tmp_path / "exercises", count=1, require="tie", values=(-9, -1))
    strict = pysolve.load(made.tree).trace(engine="python", cutoff="strict").leaves
    mark = marked(tmp_path, "kind = 'trace'", {"a.txt": f"value: {made.value}\nleaves: {strict}"})
    assert mark.score == 10 and "fail-soft search that cuts only when alpha > beta" in mark.feedback
