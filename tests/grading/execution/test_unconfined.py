"""The path that macOS and Windows take."""

import os
import sys

import pytest

from checker.grading.execution import launch
from checker.grading.execution.limits import Limits
from checker.grading.execution.runner import Runner
from checker.grading.execution.unavailable import ConfinementUnavailable
from checker.grading.notebook.repair import repair
from tests.grading.notebooks import RIGHT, Submission, printed, source, values

WITHOUT_POSIX = """
import os, sys
for name in ("fork", "register_at_fork", "killpg", "setsid"):
    vars(os).pop(name, None)
for name in ("resource", "pty", "server", "isolation", "syscalls"):
    sys.modules[name] = sys.modules["checker.grading.execution." + name] = None
"""


@pytest.fixture
def run(monkeypatch):
    # These two choose their own POSIX imports by the system's name.
    preamble = "import psutil, IPython.core.interactiveshell" + WITHOUT_POSIX
    monkeypatch.setattr(launch, "BOOTSTRAP", preamble + launch.BOOTSTRAP)
    for name in ("fork", "killpg"):
        monkeypatch.delattr(os, name, raising=False)
    limits = Limits(cell_seconds=2, memory_bytes=400 * 2**20)
    with Runner(confined=False, limits=limits) as runner:
        yield lambda submission: runner.run(repair(submission.notebook, source()))


def test_it_runs_without_fork_in_a_clean_folder_and_environment(run, monkeypatch):
    monkeypatch.setenv("COURSE_SECRET", "x")
    code = (
        "%pip install seaborn\nimport os, matplotlib.pyplot as plt\nos.write(1, b'noise')\n"
        "print(hasattr(os, 'fork'), os.listdir(), os.environ.get('COURSE_SECRET'))\nplt.plot([1])"
    )
    done = run(Submission().add(code, below="data"))
    assert (values(done), done.student_id, done.notes) == (RIGHT, "A123", [])
    assert printed(done).endswith("skipped.\nFalse [] None\n")
    assert "image/png" in done.notebook.cells[4].outputs[-1].data


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        ("import os; os._exit(0)", "crashed"),
        ("while True: pass", "time limit"),
        ("import time; (np.ones(6 * 10**7), time.sleep(9))", "memory"),
    ],
)
def test_a_stopped_cell_costs_only_its_answer(run, code, reason):
    done = run(Submission(answer_second=code))
    assert values(done) == RIGHT | {"second": None}
    assert reason in done.notes[0]


def test_other_systems_are_told_the_ways_on(monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    with pytest.raises(ConfinementUnavailable, match=r"Linux.*--unconfined"):
        Runner().__enter__()
