"""A quicker start for the instructor's commands."""

import sys


def skip_slow_import() -> None:
    """Call before nbformat is imported.

    Its jsonschema spends a third of our start-up on an optional grammar for web addresses, which no
    notebook needs, and does without it if the import fails.
    """
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
