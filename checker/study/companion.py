"""What the workbook does round each cell of a notebook, through IPython's events."""

from functools import cache
from typing import Any

from checker.diagnosis import bench
from checker.i18n import tr
from checker.study.apart import AnswersApart
from checker.study.display import Notice, show
from checker.study.errors import explain_error
from checker.study.session import shell


class Companion:
    def __init__(self, ipython: Any) -> None:
        self.apart = AnswersApart(ipython.user_ns)
        self._started = bench.clock()
        ipython.events.register("pre_run_cell", self._before)
        ipython.events.register("post_run_cell", self._after)

    def seconds(self) -> float:
        """How long the cell has been running."""
        return bench.clock() - self._started

    def _before(self, info: Any) -> None:
        self.apart.before(info.raw_cell)
        self._started = bench.clock()

    def _after(self, result: Any) -> None:
        if result is None:  # The cell was interrupted.
            self.apart.after("")
            return
        cell, error = result.info.raw_cell, result.error_before_exec or result.error_in_exec
        if replaced := self.apart.after(cell):
            message = tr(
                "A cell that you wrote or edited has changed {names}, so the results from here "
                "on may differ from the text.",
                names=", ".join(f"`{name}`" for name in replaced),
            )
            show(Notice(message))
        if error and (explained := explain_error(error, cell)):
            show(Notice(*explained))


_companion_of = cache(Companion)


def companion() -> Companion | None:
    """The running notebook's, which the first call attaches."""
    return _companion_of(shell()) if shell() else None
