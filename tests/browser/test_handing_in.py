"""An assignment answered and saved in JupyterLab is marked from what the student saw."""

import json
from unittest.mock import Mock

import pytest
from playwright.sync_api import expect

from checker.authoring.assignments import package
from checker.grading import batch
from checker.grading.pipeline import grade
from checker.grading.setup.creation import init_course
from checker.grading.setup.simulation import Simulator
from checker.paths import ASSIGNMENTS

NAME = "loglinear"


@pytest.mark.slow
def test_records_survive_jupyterlab(serve, page, tmp_path, monkeypatch):
    course = init_course(tmp_path / "course", "en", [ASSIGNMENTS / NAME / f"{NAME}.md"], package)
    students, path = Simulator(course, NAME), tmp_path / "work" / f"{NAME}.ipynb"
    path.parent.mkdir()
    path.write_text(json.dumps(students.solved("s1", {"df": None})), encoding="utf-8")
    address, token = serve("checker", "start", path.parent)
    page.goto(f"{address}lab/tree/{path.name}?token={token}")
    expect(page.locator("#jp-main-statusbar")).to_contain_text("| Idle")
    page.locator(".lm-MenuBar-itemLabel").get_by_text("Run", exact=True).click()
    page.locator(".lm-Menu-itemLabel").get_by_text("Run All Cells", exact=True).click()
    overview = page.locator(".workbook-overview")
    expect(overview).to_contain_text("Answers present: 9 of 10", timeout=60_000)
    expect(overview.locator("tr.missing")).to_contain_text("df")
    with page.expect_response(lambda reply: reply.request.method == "PUT" and NAME in reply.url):
        page.keyboard.press("ControlOrMeta+s")

    monkeypatch.setattr(batch, "Runner", Mock(side_effect=AssertionError("A notebook was run.")))
    students.hand_in("s1", path.read_bytes())
    (result,) = grade(course, NAME).results
    assert (result.score, result.status) == (19, "graded")
