"""Markdown that would show its own markup."""

from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

_parser = MarkdownIt().enable("table").use(dollarmath_plugin, double_inline=True)


def stray_markup(markdown: str) -> list[str]:
    """The passages in which an asterisk or a dollar sign would reach the reader.

    Emphasis that opens on punctuation straight after a letter, as in `を**「効果」**と`, is the
    usual cause: CommonMark does not count it as emphasis.
    """
    # What the author escaped is meant to show.
    tokens = _parser.parse(markdown.replace(r"\*", "").replace(r"\$", ""))
    texts = (part.content for t in tokens for part in t.children or () if part.type == "text")
    return [text for text in texts if "*" in text or "$" in text]
