"""A result that shows itself as a heading, a labelled table and notes."""

from abc import ABC, abstractmethod
from html import escape

import pandas as pd


class Report(ABC):
    @abstractmethod
    def summary(self) -> pd.DataFrame:
        """The result's figures."""

    @abstractmethod
    def _heading(self) -> str: ...

    def _notes(self) -> list[str]:
        return []

    def __repr__(self) -> str:
        table = self.summary().to_string(float_format=_figure, max_rows=60)
        return "\n".join([self._heading(), table, *self._notes()])

    def _repr_html_(self) -> str:
        table = self.summary().to_html(float_format=_figure, max_rows=60, border=0)
        notes = "".join(f"<p>{escape(note)}</p>" for note in self._notes())
        return f"<div><p><b>{escape(self._heading())}</b></p>{table}{notes}</div>"


def _figure(value: float) -> str:
    return f"{value:.1e}" if 0 < abs(value) < 0.001 else f"{value:.3f}"
