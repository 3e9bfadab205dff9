"""A course's nbgrader_config.py: the one that we write, and reading it as nbgrader would."""

import sys
from contextlib import chdir

from jupyter_core.paths import jupyter_config_path
from traitlets.config import Application, Config

from checker.grading.course.layout import Course
from checker.i18n import tr, translatable

CONFIG_FILE = "nbgrader_config.py"
TEXT_STUB = translatable("Write your answer here.")

HOOKS = """\
c.Autograde.exporter_class = "checker.grading.hooks.WorkbookAutograder"
c.GenerateFeedback.exporter_class = "checker.grading.hooks.WorkbookFeedback"
c.ExportApp.plugin_class = "checker.grading.hooks.HonestExport"
"""

TEMPLATE = """\
from pathlib import Path

c = get_config()  # noqa: F821

c.CourseDirectory.root = str(Path(__file__).resolve().parent)
c.CourseDirectory.course_id = "workbook"

# A released answer cell already says `name = ...`, and must run as it is.
c.ClearSolutions.code_stub = {{"python": ""}}
c.ClearSolutions.text_stub = {text_stub!r}

# `nbgrader autograde` and the formgrader mark as `workbook grade` does, its feedback pages
# stay ours, and `nbgrader export` leaves a score empty where nothing was marked.
{hooks}
# Where students' code cannot be confined (macOS, Windows), this lets nbgrader run it with all
# your own rights, as `workbook grade --unconfined` does.
# c.WorkbookAutograder.unconfined = True

# The seconds that one cell may take.
# c.Execute.timeout = 30

# Late work scores zero. `workbook late` sets the due date, or a penalty a day instead.
# c.LateSubmissionPlugin.penalty_method = "zero"
"""


def config_text() -> str:
    return TEMPLATE.format(text_stub=tr(TEXT_STUB), hooks=HOOKS)


def load_config(course: Course) -> Config:
    """What `nbgrader` would be set to if it were run in the course's folder."""
    root = str(course.root)
    if root not in sys.path:
        sys.path.append(root)  # An instructor's late-penalty plugin lives there.
    reader = Application(raise_config_file_errors=True)
    try:
        with chdir(root):
            reader.load_config_file(CONFIG_FILE, path=[root, *jupyter_config_path()])
    except Exception as error:
        raise ValueError(
            tr("{path} has an error: {error}", path=course.root / CONFIG_FILE, error=repr(error))
        ) from error
    reader.config.CourseDirectory.root = root
    return reader.config
