"""The student's process: it carries out a job's steps and reports on each, one JSON line a time.

Nothing here is trusted once a cell has run. The grader checks all that it receives.
"""

import json
import os
import random
import sys
import tempfile
import threading
import time
from base64 import b64decode
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import IO, Any

import numpy as np

from checker.answers import Answer
from checker.grading.execution.shell import Shell, Stopped
from checker.i18n import set_language
from checker.recording.record import id_text

# Once through what most notebooks do, so that no child pays for a first use.
WARM_UP = """
import matplotlib.pyplot as plt, numpy as np, pandas as pd, scipy.special
from checker import check, datasets, models, plots
dir(datasets)
table, data = datasets.foot_kanji(), datasets.perceived_time("S1")
fit = models.loglinear(table, "[AC][BC]")
post = models.two_factor(data, y="seconds", a="condition", b="state", draws=200, seed=1)
display(table, fit, fit.lambdas["AC"], models.odds_ratio(datasets.breakfast()), post.summary())
means = data.groupby(["condition", "state"], observed=True)["seconds"].mean().unstack()
display(data.head(), means, check("x", 1.0, form="number"))
means.plot(title="$x^2$", marker="o");
"""


class Worker:
    def __init__(self) -> None:
        self._shell = Shell.instance()

    def warm_up(self) -> None:
        self._shell.run_notebook_cell(WARM_UP)
        self._shell.start_afresh()
        # The server's own folders are not in the child's view.
        del os.environ["MPLCONFIGDIR"], os.environ["TEMP"], os.environ["USERPROFILE"]
        tempfile.tempdir = None

    def serve(self, requests: IO[bytes], replies: int, watch_grader: bool = False) -> None:
        self._replies = replies
        os.write(replies, b"1")
        job = json.loads(requests.readline())
        if watch_grader:
            threading.Thread(target=lambda: os._exit(len(requests.read())), daemon=True).start()
        for name, content in job["files"].items():
            with suppress(OSError):  # such as a name that this system does not allow
                Path(name).parent.mkdir(parents=True, exist_ok=True)
                Path(name).write_bytes(b64decode(content))
        sys.path.insert(0, "")
        set_language(job["language"])
        _seed(job["seed"])
        self._pid = os.getpid()
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self._leave_channel)
        self._shell.recorder.room = job["output_bytes"]
        self._shell.questions = set(job["questions"])
        self._shell.on_statement = lambda index: self._send("statement", index)
        for step in job["steps"]:
            began = time.process_time()
            try:
                result = self._carry_out(step)
            except Stopped as stop:
                self._send("stopped", stop.reason)
                return
            if os.getpid() != self._pid:  # a student's fork, at the end of its cell
                return
            self._send("result", result, time.process_time() - began)

    def _carry_out(self, step: dict[str, Any]) -> Any:
        if step["action"] == "run":
            return self._shell.run_notebook_cell(step["text"], step["stop_before"], step["reason"])
        value = None if step["reason"] else self._shell.value_of(step["expression"] or step["text"])
        if step["action"] == "id":
            return id_text(value)
        try:
            answer = Answer.of(value)
        except Exception:  # An object of the student's own can raise anything.
            answer = Answer(foreign=type(value).__name__)
        return asdict(answer), self._shell.losses.cause(step["text"])

    def _send(self, kind: str, content: Any, seconds: float = 0) -> None:
        line = memoryview(_encode([kind, content, seconds]).encode() + b"\n")
        while line and os.getpid() == self._pid:
            line = line[os.write(self._replies, line) :]

    def _leave_channel(self) -> None:
        """Were a student's fork to hold it open, the grader would not see this process end."""
        with open(os.devnull, "wb") as nothing:  # noqa: PTH123
            os.dup2(nothing.fileno(), self._replies)


_encode = json.JSONEncoder().encode


def _seed(seed: str) -> None:
    """Unseeded randomness differs between submissions and calls, but not between runs."""
    entropy = random.Random(seed)
    random.seed(entropy.getrandbits(128))
    np.random.seed(entropy.getrandbits(32))
    # Where `default_rng()` gets its entropy.
    np.random.bit_generator.randbits = entropy.getrandbits  # type: ignore[attr-defined]
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(
            before=entropy.random, after_in_child=lambda: entropy.seed(entropy.random())
        )


def main() -> None:
    """Unconfined: the channel is standard input and output, which the notebook must not touch."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.dup(1)
    nothing = os.open(os.devnull, os.O_RDWR)
    os.dup2(nothing, 1)
    worker = Worker()
    os.dup2(nothing, 0)
    os.dup2(nothing, 2)
    Path("work").mkdir()  # apart from IPython's settings and temporary files
    os.chdir("work")
    try:
        worker.serve(requests, replies, watch_grader=True)
        threading.Event().wait()  # The grader finds its children through it, and kills them all.
    finally:
        os._exit(0)
