"""What a student sees of their recorded answers, in a shell that runs cells as a kernel does."""

import math

import pytest
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from checker.recording.record import read_records
from checker.study import recording

DATA = "base = len(student_id)"
CELLS = [
    "from checker import check, check_all",
    'student_id = "A123"',
    DATA,
    *("first = base + 1", 'check("first", first, form="number")'),
    *("second = first * 2", 'check("second", second, form="number")'),
    *("third = 3", 'check("third", third, form="number")'),
]
FIRST, SECOND, THIRD = CELLS[4::2]


@pytest.fixture
def run(monkeypatch):
    """Runs cells, and returns the value of the last."""
    shell = InteractiveShell(config=Config({"HistoryManager": {"enabled": False}}))
    monkeypatch.setattr(recording, "shell", lambda: shell)
    recording._checks.clear()
    recording._digests.clear()
    yield lambda *cells: [shell.run_cell(code, store_history=True) for code in cells][-1].result
    shell.restore_sys_module_state()


def states(run):
    return [state for _, state, _ in run('check_all("first", "second", "third")').rows]


def test_the_student_sees_what_is_recorded_and_no_verdict(run):
    shown = run(*CELLS[:5])
    assert "first = 5" in repr(shown) and "A123" in repr(shown) and not shown
    (record,) = read_records(shown._repr_html_())
    assert (record.question, record.student_id, record.answer.value) == ("first", "A123", 5)
    (record,) = read_records(run('first = float("nan")', FIRST)._repr_html_())
    assert math.isnan(record.answer.value)


@pytest.mark.parametrize(
    ("later", "expected"),
    [
        ([], "present present present"),
        (CELLS, "present present present"),
        (["first = base + 1  # again", "print(first)"], "present present present"),
        (["first = 0", "third = 4", THIRD], "present present present"),  # only borrowed
        (["third = 4"], "present present stale"),
        (["first = base + 2", FIRST], "present stale present"),
        (["first = base + 2", FIRST, SECOND], "present stale present"),
        (["first = base + 2", FIRST, CELLS[5], SECOND], "present present present"),
        (['student_id = "B45"'], "stale stale stale"),
        (['student_id = "B45"', DATA, FIRST, SECOND, THIRD], "stale stale present"),
        (["third = ...", THIRD], "present present missing"),
        (["third = 'many'", THIRD], "present present invalid"),
    ],
)
def test_the_last_cell_tells_what_is_ready(run, later, expected):
    run(*CELLS, *later)
    assert states(run) == expected.split()
    page = run('check_all("first", "second", "third")')._repr_html_()
    assert ("workbook-overview ready" in page) == (set(expected.split()) == {"present"})


def test_nothing_is_ready_after_a_restart_or_without_an_id(run):
    run(CELLS[0])
    assert states(run) == ["missing"] * 3
    assert "not entered your student ID" in repr(run('student_id = "..."', *CELLS[2:]))
    assert not run('check_all("first")')


def test_a_students_text_stays_text(run):
    run(CELLS[0], 'student_id = "<i>"', "first = '<b>'")
    assert "<i>" not in run('check_all("first")')._repr_html_()
    assert "<b>" not in run(FIRST)._repr_html_()
