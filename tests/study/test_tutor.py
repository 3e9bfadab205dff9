import json
import re
import subprocess
import sys

import numpy as np
import pytest

from checker import check, datasets, exercises, hint, progress, solution
from checker.answers import Exercise, Number
from checker.i18n import title, using_language
from checker.paths import CHAPTERS
from checker.study.record import record_path

SHARE = "start.share_late"


def test_progress_survives_a_restart_and_a_later_wrong_try():
    script = f"from checker import check; check({SHARE!r}, 4 / 7); check('start.conclusion', 'a')"
    subprocess.run([sys.executable, "-c", script], check=True)
    check(SHARE, 0.1)
    found = progress()
    assert found.solved == 1
    assert found.statuses["start.conclusion"] == "incorrect"


def test_a_record_of_format_1_with_a_torn_last_line_opens():
    record_path().write_text(
        f'\n{{"format": 1, "exercise": "{SHARE}", "status": "correct"}}\n{{"format": 1, "exer'
    )
    check("start.conclusion", "b")
    assert progress().solved == 2


def test_a_record_that_cannot_be_written_does_not_stop_the_check(monkeypatch, tmp_path):
    monkeypatch.setenv("WORKBOOK_HOME", str(tmp_path / "gone"))
    verdict = check(SHARE, 4 / 7)
    assert verdict.status == "correct" and "could not be saved" in repr(verdict)


def test_a_students_text_stays_text():
    html = check(SHARE, "<img src=x onerror=alert(1)>")._repr_html_()
    assert "<img" not in html and "&lt;img" in html


def test_hints_unfold_one_at_a_time():
    first, second = exercises.find(SHARE).hints
    assert first in repr(hint(SHARE, 1)) and second not in repr(hint(SHARE, 1))
    assert second in repr(hint(SHARE))


def test_the_solution_is_the_notebooks_own_code():
    assert "share_late = table[1, 1] / table[1].sum()" in repr(solution(SHARE))
    with using_language("ja"):
        assert "解答例" in repr(solution(SHARE))


def test_a_mistyped_id_gets_a_suggestion():
    with pytest.raises(ValueError, match=f"Did you mean '{SHARE}'"):
        check("start.share_lat", 1)


def test_a_course_adds_exercises_but_cannot_replace_ours(monkeypatch):
    monkeypatch.setattr(exercises, "_registered", {})
    exercises.register(Exercise("ours.one", Number(), reference=1))
    assert check("ours.one", 1) and progress().statuses["ours.one"] == "correct"
    with pytest.raises(ValueError, match="already"):
        exercises.register(Exercise(SHARE, Number(), reference=1))


def test_progress_links_to_the_next_exercise_by_its_title():
    check(SHARE, 4 / 7)
    address, title = re.search(r'href="(.*?)">(.*?)<', progress()._repr_html_()).groups()
    name, cell_id = address.split("#cell-id=")
    cells = json.loads((CHAPTERS / name).read_bytes())["cells"]
    at = [cell["id"] for cell in cells].index(cell_id)
    assert title.lower() in "".join(cells[at]["source"]).lower()
    assert "start.conclusion" in "".join(cells[at + 1]["source"])


def test_draws_that_were_not_summed_up_get_plain_words():
    said = repr(check("typing.delta", np.zeros(100_000) > 1))
    assert "100,000 separate values" in said and "ndarray" not in said
    assert "`()`" in repr(check("typing.delta", np.zeros(3).mean))


@pytest.mark.parametrize("written", ["ｂ。", "「b」", "(B)", "b."])
def test_a_choice_may_be_typed_in_any_ordinary_way(written):
    assert check("start.conclusion", written)


def test_edges_may_go_by_their_japanese_names_which_a_wrong_name_is_offered():
    with using_language("ja"):
        names = [title(name) for name in datasets.lecture_survey().variables]
        edges = [(names[i], names[j]) for i, j in [(0, 1), (1, 2), (1, 3), (2, 3)]]
        assert not names[0].isascii()
        assert check("graph.from_data", edges)
        assert check("graph.from_data", "、".join("－".join(edge) for edge in edges))
        assert check("graph.from_data", "ＡーＢ、ＢとＣ、ＢＤ、ＣＤ")
        assert names[0] in check("graph.from_data", [("ねむけ", "A")]).message
        assert names[0] in check("compare.lowest_bic", "[ねむけ][A]").message
        with pytest.raises(ValueError, match=names[0]):
            datasets.lecture_survey().margin("ねむけ")
