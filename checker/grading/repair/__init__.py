"""Mending a submitted notebook: lost metadata, and deleted, edited, moved or duplicated cells."""

from checker.grading.repair.notebook import Repaired, repair

__all__ = ["Repaired", "repair"]
