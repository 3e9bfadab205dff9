"""The helper: the two-factor posterior, log-linear models and what is derived from them."""

from checker.models.hierarchy import Model
from checker.models.table import Table

__all__ = ["Model", "Table"]
