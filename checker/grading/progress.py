"""The progress bar of every long step."""

import sys
from collections.abc import Iterable
from typing import TypeVar

from tqdm import tqdm

Item = TypeVar("Item")


def progress(items: Iterable[Item], label: str, total: int | None = None) -> Iterable[Item]:
    return tqdm(
        items,
        label,
        total,
        mininterval=0.1 if sys.stderr.isatty() else 5,  # A log gets a line now and then.
        bar_format="{desc}: {n_fmt}/{total_fmt} |{bar:30}| {elapsed}",
    )
