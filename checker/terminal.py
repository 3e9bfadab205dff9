"""What the commands share: the progress bar of every long step, and a quicker start."""

import atexit
import gc
import os
import sys
from collections.abc import Iterable
from typing import TypeVar

from tqdm import tqdm

Item = TypeVar("Item")
tqdm.monitor_interval = 0  # Its thread would be running when grading forks.


def progress(items: Iterable[Item], label: str, total: int | None = None) -> Iterable[Item]:
    usual = 0.1 if sys.stderr.isatty() else 5  # A log gets a line now and then.
    return tqdm(
        items,
        label,
        total,
        mininterval=float(os.environ.get("TQDM_MININTERVAL", usual)),
        miniters=1,
        bar_format="{desc}: {n_fmt}/{total_fmt} |{bar:30}| {elapsed}",
    )


def collect_seldom() -> None:
    """For a command that soon ends: else a fifth of its time goes on looking for garbage."""
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)


def skip_slow_import() -> None:
    """Call before nbformat is imported.

    Its jsonschema spends a third of our start-up on an optional grammar for web addresses, which no
    notebook needs, and does without it if the import fails.
    """
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
