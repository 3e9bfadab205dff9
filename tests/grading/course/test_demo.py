import csv
from collections import Counter
from unittest.mock import Mock

import pytest

from checker.cli import main
from checker.grading.execution import runner
from checker.grading.execution.unavailable import ConfinementUnavailable
from checker.grading.setup import demo


def statuses(root):
    with (root / "reports/loglinear/grades.csv").open(encoding="utf-8-sig") as file:
        return Counter(row["status"] for row in csv.DictReader(file))


def test_the_demo_grades_a_simulated_class_in_japanese(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["demo", "--lang", "ja"]) == 0
    report = tmp_path / "workbook-demo/reports/loglinear/report.html"
    *_, marks, last = capsys.readouterr().out.splitlines()
    assert last.endswith(str(report))
    assert marks.endswith("grades.xlsx")  # Excel would drop the CSV file's leading zeros.
    assert 'lang="ja"' in report.read_text("utf-8")
    assert statuses(tmp_path / "workbook-demo") == {"graded": 22, "needs_review": 2, "missing": 1}


def test_without_confinement_only_our_own_notebooks_run(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(runner, "ConfinedLauncher", Mock(side_effect=ConfinementUnavailable()))
    monkeypatch.setattr(demo, "CLASS_SIZE", 5)
    root = tmp_path / "demo"
    assert main(["demo", str(root)]) == 0
    assert statuses(root) == {"graded": 3, "needs_review": 2, "missing": 1}

    (root / "submitted/simulated-0003").rename(root / "submitted/other")
    for command in (["demo", str(root)], ["grade", str(root), "loglinear"]):
        assert main(command) == 0
        assert "--unconfined" in capsys.readouterr().out


def test_the_demo_keeps_out_of_a_real_course(course):
    with pytest.raises(ValueError, match="in use"):
        demo.claim_folder(course.root)
