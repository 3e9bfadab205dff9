import io

import pytest
from nbgrader.api import Gradebook
from openpyxl import load_workbook

from checker import datasets
from checker.grading.pipeline import grade
from checker.grading.setup.simulation import Simulator
from tests.desks import ANONYMOUS, ESSAY, FINE, HOSTILE, MISTYPED, NAME, OTHER, folder, grades, work

QUESTION = f"/a/{NAME}/mark/{ESSAY}"


def formgrader(course):
    return Gradebook(f"sqlite:///{course.root / 'gradebook.db'}")


def points(client, *students):
    return [client.answer(student)["points"] for student in students]


def revise(client, items, status=200):
    ids, texts, values = zip(*items, strict=True)
    version = client.get(QUESTION).values("rubric")
    return client.post(
        f"{QUESTION}/rubric", status, rubric=version, id=ids, text=texts, points=values
    )


def test_a_mark_reaches_the_formgrader_the_sheet_and_the_feedback(client, course):
    seen = client.answer()
    assert (seen["student"], seen["marked"], seen["total"]) == (folder(HOSTILE), 0, 5)
    assert client.mark(seen, tick=["1", "3"], remark="Say what age does.")["points"] == "2"
    with formgrader(course) as book:
        mark = book.find_grade(ESSAY, NAME, NAME, folder(HOSTILE))
        assert (mark.manual_score, mark.needs_manual_grade) == (2, False)
        comment = book.find_comment(ESSAY, NAME, NAME, folder(HOSTILE)).manual_comment
        total = book.find_submission(NAME, folder(HOSTILE)).score
    assert [line[0] for line in comment.splitlines()] == list("✓✗✓S")
    following = client.answer(HOSTILE, "unmarked")
    assert (following["student"], following["marked"]) == (folder(MISTYPED), 1)
    assert "Say what age does." in following["html"]  # to be used again
    assert "Bring the files up to date" in client.get(f"/a/{NAME}/return").text
    grade(course, NAME)
    assert float(grades(course)[HOSTILE]["score"]) == total
    assert "Say what age does." in client.get(f"{work(HOSTILE)}/feedback").text
    assert "moodle-feedback.zip" in client.get(f"/a/{NAME}/return").text


def test_the_right_results_are_for_the_data_that_the_student_saw(client):
    for student, typed in ((FINE, FINE), (MISTYPED, MISTYPED.replace("-", ""))):
        (a, b), (c, d) = datasets.cat_shelter(typed).values.sum(axis=2)
        right = client.get(f"{work(student)}/right").json
        assert float(right["pooled_or"]) == pytest.approx(a * d / (b * c), rel=1e-5)


def test_two_markers_never_overwrite_each_other(client, course):
    one, other = client.answer(FINE), client.answer(FINE)
    one = client.mark(one, tick=["1"])
    assert "changed elsewhere" in client.mark(other, 409, points="3")["error"]
    with formgrader(course) as book:
        book.find_grade(ESSAY, NAME, NAME, folder(FINE)).manual_score = 2.5
        book.db.commit()
    client.mark(one, 409, remark="A comment alone would put the old mark back.")
    assert points(client, FINE) == ["2.5"]
    grade(course, NAME)
    assert f"nbgrader {NAME} {FINE} 桜 花子 {ESSAY}: 1 → 2.5" in client.get("/log").text


def test_a_change_to_the_rubric_reaches_everyone_and_can_be_undone(client):
    client.mark(client.answer(FINE), tick=["1", "2"])
    client.mark(client.answer(OTHER), tick=["2", "3"], remark="Kept.")
    client.mark(client.answer(HOSTILE), points="１，５")
    stale = client.answer(ANONYMOUS)
    done = revise(
        client, [("1", "First", "2.5"), ("2", "Second", "1"), ("3", "", ""), ("", "Rude", "-1")]
    )
    assert points(client, FINE, OTHER, HOSTILE, ANONYMOUS) == ["3", "1", "1.5", ""]
    client.mark(stale, 409, tick=["1"])
    client.post(done["undo"])
    assert points(client, FINE, OTHER, HOSTILE) == ["2", "2", "1.5"]
    assert ">Kept.</textarea>" in client.answer(OTHER)["html"]
    revise(client, [("1", "First", "nan")], 400)
    for typed in ("3.5", "-1", "nan", "two"):
        assert "from 0 to 3" in client.mark(client.answer(FINE), 400, points=typed)["error"]


def test_an_assistant_takes_a_share_as_a_spreadsheet(client):
    def share(part, **more):
        return load_workbook(
            io.BytesIO(client.get(f"{QUESTION}/share", part=part, parts=2, **more).body)
        )

    book, rest = share(1), share(2, anonymous="on").active
    sheet = book.active
    assert [row[0].value.split()[0] for row in sheet.iter_rows(2)] == [HOSTILE, ANONYMOUS, OTHER]
    assert [row[0].value for row in rest.iter_rows(2)] == ["#1", "#2"]
    assert sheet["B2"].value.startswith("=1+1") and sheet["B2"].data_type == "s"
    assert "pooled_or = " in sheet["C2"].value
    for cell, value in {"D2": 1, "E2": 0, "F2": "〇", "H2": "Good.", "G3": 7, "G4": 1}.items():
        sheet[cell] = value
    client.mark(client.answer(OTHER), points="3")  # meanwhile
    book.save(filled := io.BytesIO())
    said = client.drop(f"{QUESTION}/share", {"ta.xlsx": filled.getvalue()})["message"]
    assert "sheet: 1" in said and "Row 3" in said and "from 0 to 3" in said and "Row 4" in said
    assert points(client, HOSTILE, ANONYMOUS, OTHER) == ["2", "", "3"]
    assert "ta.xlsx" in client.get("/log").text
    again = client.drop(f"{QUESTION}/share", {"ta.xlsx": filled.getvalue()})["message"]
    assert "sheet: 0" in again and "Row 2" not in again
    client.drop(f"{QUESTION}/share", {"other.csv": b"a,b\n1,2\n"}, 400)


def test_an_answer_that_changed_after_its_mark_is_settled_by_marking_it_again(client, course):
    client.mark(client.answer(FINE), points="3")
    simulator = Simulator(course, NAME)
    simulator.hand_in(folder(FINE), simulator.ran(simulator.solved(FINE)))
    grade(course, NAME)
    seen = client.answer(FINE)
    assert seen["pending"] and "Review 5 →" in client.get("/").text
    client.mark(seen, points="2")
    kept = client.get(f"/a/{NAME}").text
    assert "Review 4" in kept and "桜 花子 22" in kept
    grade(course, NAME)
    assert client.get(f"/a/{NAME}").text == kept
