"""What the search page looks through: the text of each section, less what is folded.

Sphinx's own search cuts Japanese into words wrongly, and knows only the page that a word is on.
"""

import re
from collections.abc import Iterator

from bs4 import BeautifulSoup

LEFT_OUT = "details, .headerlink, .page-links, .run-link, .toctree-wrapper, .cell_output, style"
TEX_SIGNS = re.compile(r"\\[()\[\]]|[\\{}^_]")  # as in theme/static/finding.js


def sections(page: str, html: str) -> Iterator[dict[str, str]]:
    soup = BeautifulSoup(html, "html.parser")
    for hidden in soup.select(LEFT_OUT):
        hidden.extract()
    for formula in soup.select(".math"):
        formula.string = TEX_SIGNS.sub("", formula.get_text())
    found = soup.select("section")
    for section in found:
        section.extract()  # so that none holds the text of its subsections
    titles = [" ".join(each.select("h1, h2, h3, h4, h5")[0].get_text().split()) for each in found]
    for section, title in zip(found, titles, strict=True):
        yield {
            "page": page,
            "anchor": str(section["id"]),
            "title": title if section.h1 else f"{titles[0]} › {title}",
            "text": " ".join(section.get_text().split()),
        }
