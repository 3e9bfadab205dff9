import re
import sys

import pytest
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from traitlets.config import Config

from checker.authoring.chapters import Chapter, chapter_sources
from checker.study import practice
from checker.study.companion import companion


class Notebook:
    """Cells run in this process, as a kernel would run them."""

    def __init__(self, shell):
        self.shell = shell
        self.names = shell.user_ns

    def run(self, code):
        """The outputs' data."""
        with capture_output() as captured:
            self.result = self.shell.run_cell(code, store_history=True)
        self.printed = captured.stdout
        return [output.data for output in captured.outputs]

    def text(self, code):
        return "\n".join(output["text/plain"] for output in self.run(code))

    def lesson(self, exercise, language="en"):
        """Run the lesson above an exercise, less its pictures, and give the code below it."""
        chapters = (Chapter.read(path, language) for path in chapter_sources())
        cells = next(c.cells for c in chapters if exercise in [cell.exercise for cell in c.cells])
        at = [cell.exercise for cell in cells].index(exercise)
        for cell in cells[:at]:
            is_picture = "plots." in cell.text and not re.search(
                r"^\w+ = (datasets|models)", cell.text, re.M
            )
            if cell.is_code and not cell.exercise and not is_picture:
                self.run(cell.text)
        return [cell.text for cell in cells[at:] if cell.is_code and not cell.exercise]


@pytest.fixture
def notebook(monkeypatch):
    config = Config({"HistoryManager": {"enabled": False}})
    main = sys.modules["__main__"]
    shell = InteractiveShell.instance(config=config)
    companion()
    yield Notebook(shell)
    InteractiveShell.clear_instance()
    sys.modules["__main__"] = main
    practice._recent.clear()
