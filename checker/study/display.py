"""How verdicts and texts show themselves in a notebook and in a terminal."""

import re
from dataclasses import dataclass
from html import escape
from typing import TypeVar

from checker.answers import Verdict
from checker.i18n import tr, translatable
from checker.study.session import cells_run, shell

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


class Shown:
    """Shows itself once in a cell, whether `show` has it or it is the cell's last value."""

    def _outputs(self) -> list[dict[str, str]]:
        bundle = {"text/plain": repr(self)}
        for mime, method in ("text/html", "_repr_html_"), ("text/markdown", "_repr_markdown_"):
            if hasattr(self, method):
                bundle[mime] = getattr(self, method)()
        return [bundle | getattr(self, "_repr_mimebundle_", dict)()]

    def _ipython_display_(self) -> None:
        from IPython.display import display

        if vars(self).get("_shown_in") != len(cells_run()):
            vars(self)["_shown_in"] = len(cells_run())
            for output in self._outputs():
                display(output, raw=True)


ShownT = TypeVar("ShownT", bound=Shown)


def show(thing: ShownT) -> ShownT:
    """In a notebook, show it now: only the last line of a cell would show by itself."""
    if shell():
        thing._ipython_display_()
    return thing


def _box(classes: str, colour: str, heading: str, message: str, detail: str, footer: str) -> str:
    parts = [f"<strong>{inline_html(heading)}</strong>" if heading else ""]
    parts += [f"<div>{inline_html(line)}</div>" for line in message.splitlines()]
    if detail:
        style = "margin:.4em 0;background:none;white-space:pre-wrap"
        parts.append(f'<pre style="{style}">{escape(detail)}</pre>')
    if footer:
        parts.append(f'<div style="font-size:.9em">{inline_html(footer)}</div>')
    return (
        f'<div class="{classes} tex2jax_ignore mathjax_ignore" '
        f'role="status" style="display:block;border-left:5px solid {colour};'
        f'background:{colour}22;padding:.5em .9em;line-height:1.6">{"".join(parts)}</div>'
    )


@dataclass(frozen=True, repr=False)
class ShownVerdict(Verdict, Shown):
    footer: str = ""
    help: str = ""  # Markdown, shown under the verdict

    def _heading(self) -> str:
        sign, word, _ = LOOKS[self.status]
        return f"{sign} {tr(word)}" + (f": {self.mistake_title}" if self.mistake_title else "")

    def __repr__(self) -> str:
        return "\n".join(filter(None, [self._heading(), self.message, self.detail, self.footer]))

    def _repr_html_(self) -> str:
        classes, colour = f"workbook-verdict {self.status}", LOOKS[self.status][2]
        return _box(classes, colour, self._heading(), self.message, self.detail, self.footer)

    def _outputs(self) -> list[dict[str, str]]:
        folded = [{"text/plain": "", "text/markdown": self.help}] if self.help else []
        return super()._outputs() + folded


@dataclass(frozen=True, repr=False)
class Notice(Shown):
    """A word from the workbook that is no verdict."""

    message: str
    code: str = ""

    def __repr__(self) -> str:
        return f"{self.message}\n{self.code}".rstrip()

    def _repr_html_(self) -> str:
        return _box("workbook-notice", "#3a8fd0", "", self.message, self.code, "")


@dataclass(frozen=True, repr=False)
class Note(Shown):
    """Markdown, with formulas in dollar signs."""

    text: str

    def __repr__(self) -> str:
        return self.text

    def _repr_markdown_(self) -> str:
        return self.text
