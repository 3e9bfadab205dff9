"""Spreading the grader's own work over the processor's cores."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import partial
from typing import Any, TypeVar

from checker.grading.execution.launch import RunnerFailed

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")
AT_ONCE = 8  # items for a process; fewer are not worth starting one

_work: list[Callable[[int], Any]] = []  # in a forked process


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def spread(
    function: Callable[[Item], Outcome], items: Sequence[Item], jobs: int
) -> Generator[Outcome, None, None]:
    """Like `map`. Only on Linux is it shared out: a process that cannot be forked would spend
    longer on its imports than on a class."""
    jobs = min(jobs, len(items) // AT_ONCE)
    if jobs < 2 or sys.platform != "linux":
        yield from map(function, items)
        return
    adopt = partial(_adopt, lambda place: function(items[place]))
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("fork"), adopt)
    try:
        yield from pool.map(_do, range(len(items)), chunksize=AT_ONCE // 2)
    except BrokenProcessPool as error:  # such as one killed for want of memory
        raise RunnerFailed(str(error)) from error
    finally:
        pool.shutdown(cancel_futures=True)


def _adopt(work: Callable[[int], Any]) -> None:
    _work.append(work)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to report.
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """Else the child of a killed run would hold the course's lock for ever."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _do(place: int) -> Any:
    return _work[0](place)
