"""Run as each kernel starts, so that a student who skips a chapter's first cell is told so."""

__import__("checker.study")
