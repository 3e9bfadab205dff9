"""How results show themselves: a table of numbers, with a title, levels and notes around it."""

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


def annotate(
    frame: pd.DataFrame, levels: Mapping[str, str], note: str = "", heading: str = ""
) -> pd.DataFrame:
    """`frame`, shown with `levels[row]` beside each row and with `note` underneath."""
    result = AnnotatedFrame(frame)
    small = "post.sd" in frame and bool(frame["post.sd"].between(0, 1e-3, "neither").any())
    result.attrs = {"levels": dict(levels), "note": note, "small": small}
    result.attrs["heading"] = heading or tr("level")
    return result


class Report(ABC):
    """A result that shows itself as its summary. One with a heading rounds it and adds notes."""

    @abstractmethod
    def summary(self) -> pd.DataFrame:
        """The result's figures."""

    def _heading(self) -> str:
        return ""

    def _notes(self) -> list[str]:
        return []

    def __repr__(self) -> str:
        if not self._heading():
            return repr(self.summary())
        table = self.summary().to_string(float_format=_figure, max_rows=60)
        return "\n".join([self._heading(), table, *self._notes()])

    def _repr_html_(self) -> str | None:
        if not self._heading():
            return self.summary()._repr_html_()
        table = self.summary().to_html(float_format=_figure, max_rows=60, border=0)
        notes = "".join(f"<p>{escape(note)}</p>" for note in self._notes())
        return f"<div><p><b>{escape(self._heading())}</b></p>{table}{notes}</div>"


def _figure(value: float) -> str:
    """Three decimals, and never fewer than two significant digits."""
    if 0 < abs(value) < 0.001:
        return f"{value:.1e}"
    return f"{value:.4f}" if 0 < abs(value) < 0.01 else f"{value:.3f}"
