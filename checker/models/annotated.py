"""A DataFrame that shows what its rows stand for, yet holds only numbers."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from html import escape
from typing import Any

import pandas as pd

from checker.i18n import tr


class AnnotatedFrame(pd.DataFrame):
    """Select from it by short names such as "a[1]"; it is shown with the level beside each."""

    @property
    def _constructor(self) -> type["AnnotatedFrame"]:
        return AnnotatedFrame

    def _render(self, render: Callable[[pd.DataFrame], Any]) -> Any:
        shown = pd.DataFrame(self).copy()
        levels = [self.attrs.get("levels", {}).get(row, "") for row in self.index]
        if any(levels):
            shown.insert(0, self.attrs["heading"], levels, allow_duplicates=True)
        figures = pd.get_option("display.float_format")
        # Six decimals would hide the digits of measurements on a small scale.
        if figures is None and self.attrs.get("small"):
            figures = "{:.6g}".format
        # Left at 0, as it is in a terminal, max_columns would hide the middle quantiles.
        columns = pd.get_option("display.max_columns") or 20
        with pd.option_context("display.float_format", figures, "display.max_columns", columns):
            return render(shown)

    def __repr__(self) -> str:
        return f"{self._render(repr)}\n{self.attrs.get('note', '')}".rstrip()

    def _repr_html_(self) -> str | None:
        html, note = self._render(pd.DataFrame._repr_html_), self.attrs.get("note")
        return f"{html}<p>{escape(note)}</p>" if html and note else html


class Summarized(ABC):
    """A result that shows itself as its summary."""

    @abstractmethod
    def summary(self) -> pd.DataFrame: ...

    def __repr__(self) -> str:
        return repr(self.summary())

    def _repr_html_(self) -> str | None:
        return self.summary()._repr_html_()


def annotate(
    frame: pd.DataFrame, levels: Mapping[str, str], note: str = "", heading: str = ""
) -> pd.DataFrame:
    """`frame`, shown with `levels[row]` beside each row and with `note` underneath."""
    result = AnnotatedFrame(frame)
    small = "post.sd" in frame and bool(frame["post.sd"].between(0, 1e-3, "neither").any())
    result.attrs = {"levels": dict(levels), "note": note, "small": small}
    result.attrs["heading"] = heading or tr("level")
    return result
