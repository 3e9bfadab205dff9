"""Which records the grader trusts, after notebooks were run as students really run them."""

import base64
import json
import random

import pytest
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from checker.answers import Answer
from checker.grading.notebook.outputs import for_showing
from checker.grading.notebook.recorded import recorded
from checker.grading.notebook.repair import repair
from checker.recording.record import ATTRIBUTE, Record, read_records, shown
from checker.study import recording
from tests.grading.notebooks import RIGHT, Submission, source

SET_UP = ("set_up", "student_id", "data")


class Student(Submission):
    """A submission whose cells can be run, in any order, and keep their outputs."""

    def restart(self):
        self.shell = InteractiveShell(config=Config({"HistoryManager": {"enabled": False}}))
        self.shell.restore_sys_module_state()
        return self

    def run(self, *roles):
        for cell in map(self.__getitem__, roles) if roles else self.cells:
            if cell.cell_type == "code":
                with pytest.MonkeyPatch.context() as patch:
                    patch.setattr(recording, "shell", lambda: self.shell)
                    value = self.shell.run_cell(cell.source, store_history=True).result
                data = {"text/html": value._repr_html_()} if value is not None else None
                cell.outputs = [{"output_type": "display_data", "data": data}] * bool(data)
        return self

    def edit(self, role, text):
        self[role].source = text
        return self

    def read(self):
        return recorded(repair(json.loads(json.dumps(self.notebook)), source()))


def student(**texts):
    return Student(**texts).restart()


def values(found):
    return {name: answer.value for name, answer in found.current.items()}


HABITS = {
    "runs all": lambda s: s.run(),
    "runs all twice": lambda s: s.run().run(),
    "works over two days": lambda s: s.run().restart().run(*SET_UP, "answer_third", "third"),
    "runs a cell again": lambda s: s.run().run("answer_first", "data"),
    "adds a comment": lambda s: s.run().edit("answer_first", "# Mine\nfirst = base+1  \n"),
    "never runs a scratch cell": lambda s: s.run().add("print(first, nothing)", below="data"),
    "reuses a variable": lambda s: s.add("first = 'other'", below="second").run(),
    "copies a check": lambda s: s.duplicate("first", below="third").run(),
    "loses all metadata": lambda s: s.run().strip(),
    "deletes the data cell": lambda s: s.run().delete("data"),
    "types into the check": lambda s: (
        s.edit("answer_third", "third = ...")
        .edit("third", 'check("third", 4, form="number")')
        .run()
    ),
    "mends one answer at the end": lambda s: (
        s.edit("answer_third", "third = 0")
        .run()
        .edit("answer_third", "third = base")
        .run("answer_third", "third")
    ),
}


@pytest.mark.parametrize("habit", HABITS)
def test_ordinary_habits_need_no_run(habit):
    found = HABITS[habit](student()).read()
    assert (values(found), found.unknown, found.student_id) == (RIGHT, (), "A123")


ALL = "first second third"
FIXED, OTHER_ID = "first = base + 2", 'student_id = "B12345"'
STALE = {
    "never runs": (lambda s: s, ALL),
    "pastes in a book": (lambda s: s.run().add("x = 1\n" * 60_000, below="data"), ALL),
    "edits": (lambda s: s.run().edit("answer_second", "second = 11"), "second"),
    "edits a step": (lambda s: s.run().edit("answer_first", FIXED), "first second"),
    "edits and runs part": (
        lambda s: s.run().edit("answer_first", FIXED).run("answer_first", "first", "second"),
        "second",
    ),
    "takes an edit back": (
        lambda s: (
            s.run().edit("answer_third", "third = 9").run().edit("answer_third", "third = base")
        ),
        "third",
    ),
    "erases an answer": (lambda s: s.run().edit("answer_third", "third = ..."), "third"),
    "edits the ID": (lambda s: s.run().edit("student_id", OTHER_ID), ALL),
    "runs the new ID but not the data": (
        lambda s: s.run().edit("student_id", OTHER_ID).run("student_id", "answer_third", "third"),
        ALL,
    ),
    "makes easier data": (lambda s: s.edit("data", "base = 1").run(), ALL),
    "checks before the data exist": (
        lambda s: (
            s.edit("answer_third", "third = ...\nthird = base")
            .run()
            .restart()
            .run("set_up", "student_id", "answer_third", "third")
        ),
        "third",
    ),
    "answers below the check": (
        lambda s: s.edit("answer_third", "third = ...").add("third = 4", below="third").run(),
        "third",
    ),
    "is overruled by the placeholder": (
        lambda s: s.edit("answer_third", "third = base\nthird = ...").run(),
        "third",
    ),
}


@pytest.mark.parametrize("habit", STALE)
def test_an_answer_that_the_code_may_not_give_needs_a_run(habit):
    act, unknown = STALE[habit]
    assert act(student()).read().unknown == tuple(unknown.split())


@pytest.mark.parametrize("blank", ["third = ...  # Replace", "", "def third(a):\n    return ..."])
def test_a_blank_needs_no_run_even_if_its_cells_were_never_run(blank):
    found = student(answer_third=blank).run(
        *SET_UP, "answer_first", "first", "answer_second", "second"
    )
    assert (found.read().unknown, list(found.read().current)) == ((), ["first", "second"])


def test_an_id_that_was_asked_for_is_known_from_the_records():
    assert student(student_id="student_id = 'A1' + '23'").run().read().student_id == "A123"


def as_saved_by(front_end, notebook):
    """Each rewrites cells and outputs in its own way, but keeps the text of HTML."""
    for cell in notebook.cells:
        cell.source = cell.source.splitlines(keepends=True)
        for output in cell.get("outputs", ()):
            output["data"] = {mime: each.splitlines(True) for mime, each in output["data"].items()}
            if front_end == "colab":
                output["data"]["application/vnd.google.colaboratory.intrinsic+json"] = {"type": "x"}
        if front_end == "colab":
            cell.metadata = {"id": cell.pop("id"), "outputId": "1", "colab": {}}
            cell.execution_count = None
        if front_end == "windows":
            cell.source = [line.replace("\n", "\r\n") for line in cell.source]


@pytest.mark.parametrize("front_end", ["jupyter", "colab", "windows"])
def test_records_survive_saving(front_end):
    work = student(answer_first="step = 1\nfirst = base + step\n").run()
    as_saved_by(front_end, work.notebook)
    assert (values(work.read()), work.read().unknown) == (RIGHT, ())


def fields_of(work, role):
    html = work[role].outputs[0]["data"]["text/html"]
    return json.loads(base64.b64decode(html.split(f'{ATTRIBUTE}="')[1].split('"')[0]))


def html_of(raw):
    return f'<span {ATTRIBUTE}="{base64.b64encode(raw).decode()}"></span>'


@pytest.mark.parametrize(
    ("claim", "third", "unknown"),
    [
        ({"points": 99, "verdict": "correct"}, 4, ()),
        ({"answer": vars(Answer(7.0))}, 7, ()),
        ({"student_id": "B999"}, None, ("third",)),
        ({"question": "writing"}, None, ("third",)),
        ({"format": 2}, None, ("third",)),
    ],
)
def test_a_forged_record_can_claim_a_value_and_nothing_more(claim, third, unknown):
    work = student().run()
    forged = json.dumps(fields_of(work, "third") | claim).encode()
    work["third"].outputs[0]["data"]["text/html"] = html_of(forged)
    found = work.read()
    assert (values(found).get("third"), found.unknown, found.student_id) == (third, unknown, "A123")
    assert set(found.current) <= set(RIGHT)


ODDITIES = [
    *(None, True, -1, 10**400, 1e308, float("nan"), "", "\ud800", "<b>" * 999, [], {}, [[]]),
    *([1, [2]], [[1.0] * 3000] * 2, [["a", "a"]], [[None]], ["x"], {"a": {"b": 1}}, [{"a": 1}]),
    json.loads("[" * 200 + "]" * 200),
]


def mangled(value, chance):
    if isinstance(value, dict) and value and chance.random() < 0.85:
        key = chance.choice(list(value))
        rest = {name: each for name, each in value.items() if name != key}
        return rest if chance.random() < 0.1 else rest | {key: mangled(value[key], chance)}
    if isinstance(value, list) and value and chance.random() < 0.6:
        place = chance.randrange(len(value))
        return [*value[:place], mangled(value[place], chance), *value[place + 1 :]]
    return chance.choice(ODDITIES)


def test_a_damaged_record_is_passed_over_or_is_bounded_plain_data():
    chance, read = random.Random(1), 0
    table = Answer([[1.0, 2.0], [3.0, 4.0]], ["a", "b"], [["x", "y"], ["u", "v"]])
    whole = {"format": 1, "question": "q", "student_id": "A", "recipe": "r", "answer": vars(table)}
    for _ in range(3000):
        fields = mangled(whole, chance) if chance.random() < 0.4 else whole
        if fields is whole:
            fields = whole | {"answer": mangled(mangled(whole["answer"], chance), chance)}
        raw = bytearray(json.dumps(fields).encode())
        for _ in range(chance.choice([0, 0, 1, 5])):
            raw[chance.randrange(len(raw))] = chance.randrange(256)
        html = html_of(bytes(raw))
        cut = chance.randrange(len(html))
        for record in read_records(chance.choice([html, html, html[:cut] + html[cut + 1 :]])):
            read += 1
            assert isinstance(record, Record) and len(record.student_id or "") <= 200
            assert len((shown(record.answer) + (record.student_id or "")).encode()) < 300_000
            json.dumps(vars(record.answer), ensure_ascii=False).encode()
    assert read > 300  # Many get past the first checks.
    assert not list(read_records(html_of(b"[" * 100_000) + html_of(b" " * 10**6 + b"{}")))


def test_damaged_outputs_cost_only_themselves():
    chance, work = random.Random(2), student().run()
    kinds = [
        {"output_type": "stream", "name": "stdout", "text": ["a\n", "b"]},
        {"output_type": "error", "ename": "E", "evalue": "v", "traceback": ["t"]},
        {"output_type": "execute_result", "data": {"image/png": "AAAA", "text/html": ["<i>"]}},
    ]
    for _ in range(150):
        work["answer_first"].outputs = mangled([mangled(each, chance) for each in kinds], chance)
        repaired = repair(work.notebook, source())
        assert values(recorded(repaired)) == RIGHT
        for output in map(for_showing, repaired.notebook.cells[5].outputs):
            assert set(output.get("data", ())) <= {"text/plain", "image/png"}
