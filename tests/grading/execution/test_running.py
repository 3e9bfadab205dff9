"""Accidents while running, and what must work as it does in a kernel."""

import base64
import io
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import nbformat
import numpy as np
import pytest
from PIL import Image

from checker.grading.execution.limits import Limits
from checker.grading.execution.runner import Runner
from checker.grading.notebook.repair import repair
from tests.grading.notebooks import RIGHT, Submission, printed, source, values

ONLY_THIRD = {"first": None, "second": None, "third": 4}
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs confinement")
STOPS = {
    "exit()": "told Python to exit",
    "import sys; sys.exit(3)": "told Python to exit",
    "import os; os._exit(0)": "crashed",
    "import ctypes; ctypes.string_at(0)": "crashed",
    "import os; os.closerange(0, 256)": "crashed",
    "while True:\n try:\n  while True: print('x' * 999)\n except BaseException: pass": "time limit",
    "sum(range(10**15))": "time limit",
    "import time; time.sleep(1000)": "time limit",
    "np.ones(10**9)": "memory",
    "kept = []\nfor _ in range(100): kept.append(np.ones(10**6))": "memory",
}


@pytest.mark.parametrize("code", STOPS)
def test_a_stopped_cell_costs_its_answer_and_those_that_need_it(run, code):
    done = run(Submission(answer_first=f"{code}\nfirst = base + 1"))
    assert values(done) == ONLY_THIRD
    assert len(done.notes) == 1 and "answer_first" in done.notes[0] and STOPS[code] in done.notes[0]
    assert done.finished
    assert set(done.lost) == (
        set() if "exit(" in code and "_exit" not in code else {"first", "second"}
    )
    nbformat.validate(done.notebook)


@pytest.mark.parametrize(
    "code",
    [
        "input('ID?')",
        "while True:\n try: input()\n except Exception: pass",
        "import os\nos.chdir('/home/ann/statistics')",
        "import matplotlib.pyplot as plt\nplt.savefig('figures/a.png')",
        "from google.colab import drive\ndrive.mount('/content/drive')",
        "first = 0\nimport fancy\ndef draw(): fancy.plot()\ndraw()",
        "first = open('notes.txt').read()",
    ],
)
def test_a_line_that_fails_only_here_costs_nothing(run, code):
    done = run(Submission(answer_first=f"{code}\nfirst = base + 1"))
    assert (values(done), done.lost, done.notes) == (RIGHT, {}, [])


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("first = int(input())", "input"),
        ("first = 0\nimport fancy.parts as f\nfirst = f.five", "module fancy"),
        ("def five(): return fancy.five\nimport fancy\nfirst = five()", "module fancy"),
        ("text = open('notes.txt').read()\nfirst = len(text)", "file"),
    ],
)
def test_an_answer_that_needed_such_a_line_is_known_to_be_lost(run, code, cause):
    done = run(Submission(answer_first=code))
    assert (values(done)["third"], done.lost) == (4, {"first": cause, "second": cause})


@linux_only
def test_a_fork_bomb_is_stopped(run):
    bomb = "import os, time\nfor _ in range(40):\n if os.fork() == 0: time.sleep(20); os._exit(0)"
    done = run(Submission(answer_first=f"{bomb}\nfirst = 5"))
    assert values(done) == ONLY_THIRD
    assert "too many processes" in done.notes[0]


@pytest.mark.parametrize(
    "code",
    [
        "os._exit(0)\nfirst = 6",
        "for first in range(9):\n if first == 5: os._exit(0)",
        "%%time\nos._exit(0)\nfirst = 6",
    ],
)
def test_no_stale_or_unfinished_value_is_handed_over(run, code):
    done = run(Submission(answer_first=code).add("import os\nfirst = 5", below="data"))
    assert values(done) == ONLY_THIRD


def test_what_a_cell_did_before_it_was_stopped_is_kept(run):
    done = run(Submission(answer_first="import os\nprint('kept')\nfirst = 5\nos._exit(0)"))
    assert values(done) == RIGHT
    assert printed(done).startswith("kept\nCell stopped: Cell 6 (answer_first)")


def test_a_figure_that_cannot_be_drawn_costs_no_answer(run):
    code = "import os, matplotlib.pyplot as plt\nplt.gca().draw = lambda r: os._exit(0)\nfirst = 5"
    done = run(Submission(answer_first=code))
    assert (values(done), len(done.notes)) == (RIGHT, 1)


def test_an_answer_that_crashes_when_read_costs_only_itself(run):
    code = "import os\nclass Odd:\n def __float__(self): os._exit(0)\nsecond = Odd()"
    assert values(run(Submission(answer_second=code))) == RIGHT | {"second": None}


def test_errors_are_shown_and_the_notebook_goes_on(run):
    done = run(Submission(answer_first="first = 1 / 0", answer_second="second = )"))
    assert (values(done), done.notes) == (ONLY_THIRD, [])
    assert "first = 1 / 0" in printed(done) and "SyntaxError" in printed(done)


HARMLESS = {
    "import warnings; warnings.warn('careful')": "UserWarning: careful",
    "np.log(0)": "divide by zero",
    "%pip install seaborn": "not installed",
    "!python -m pip install -q seaborn": "not installed",
    "%conda install seaborn": "not installed",
    "open('mine.txt', 'w').close()\n!ls": "mine.txt",
    "!python -c 'print(6 * 7)'": "42",
    "%matplotlib inline\n%config InlineBackend.figure_format = 'retina'\nprint('on')": "on",
    "%time print(np.linalg.det(np.eye(300) @ np.eye(300)))": "1.0",
    "for _ in range(600): print('x' * 10**6)": "left out",
    "for _ in range(300): display('x' * 40_000)": "left out",
    "print('\\ud800 日本語')": "? 日本語",
    "import asyncio\nprint(await asyncio.sleep(0, 'awaited'))": "awaited",
    "from concurrent.futures import ThreadPoolExecutor as P\nprint(*P(4).map(abs, [-7]))": "7",
    "from multiprocessing import Pool\nwith Pool(2) as p: print(p.map(abs, [-7]))": "[7]",
    "import tempfile; print(tempfile.TemporaryFile().write(b'abc'))": "3",
    "from scipy import stats; print(stats.norm.cdf(0))": "0.5",
    "import sqlite3, pandas; print(pandas.Timestamp(0, tz='Asia/Tokyo').hour)": "9",
    "import sys; print('gone'); sys.stdout = None": "gone",
}


@pytest.mark.parametrize("code", HARMLESS)
def test_harmless(run, code):
    done = run(Submission(answer_first=f"{code}\nfirst = base + 1"))
    assert (values(done), done.notes) == (RIGHT, [])
    assert HARMLESS[code] in printed(done) and "Traceback" not in printed(done)
    assert len(str(done.notebook)) < 1.1 * 2**20


def outputs_of(run, code):
    done = run(Submission().add("import matplotlib.pyplot as plt, pandas\n" + code, below="data"))
    nbformat.validate(done.notebook)
    return done.notebook.cells[4].outputs


def picture(output):
    return Image.open(io.BytesIO(base64.b64decode(output.data["image/png"])))


def test_figures_tables_and_results_are_shown_in_order(run):
    code = "plt.plot([1, 2], 'r'); plt.show(); display(pandas.DataFrame([1])); plt.hist([1]); 42"
    figure, table, result, last_figure = outputs_of(run, code)
    assert (np.asarray(picture(figure).convert("RGB")) == (255, 0, 0)).all(axis=2).any()
    assert "<table" in table.data["text/html"]
    assert result.data == {"text/plain": "42"}
    assert picture(last_figure).size == (640, 480)


def test_a_legend_outside_the_figure_is_not_cut_off(run):
    code = "plt.plot([1], label='a'); plt.legend(loc='upper left', bbox_to_anchor=(1.4, 1));"
    (figure,) = outputs_of(run, code)
    assert picture(figure).width > 700


def test_japanese_labels_have_a_font(run):
    code = "from checker import plots\nplots.enable_japanese()\nplt.title('交互作用');"
    assert [output.output_type for output in outputs_of(run, code)] == ["display_data"]


def test_randomness_differs_between_students_and_not_between_runs(run):
    code = (
        "import random\nrng = np.random.default_rng\n"
        "third = [random.random(), np.random.rand(), rng().random(), rng().random(), hash('a')]"
    )
    one, again, other = (
        values(run(Submission(student_id=f"student_id = '{who}'", answer_third=code)))["third"]
        for who in "AAB"
    )
    assert one == again
    assert len({*one[:4], *other[:4]}) == 8


def test_support_files_are_copied_and_links_are_not(run, tmp_path):
    (tmp_path / "mine.py").write_text("FOUR = 4", encoding="utf-8")
    (tmp_path / "link").symlink_to(tmp_path / "mine.py")
    (tmp_path / "big").write_bytes(bytes(5 * 2**20))
    files = {"lib/mine.py": tmp_path / "mine.py", "../out": tmp_path / "mine.py"}
    files |= {name: tmp_path / name for name in ("link", "big")}
    code = "from lib.mine import FOUR as third\nimport os; print(os.listdir())"
    done = run(Submission(answer_third=code), files)
    assert (values(done), printed(done), len(done.notes)) == (RIGHT, "['lib']\n", 3)


@pytest.mark.parametrize(
    "reply",
    [
        "b'not json\\n'",
        "b'[' * 10**5 + b'\\n'",
        "b'x' * 2 * 10**7",
        """b'["result", [{"output_type": "stream", "name": 1, "text": 1}], 0]\\n'""",
        """b'["stopped", ["odd"], 0]\\n'""",
    ],
)
def test_a_garbled_reply_costs_only_that_cell(run, reply):
    code = (
        "worker = next(c.cell_contents for c in get_ipython().on_statement.__closure__)\n"
        f"open(worker._replies, 'wb', buffering=0, closefd=False).write({reply})\nfirst = 5"
    )
    done = run(Submission(answer_first=code))
    assert values(done)["third"] == 4
    assert "crashed" in done.notes[0]


def test_runs_at_the_same_time_keep_apart(run):
    def submission(length):
        return Submission(student_id=f"student_id = '{'x' * length}'", answer_second="exit()")

    with ThreadPoolExecutor(4) as threads:
        runs = list(threads.map(run, map(submission, range(1, 7))))
    assert [values(done)["third"] for done in runs] == [1, 2, 3, 4, 5, 6]


@linux_only
def test_waiting_for_the_processor_is_not_counted(run):
    """Sharing a core with three busy processes, the cell takes more than its 2 seconds."""
    core = min(os.sched_getaffinity(0))
    pin = f"import os, time; os.sched_setaffinity(0, [{core}])\n"
    busy = [sys.executable, "-c", pin + "while time.process_time() < 5: pass"]
    rivals = [subprocess.Popen(busy, start_new_session=True) for _ in range(3)]
    code = pin + "end = time.monotonic() + 3\nwhile time.monotonic() < end: pass\nfirst = 5"
    try:
        done = run(Submission(answer_first=code))
    finally:
        for rival in rivals:
            rival.kill()
            rival.wait()
    assert (values(done), done.notes) == (RIGHT, [])


@linux_only
def test_the_whole_notebook_has_a_limit_too():
    submission = Submission(answer_second="while True: pass")
    with Runner(limits=Limits(notebook_seconds=1)) as runner:
        done = runner.run(repair(submission.notebook, source()))
    assert not done.finished
    assert values(done) == {"first": 5, "second": None, "third": None}


def test_limits_must_be_positive():
    with pytest.raises(ValueError, match="cell_seconds"):
        Limits(cell_seconds=0)
