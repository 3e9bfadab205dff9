import pytest

from checker.grading import in_kernel

KEY = """
from checker.answers import Assignment, Mistake, Number, Question
SLIP = Mistake("slip", "A slip", "Look again.")
KEY = Assignment(len, [
    Question("x", Number(), points=3, reference={}, mistakes={{SLIP: 5}}, partial={{SLIP: 0.5}}),
    Question("y", Number(), reference=14, follows={{"x": lambda data, x: 2 * x}}),
])
"""


@pytest.fixture(autouse=True)
def in_a_course(tmp_path, monkeypatch):
    working = tmp_path / "autograded" / "s1" / "own"
    for folder, answer in [(tmp_path, 7), (working, 1234)]:  # The second was handed in.
        (folder / "keys").mkdir(parents=True)
        (folder / "keys" / "own.py").write_text(KEY.format(answer), encoding="utf-8")
    monkeypatch.chdir(working)
    monkeypatch.setattr(in_kernel, "_answers", {})
    in_kernel._key.cache_clear()


@pytest.mark.parametrize(("answer", "earned"), [(7, 3), (5, 1.5)])
def test_points_come_from_the_courses_key(answer, earned):
    assert in_kernel.points("own", "x", {"student_id": "s1", "x": answer}) == earned


@pytest.mark.parametrize("answer", [..., None, 8, 1234, "7?", float("nan"), [7, 8], object()])
def test_no_points_is_an_error(answer):
    with pytest.raises(AssertionError):
        in_kernel.points("own", "x", {"student_id": "s1", "x": answer})


def test_follow_through_uses_the_answer_as_it_was_at_its_own_cell():
    in_kernel.points("own", "x", {"student_id": "s1", "x": 5})
    assert in_kernel.points("own", "y", {"student_id": "s1", "x": 99, "y": 10}) == 1
