"""A record: one answer as plain data, inside the output of its `check`.

It is an attribute of the output's HTML, which every front end saves as it came. They treat JSON,
metadata and types of their own less alike, and JavaScript has no NaN.
"""

import json
import re
from base64 import b64decode, b64encode
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from numbers import Integral

import numpy as np

from checker.answers import Answer
from checker.answers.cases import DRAWS, RESULTS, medians
from checker.i18n import tr
from checker.recording.recipes import Recipe

FORMAT = 1
STUDENT_ID = "student_id"
MAX_ID, MAX_ENCODED = 200, 400_000
ATTRIBUTE = "data-workbook-record"
FOUND = re.compile(rf'{ATTRIBUTE}="([A-Za-z0-9+/=]{{1,{MAX_ENCODED}}})"')


@dataclass(frozen=True)
class Record:
    question: str
    student_id: str | None  # whose data it was made on
    recipe: str  # see `full_recipe`
    answer: Answer

    def html(self) -> str:
        fields = json.dumps({"format": FORMAT, **asdict(self)}, separators=(",", ":"))
        encoded = b64encode(fields.encode()).decode()
        return f'<span {ATTRIBUTE}="{encoded}"></span>' if len(encoded) <= MAX_ENCODED else ""


def full_recipe(value: str, student_id: Recipe) -> str:
    """With the ID's own, because a typed answer depends on the data as well."""
    return f"{value}.{student_id.digest}"


def id_text(student_id: object) -> str | None:
    if not isinstance(student_id, str | Integral):
        return None
    return str(student_id)[:MAX_ID].encode(errors="replace").decode()


def read_answer(fields: object) -> Answer:
    """From JSON that is not trusted. A lone surrogate could not be written to a page."""
    try:
        text = json.dumps(fields, ensure_ascii=False).encode(errors="replace")
        return Answer.from_json(json.loads(text))
    except RecursionError:
        return Answer(foreign="object")


def read_records(html: str) -> Iterator[Record]:
    """`html` may be anything. What is damaged, or of a later format, is passed over."""
    for encoded in FOUND.findall(html):
        try:
            fields = json.loads(b64decode(encoded))
        except (ValueError, RecursionError):
            continue
        match fields:
            case {
                "format": version,
                "question": str(question),
                "student_id": str() | None as student_id,
                "recipe": str(recipe),
                "answer": {"value": _, "variables": _, "levels": _, "foreign": _} as answer,
            } if version == FORMAT:
                yield Record(question, id_text(student_id), recipe, read_answer(answer))


def shown(value: object) -> str:
    """An answer or a right value, as the student and the instructor see it."""
    answer = Answer.of(value)
    if answer.foreign is not None or answer.is_blank:
        return answer.foreign or ""
    match value := answer.single:
        case [str(tag), *results] if tag in (RESULTS, DRAWS):  # a function's
            lines = (_result(each, tag).replace("\n", "")[:200] for each in results)
            return "\n".join(f"({number}) → {line}" for number, line in enumerate(lines, 1))
    if isinstance(value, list):
        cells = np.array(value, dtype=object)
        return np.array2string(cells, separator=", ", threshold=200, formatter={"all": _item})
    return _item(value)


def _result(result: object, tag: str) -> str:
    if tag == DRAWS and isinstance(result, list):
        return tr("draws whose median is {median}", median=shown(medians(result)))
    return shown(result)


def _item(value: object) -> str:
    return f"{value:.7g}" if isinstance(value, float) else repr(value)
