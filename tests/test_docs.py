"""The manual's examples run, and its links lead somewhere."""

import re
import subprocess
import sys

import pytest

from checker.paths import PACKAGE

PAGES = {
    path: path.read_text(encoding="utf-8")
    for path in sorted([*PACKAGE.parent.glob("*.md"), *PACKAGE.parent.glob("docs/*.md")])
}
EXAMPLE = re.compile(r"^```python\n(.*?)^```$", re.MULTILINE | re.DOTALL)
LINK = re.compile(r"\]\((?!https?:|#)([\w./-]+)[^)]*\)")


def pages(pattern):
    chosen = [path for path, text in PAGES.items() if pattern.search(text)]
    return pytest.mark.parametrize("page", chosen, ids=lambda path: path.name)


@pages(EXAMPLE)
def test_the_examples_run(page, tmp_path):
    script = "\n".join(EXAMPLE.findall(PAGES[page]))
    result = subprocess.run(
        [sys.executable, "-X", "utf8", "-c", script], cwd=tmp_path, capture_output=True, check=False
    )
    assert result.returncode == 0, result.stderr.decode()


@pages(LINK)
def test_the_links_exist(page):
    assert [link for link in LINK.findall(PAGES[page]) if not (page.parent / link).exists()] == []
