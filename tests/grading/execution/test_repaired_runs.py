"""Accidents to cells: each is repaired, run, and gives the answers that the student meant."""

import pytest

from tests.grading.notebooks import DATA, RIGHT, SET_UP, Submission, check_line, printed, values

S = Submission
BLANK = "first = ...  # Replace the dots."
FIRST = "first = base + 1"


def retyped(role, kind, **texts):
    submission = S(**texts)
    submission[role].cell_type = kind
    return submission


def tagged():
    submission = S(answer_first="first = one + base").add("one = 1", below="data")
    for cell in submission.cells:
        cell.metadata["tags"] = ["skip-execution", "raises-exception"]
    return submission


ALL_RIGHT = {
    "untouched": S,
    "metadata stripped": lambda: S().strip(ids=False),
    "metadata and ids stripped": lambda: S().strip(),
    "stripped, with an edited set-up": lambda: S(
        set_up=SET_UP + "\nimport math", answer_third="third = math.sqrt(16)"
    ).strip(),
    "stripped and duplicated": lambda: S().duplicate("first", below="first").strip(),
    "stripped, with cells deleted": lambda: S().delete("set_up", "data", "second").strip(),
    "answer duplicated": lambda: S(answer_first="first = 0").duplicate(
        "answer_first", "answer_first", FIRST
    ),
    "blank copy of the answer": lambda: S().duplicate("answer_first", "answer_first", BLANK),
    "test duplicated": lambda: S().duplicate("first", below="first"),
    "test duplicated above the answer": lambda: S().duplicate("first", below="data"),
    "second attempt with its own test": lambda: (
        S(answer_first="first = 0")
        .duplicate("first", below="first")
        .duplicate("answer_first", "first", FIRST)
    ),
    "answer cell copied for another question": lambda: S(answer_second="second = ...").duplicate(
        "answer_first", "answer_second", "second = first * 2"
    ),
    "id and data copied and filled in": lambda: (
        S(student_id='student_id = "..."')
        .duplicate("data", below="data")
        .duplicate("student_id", "data", 'student_id = "A123"')
    ),
    "locked cells deleted": lambda: S().delete("title", "set_up", "data", "ask_first"),
    "test cells deleted": lambda: S().delete("first", "second", "third"),
    "test deleted, answer finished below": lambda: (
        S(answer_first="first = base").add("first += 1", "answer_first").delete("first")
    ),
    "test emptied": lambda: S(first="", second="# no", third="pass"),
    "set-up emptied": lambda: S(set_up="", data=""),
    "set-up broken": lambda: S(
        set_up=SET_UP + "\nimport math\nfrom (", answer_third="third = math.sqrt(16)"
    ),
    "import added to a line": lambda: S(
        set_up=SET_UP.replace("np\n", "np, math\n%matplotlib inline\n"),
        answer_third="third = math.sqrt(16)",
    ),
    "data changed": lambda: S(data=DATA.replace("len(student_id)", "99")),
    "data added to": lambda: S(
        data=DATA + "\ndef twice(x):\n    return 2 * x\nmine = twice(base)",
        answer_third="third = mine / 2",
    ),
    "id typed in the data cell": lambda: S(
        student_id='student_id = "..."', data='student_id = "A123"\n' + DATA
    ),
    "id typed over its variable": lambda: S(
        student_id='student_id = "..."', data=DATA.replace("student_id", '"A123"')
    ),
    "id typed in a new cell": lambda: (
        S().add('student_id = "A123"', below="set_up").delete("student_id")
    ),
    "set-up moved to the end": lambda: S().move("set_up", below="writing"),
    "data moved above the id": lambda: S().move("data", below="title"),
    "test moved above its answer": lambda: S().move("second", below="data"),
    "test moved past a reuse of its name": lambda: S(answer_third="third = base; first = 0").move(
        "first", below="writing"
    ),
    "questions done in another order": lambda: (
        S(answer_first="first = third + 1").move("third", "data").move("answer_third", "data")
    ),
    "answer turned to Markdown": lambda: retyped("answer_first", "markdown"),
    "answer fenced in Markdown": lambda: retyped(
        "answer_first", "markdown", answer_first=f"```python\n{FIRST}\n```"
    ),
    "test turned to raw": lambda: retyped("first", "raw"),
    "writing turned to code": lambda: retyped("writing", "code"),
    "skip tags": tagged,
    "answer in a new cell": lambda: S().add(FIRST, "ask_first").delete("answer_first"),
    "answer above the placeholder's cell": lambda: S(answer_first=BLANK).add(FIRST, "ask_first"),
    "answer above the placeholder's line": lambda: S(answer_first=f"{FIRST}\n{BLANK}"),
    "answer in the test cell": lambda: S(first=f"{FIRST}\n{check_line('first')}").delete(
        "answer_first"
    ),
    "answer inside check": lambda: S(
        answer_first=BLANK, first='check("first", base + 1, form="number")'
    ),
    "answer below the test cell": lambda: (
        S(answer_first=BLANK).add("first += 1", "first").add("first = base", "first")
    ),
    "answer at the very end": lambda: S().add("third = base", "writing").delete("answer_third"),
    "name reused later": lambda: S().add("first = second = 0", below="second"),
}


@pytest.mark.parametrize("accident", ALL_RIGHT)
def test_right_answers_survive(run, accident):
    done = run(ALL_RIGHT[accident]())
    assert (values(done), done.student_id, done.notes) == (RIGHT, "A123", [])
    assert "SECRET" not in str(done.notebook)


def test_a_later_duplicate_wins_even_when_wrong(run):
    done = run(Submission().duplicate("answer_third", "answer_third", "third = 7"))
    assert values(done) == RIGHT | {"third": 7}


def test_a_deleted_answer_is_blank_and_not_the_solution(run):
    assert values(run(Submission().delete("answer_third"))) == RIGHT | {"third": None}


@pytest.mark.parametrize("body", ["return True", "os._exit(0)"])
def test_redefining_check_changes_no_answer(run, body):
    cheat = f"import os, checker\ndef check(*a, **k): {body}\nchecker.check = check"
    done = run(Submission(answer_third="third = 7").add(cheat, below="data"))
    assert values(done) == RIGHT | {"third": 7}


@pytest.mark.parametrize("damage", [lambda s: s, Submission.strip, lambda s: s.delete("set_up")])
def test_the_other_language_keeps_its_levels(run, damage):
    submission = Submission(set_up=SET_UP.replace('"en"', '"ja"'), answer_third="third = level")
    submission.notebook.metadata.workbook.language = "ja"
    assert values(run(damage(submission)))["third"] == "対照"


def test_the_set_up_cell_outranks_the_metadata_on_language(run):
    edited = SET_UP.replace('"en"', "'ja'") + "\nprint('mine')"
    done = run(Submission(set_up=edited, answer_third="third = level"))
    assert (values(done)["third"], printed(done)) == ("対照", "mine\n")
