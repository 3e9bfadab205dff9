"""A simulated class's week as Moodle hands it over: the zip and the grading worksheet."""

import json
import random
import re
from collections.abc import Mapping
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from checker.grading.course import write_whole
from checker.grading.reports.marking_aids import Aids
from checker.grading.reports.sheets import csv_bytes
from checker.grading.setup.simulation import Notebook, Simulator

HEADINGS = (
    *("Identifier", "Full name", "ID number", "Status", "Grade", "Maximum Grade"),
    *("Grade can be changed", "Last modified (submission)", "Last modified (grade)"),
    "Feedback comments",
)
SENTENCE_END = re.compile(r"(?<=\.\s)|(?<=。)")


def written_up(simulator: Simulator, notebook: Notebook, seed: str) -> Notebook:
    """Each written answer becomes some of the model answer's sentences."""
    chance, aids = random.Random(seed), Aids(simulator.course, simulator.name)
    for cell in notebook["cells"]:
        role = cell["metadata"].get("nbgrader", {})
        if cell["cell_type"] == "markdown" and role.get("solution"):
            model = aids.guide(role["grade_id"], role["points"]).model_answer
            sentences = [
                each for each in SENTENCE_END.split(model) if each.strip() and "**" not in each
            ]
            kept = [each for each in sentences if chance.random() < 0.75] or sentences[:1]
            cell["source"] = "".join(kept).strip() or model
    return notebook


def moodle_download(
    stem: Path, names: Mapping[str, str], work: Mapping[str, Mapping[str, Notebook | bytes]]
) -> tuple[Path, Path]:
    """`names` has everyone by student number, and `work` the files of those who handed in."""
    download, worksheet = stem.with_suffix(".zip"), stem.with_suffix(".csv")
    participants = {student_id: number for number, student_id in enumerate(names, 101)}
    rows = [
        [
            *(f"Participant {participants[student_id]}", name, student_id),
            "Submitted for grading" if student_id in work else "No submission",
            *("", "100.00", "Yes", "-", "-", ""),
        ]
        for student_id, name in names.items()
    ]
    write_whole(worksheet, csv_bytes([HEADINGS, *rows]))
    with ZipFile(download, "w", ZIP_DEFLATED) as archive:
        for student_id, files in work.items():
            folder = f"{names[student_id]}_{participants[student_id]}_assignsubmission_file"
            for file, content in files.items():
                data = content if isinstance(content, bytes) else json.dumps(content)
                archive.writestr(f"{folder}/{file}", data)
    return download, worksheet
