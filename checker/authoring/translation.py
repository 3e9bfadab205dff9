"""A notebook's translation: each English passage is replaced, and the code stays as it is.

`solutions/ja/NAME.md` holds one entry for each Markdown cell, comment and `tr("...")` string of
`solutions/NAME.md`. An entry starts with a line `<!-- FINGERPRINT first words -->`. The
fingerprint is that of the English text, so editing the English outdates the entry.
"""

import hashlib
import io
import re
import tokenize
from pathlib import Path

from checker.i18n import catalogue

ENTRY = re.compile(r"^<!-- ([0-9a-f]{8})\b.*-->\n", re.MULTILINE)
MARKED_STRING = re.compile(r'\btr\((f?)"((?:[^"\\\n]|\\.)*)"\)')
LANGUAGE_CALL = 'set_language("{}")'


def fingerprint(text: str) -> str:
    """It ignores how lines are wrapped."""
    return hashlib.sha256(" ".join(text.split()).encode()).hexdigest()[:8]


class Translation:
    """The identity if `path` is None: an edition in the language the source is written in."""

    def __init__(self, path: Path | None, language: str) -> None:
        self.path = path
        self.language = language
        text = path.read_text(encoding="utf-8") if path and path.exists() else ""
        pieces = ENTRY.split(text)[1:]
        self._entries = dict(zip(pieces[::2], map(str.strip, pieces[1::2]), strict=True))
        self._asked: dict[str, str] = {}

    def text(self, english: str) -> str:
        if self.path is None:
            return english
        self._asked[fingerprint(english)] = english
        return self._entries.get(fingerprint(english), english)

    def code(self, source: str) -> str:
        lines = source.split("\n")
        for token in tokenize.generate_tokens(io.StringIO(source).readline):
            if token.type == tokenize.COMMENT and token.string.startswith("# "):
                row, column = token.start
                lines[row - 1] = lines[row - 1][:column] + "# " + self.text(token.string[2:])
        source = MARKED_STRING.sub(self._literal, "\n".join(lines))
        return source.replace(LANGUAGE_CALL.format("en"), LANGUAGE_CALL.format(self.language))

    def _literal(self, match: re.Match[str]) -> str:
        prefix, english = match.groups()
        # The package's catalogue comes first, so that a level is spelt as the data spell it.
        return f'{prefix}"{catalogue(self.language).get(english) or self.text(english)}"'

    def faults(self) -> list[str]:
        """What is missing or left over, once every passage has been asked for."""
        missing = [
            f"{self.path}: no translation for <!-- {key} {' '.join(english.split())[:50]} -->"
            for key, english in self._asked.items()
            if not self._entries.get(key)
        ]
        outdated = [
            f"{self.path}: entry {key} is outdated: its English has changed or gone"
            for key in self._entries
            if key not in self._asked
        ]
        return missing + outdated
