import csv
from collections import Counter

import pytest

from checker.cli import main
from checker.grading.setup import demo


def column(root, file, heading):
    with (root / "reports" / file).open(encoding="utf-8-sig") as sheet:
        return Counter(row[heading] for row in csv.DictReader(sheet))


def test_the_demo_offers_the_desk_on_a_simulated_term_in_japanese(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(demo, "PAST_WEEKS", demo.PAST_WEEKS[:1])
    assert main(["demo", "--lang", "ja"]) == 0
    root, said = tmp_path / "workbook-demo", capsys.readouterr().out
    assert said.endswith(f"workbook desk {root}\n")
    assert "grades.xlsx" in said  # Excel would drop the CSV file's leading zeros.
    assert 'lang="ja"' in (root / "reports/loglinear/report.html").read_text("utf-8")
    statuses = column(root, "loglinear/grades.csv", "status")
    assert statuses == {"graded": 20, "needs_review": 4, "missing": 1}
    assert main(["term", str(root)]) == 0
    assert column(root, "term.csv", "unmarked") == {"loglinear": 24, "": 1}


def test_the_demo_keeps_out_of_a_real_course(course):
    with pytest.raises(ValueError, match="in use"):
        demo.claim_folder(course.root)
