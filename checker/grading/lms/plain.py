"""Work that no LMS has named: a folder for each student, or a file for each."""

import re

from checker.datasets import canonical_id
from checker.grading.lms.system import Lms

ENDINGS = re.compile(r"(\.[A-Za-z]\w{0,4})?(?<!\.ipynb)$|\.ipynb(\.\w+)*$", re.IGNORECASE)
COPY_MARK = re.compile(r"(?i)(\s*\(\d\d?\)|([\s_-]+copy|[\s-]*の?コピー)(\s?\d\d?)?|-checkpoint)+$")
INSTRUCTORS_OWN = re.compile(r"(?i).*\.(csv|tsv|xlsx?)|readme(\.\w+)?|\..*")  # at the top level


class Folders(Lms):
    name = "folder"
    labels_are_numbers = False
    is_named_by_instructor = True


class LooseFiles(Lms):
    name = "file"
    labels_are_numbers = False

    def may_be_number(self, label: str) -> bool:
        return bool(re.fullmatch(r"[A-Za-z]*\d[A-Za-z\d]*", label))


def folder_key(name: str) -> str:
    return f"{Folders.name}:{canonical_id(name)}"


def file_label(file: str, assignment: str) -> str:
    """What a file's name says of its sender: "s01" in `loglinear_s01 (1).ipynb`."""
    stem = COPY_MARK.sub("", ENDINGS.sub("", file))
    return re.sub(re.escape(assignment), "", stem, flags=re.IGNORECASE).strip(" _-.")
