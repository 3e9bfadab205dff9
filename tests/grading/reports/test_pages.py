import re
from dataclasses import replace
from html.parser import HTMLParser

import pytest
from nbformat import v4

from checker.answers import Verdict
from checker.grading.reports import feedback_page, write_reports
from checker.grading.reports.prose import formula
from checker.grading.reports.summary import distribution
from checker.grading.reports.teaching import topics_to_teach
from checker.grading.results import QuestionResult, Reason
from checker.i18n import using_language
from tests.grading.downloads import NAME, new_course, result, roster_of, source, write_files

PEARSON = Verdict("incorrect", "Use the `log`.", "pearson", "Pearson's X² for G²")
RIGHT = QuestionResult("g2", 4, section="Chapter 9", verdict=Verdict("correct"), auto_points=4)
WRONG = replace(RIGHT, verdict=PEARSON, auto_points=0, answer="16.07")
FOLLOWED = QuestionResult(
    "p", 3, verdict=Verdict("correct", "It keeps its marks."), followed_through=True, auto_points=3
)
ESSAY = QuestionResult("essay", 3, by_hand=True, answer="Age explains it.")
HOSTILE = (
    '"><script>alert(1)</script><img src=x onerror=alert(1)></style></pre></title>`<b id=x>`\n\n'
    "![a](http://example.invalid/a) [b](javascript:alert(1)) <http://example.invalid> "
    '$<script>x^{<img src=x>}$ {{ 7 * 7 }}\n\n```" onclick="x\ny\n```\n\n$$a$$ (<i id=y>)'
)


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self._texts = [], []
        self.feed(re.sub(r"<style>.*?</style>", "", html, count=1, flags=re.DOTALL))
        self.text = " ".join("".join(self._texts).split())

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self._texts.append(data)

    def values(self, attribute):
        return [each[attribute] for _, each in self.tags if attribute in each]


def report(course, results, roster=None):
    return Page(write_reports(course, NAME, results, roster).read_text(encoding="utf-8"))


def test_feedback_names_the_mistake_and_shows_what_the_instructor_did():
    essay = replace(ESSAY, manual_points=2, comment="Name a confounder.")
    marked = result("s01", "s01", questions=(WRONG, FOLLOWED, essay), late_penalty=1)
    text = Page(feedback_page(replace(marked, notes=("A cell was restored.",)), None)).text
    for part in (
        *("4 / 10", "✗ Incorrect 0 / 4", "16.07", "Pearson's X² for G²", "Read again: Chapter 9"),
        *("↪ Follow-through 3 / 3", "It keeps its marks.", "2 / 3", "Name a confounder."),
        *("Age explains it.", "handing in late: 1", "A cell was restored."),
        "Use the log.",
    ):
        assert part in text


def test_feedback_shows_the_students_code_output_and_plots():
    outputs = [
        v4.new_output("stream", text="\x1b[31mprinted\x1b[0m" + "x" * 10**6),
        v4.new_output("display_data", {"image/png": "AAAA\n", "text/plain": "<Figure>"}),
        v4.new_output("error", ename="NameError", evalue="no g3", traceback=["/keys/secret.py"]),
    ]
    cells = [v4.new_markdown_cell("My **note**"), v4.new_code_cell("g2 = 1 < 2", outputs=outputs)]
    html = feedback_page(result("s01", "s01"), v4.new_notebook(cells=cells))
    page = Page(html)
    assert all(part in page.text for part in ("My note", "g2 = 1 < 2", "printedx", "no g3"))
    assert page.values("src") == ["data:image/png;base64,AAAA"]
    assert "secret" not in html and len(html) < 50_000


def test_feedback_holds_no_hidden_test_and_no_other_student():
    flagged = result("s01", "s01", reasons=(Reason("no_id", "The typed ID is shared with s02."),))
    html = feedback_page(flagged, source())
    assert "provisional" in html
    assert not any(part in html for part in ("s02", "HIDDEN TESTS", "in_kernel"))


def test_unmarkable_work_shows_no_score():
    text = Page(feedback_page(result("s01", points=None), None)).text
    assert "no score yet" in text and "/ 10" not in text


def test_nothing_from_a_student_can_run_or_fetch(tmp_path):
    verdict = Verdict("incorrect", *[HOSTILE] * 4)
    question = replace(WRONG, verdict=verdict, answer=HOSTILE, comment=HOSTILE, title=HOSTILE)
    texts = {"name": HOSTILE, "reasons": (Reason("no_id", HOSTILE),), "notes": (HOSTILE,)}
    hostile = result('"><i id=z>', HOSTILE, questions=(question,), **texts)
    kinds = ("text/html", "text/plain", "text/markdown", "application/javascript", "image/png")
    outputs = [v4.new_output("display_data", {kind: HOSTILE}) for kind in (*kinds, "image/svg+xml")]
    cells = [v4.new_markdown_cell(HOSTILE), v4.new_raw_cell(HOSTILE)]
    notebook = v4.new_notebook(cells=[*cells, v4.new_code_cell(HOSTILE, outputs=outputs)])
    for page in (Page(feedback_page(hostile, notebook)), report(new_course(tmp_path), [hostile])):
        assert "<script>alert(1)</script>" in page.text
        assert not {"script", "iframe", "link", "object", "svg"} & {tag for tag, _ in page.tags}
        assert not [name for _, each in page.tags for name in each if name.startswith("on")]
        assert not {"x", "y", "z"} & set(page.values("id"))
        assert all(each.startswith("data:image/svg+xml;base64,") for each in page.values("src"))
        assert set(page.values("href")) <= {"grades.csv", "grades.xlsx"}
        assert page.values("content")[0].startswith("default-src 'none'; img-src data:;")


def test_the_class_report_in_order(tmp_path):
    course = new_course(tmp_path)
    write_files(course.feedback("s01", NAME).parent, {f"{NAME}.html": ""})
    answers = {"s01": RIGHT, "s02": WRONG, "s03": WRONG, "s04": replace(WRONG, manual_points=2)}
    results = [result(key, key, questions=(q, FOLLOWED, ESSAY)) for key, q in answers.items()]
    results.append(result("s05", points=None, reasons=(Reason("no_id", "a.pdf is a PDF."),)))
    page = report(course, results, roster_of(tmp_path, "id\ns01\ns02\ns03\ns04\ns05\ns06\n"))
    parts = [
        *("Review queue", "s05", "a.pdf is a PDF.", "Not handed in s06", "not marked yet: 4"),
        "Mean 4.5, median 4, lowest 3, highest 7, out of 10",
        *("g2 38%", "p 100%", "essay –", "What to teach again Chapter 9"),
        *("went wrong here: 3 of 4", "3 Pearson's X² for G² g2", "All students", "s02"),
    ]
    assert re.search(".*".join(map(re.escape, parts)), page.text)
    [link] = [each for each in page.values("href") if "feedback" in each]
    assert (course.reports(NAME) / link).resolve() == course.feedback("s01", NAME).resolve()


def test_a_blank_essay_is_unanswered_and_makes_no_average(tmp_path):
    course, blank = new_course(tmp_path), replace(ESSAY, answer="", auto_points=0)

    def row(*essays):
        results = [result(f"s{n}", questions=(RIGHT, essay)) for n, essay in enumerate(essays)]
        return report(course, results).text.partition("essay ")[2].replace(" ", "")

    assert row(blank, ESSAY).startswith("–·····1·1")
    assert row(blank, ESSAY, replace(ESSAY, manual_points=3)).startswith("50%")
    assert row(blank).startswith("0%")


@pytest.mark.parametrize("results", [[], [result("s01", points=None)]])
def test_a_class_with_no_scores_has_a_report(tmp_path, results):
    text = report(new_course(tmp_path), results).text
    assert "Review queue" in text and "Score distribution" not in text


def test_the_pages_are_in_the_courses_language(tmp_path):
    marked = result("007", "007", questions=(replace(RIGHT, section=""), ESSAY))
    with using_language("ja"):
        feedback = Page(feedback_page(marked, None))
    for page in (feedback, report(new_course(tmp_path, "ja"), [marked])):
        english = set(re.findall("[A-Za-z]{3,}", page.text)) - {"Age", "explains", "essay", NAME}
        assert english <= {"grades", "csv", "xlsx", "desk", "workbook", "grade"}
        assert page.values("lang") == ["ja"]


@pytest.mark.parametrize("maximum", [0.5, 10, 24, 25, 100, 1000])
def test_every_score_falls_into_one_of_a_few_bins(maximum):
    bins = distribution([0, maximum / 3, maximum, maximum + 2], maximum).bins
    assert sum(count for _, count in bins) == 4 and len(bins) <= 25


def test_formulas_are_readable_without_mathjax():
    assert "λ<sup>AB</sup><sub>11</sub> ≥ G<sup>2</sup>" in formula(r"\lambda^{AB}_{11} \ge G^2")


@pytest.mark.parametrize(
    ("question", "points", "said", "unsaid"),
    [
        (WRONG, 4, ["✎ Marked by the instructor 4 / 4"], ["Correct", "Pearson", "Read again"]),
        (WRONG, 2, ["✎ Marked by the instructor 2 / 4", "Pearson", "Read again"], ["Partial"]),
        (FOLLOWED, 0, ["✎ Marked by the instructor 0 / 3"], ["keeps its marks", "Incorrect"]),
    ],
)
def test_feedback_never_contradicts_an_override(question, points, said, unsaid):
    overridden = result("s01", "s01", questions=(replace(question, manual_points=points),))
    text = Page(feedback_page(overridden, None)).text
    assert all(part in text for part in said) and not any(part in text for part in unsaid)


def test_what_to_teach_again_ignores_blanks_and_follows_the_idea():
    logs = replace(PEARSON, mistake_title="Base-10 logarithms", section="Chapter 5")
    blank = replace(WRONG, id="meaning", section="Chapter 8", verdict=Verdict("unanswered"))
    slips = [replace(WRONG, verdict=logs)] * 2 + [WRONG, replace(WRONG, manual_points=4)]
    results = [result(f"s{n}", questions=(slip, blank)) for n, slip in enumerate(slips)]
    ranked = [(topic["section"], topic["students"]) for topic in topics_to_teach(results)]
    assert ranked == [("Chapter 5", 2), ("Chapter 9", 1)]
    assert "Read again: Chapter 5" in Page(feedback_page(results[0], None)).text
