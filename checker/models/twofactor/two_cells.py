"""Five ways to say how far one cell lies above another."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from checker.i18n import tr
from checker.models.display import Report, annotate
from checker.models.draws import special, summarize


@dataclass(frozen=True, eq=False, repr=False)
class CellComparison(Report):
    """Draws of each measure, for the first cell against the second."""

    difference: np.ndarray
    spread: np.ndarray
    threshold: float
    note: str

    @property
    def effect_size(self) -> np.ndarray:
        """The difference in units of `spread`, the SD within a cell."""
        return self.difference / self.spread

    @property
    def nonoverlap(self) -> np.ndarray:
        """The share of the second cell's measurements that lie below the first cell's mean."""
        return special().ndtr(self.effect_size)

    @property
    def dominance(self) -> np.ndarray:
        """The chance that a measurement from the first cell exceeds one from the second."""
        return self._exceeds_by(0)

    @property
    def beyond_threshold(self) -> np.ndarray:
        """The chance that it does so by more than the threshold."""
        return self._exceeds_by(self.threshold)

    def _exceeds_by(self, c: float) -> np.ndarray:
        return special().ndtr((self.difference - c) / (np.sqrt(2) * self.spread))

    def summary(self) -> pd.DataFrame:
        meanings = {
            "difference": tr("difference of the means"),
            "effect_size": tr("difference in SDs"),
            "nonoverlap": tr("share of the second below the first's mean"),
            "dominance": tr("P(first > second)"),
            "beyond_threshold": tr("P(first − second > threshold)"),
        }
        table = summarize({name: getattr(self, name) for name in meanings})
        return annotate(table, meanings, self.note, heading=tr("meaning"))
