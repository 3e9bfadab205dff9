"""The helper: the two-factor posterior, log-linear models and what is derived from them."""

from checker.models.table import Table

__all__ = ["Table"]
