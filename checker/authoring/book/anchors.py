"""The sections' anchors. Every edition takes the English ones, so a link fits them all."""

from collections import Counter
from itertools import pairwise

from docutils.nodes import make_id
from markdown_it import MarkdownIt

from checker.authoring.chapters import Chapter

EXERCISE_LEVEL = "h4"  # Such a heading starts no section.


def anchors(english: Chapter) -> list[str]:
    tokens = MarkdownIt().parse("\n\n".join(c.text for c in english.cells if not c.is_code))
    seen: Counter[str] = Counter()
    found = []
    for opening, heading in pairwise(tokens):
        if opening.type == "heading_open" and opening.tag != EXERCISE_LEVEL:
            name = make_id(heading.content) or "section"
            seen[name] += 1
            found.append(name if seen[name] == 1 else f"{name}-{seen[name]}")
    return found
