"""How verdicts and texts show themselves in a notebook and in a terminal."""

import re
from dataclasses import dataclass
from html import escape

from checker.answers import Verdict
from checker.i18n import tr, translatable

# A sign and a word as well as a colour. The tint is translucent and the text keeps the theme's
# colour, so one style serves light and dark pages.
LOOKS = {
    "correct": ("✓", translatable("Correct"), "#009e73"),
    "incorrect": ("✗", translatable("Not yet"), "#d55e00"),
    "invalid": ("!", translatable("Cannot be checked"), "#e69f00"),
    "unanswered": ("○", translatable("Not answered"), "#888888"),
    "recorded": ("●", translatable("Answer present"), "#3a8fd0"),
}


def inline_html(text: str) -> str:
    """Plain text as HTML, with what is in `backticks` set as code."""
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(text))


@dataclass(frozen=True, repr=False)
class ShownVerdict(Verdict):
    footer: str = ""

    def _heading(self) -> str:
        sign, word, _ = LOOKS[self.status]
        return f"{sign} {tr(word)}" + (f": {self.mistake_title}" if self.mistake_title else "")

    def __repr__(self) -> str:
        return "\n".join(filter(None, [self._heading(), self.message, self.detail, self.footer]))

    def _repr_html_(self) -> str:
        colour = LOOKS[self.status][2]
        parts = [f"<strong>{inline_html(self._heading())}</strong>"]
        if self.message:
            parts.append(f"<div>{inline_html(self.message)}</div>")
        if self.detail:
            style = "margin:.4em 0;background:none;white-space:pre-wrap"
            parts.append(f'<pre style="{style}">{escape(self.detail)}</pre>')
        if self.footer:
            parts.append(f'<div style="font-size:.9em">{inline_html(self.footer)}</div>')
        return (
            f'<div class="workbook-verdict {self.status} tex2jax_ignore mathjax_ignore" '
            f'role="status" style="display:block;border-left:5px solid {colour};'
            f'background:{colour}22;padding:.5em .9em;line-height:1.6">{"".join(parts)}</div>'
        )


@dataclass(frozen=True, repr=False)
class Note:
    """Markdown, with formulas in dollar signs."""

    text: str

    def __repr__(self) -> str:
        return self.text

    def _repr_markdown_(self) -> str:
        return self.text
