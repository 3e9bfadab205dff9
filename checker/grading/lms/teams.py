"""Microsoft Teams: `STUDENT/ASSIGNMENT/Version 1/file`, for all of a class's assignments."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator

from checker.grading.lms.outgoing import Errand, Output
from checker.grading.lms.plain import INSTRUCTORS_OWN, folder_key
from checker.grading.lms.system import Download, Lms, Origin, Parts
from checker.i18n import tr

VERSION = re.compile(r"(?i)(?:versi[oó]ne?|versão|versie|バージョン|版本|버전)\s*(\d{1,4})")
DRAFTS = {"Working files", "作業ファイル", "作業中のファイル"}


class Teams(Lms):
    name, title = "teams", "Teams"
    labels_are_numbers = False

    def origins(self, download: Download) -> dict[Parts, Origin]:
        versions = {path: found for path in download.paths if (found := _version(path))}
        if not versions:
            return {}
        # In the folder of a single assignment, the student's name is just above the version.
        has_titles = all(depth > 1 for depth, _ in versions.values())
        if has_titles and len({path[depth - 2] for path, (depth, _) in versions.items()}) == 1:
            has_titles = len(download.typed_ids(versions)) < 2
        # One student's own "Version 1" must not hide the rest of a class.
        students = {path[: depth - has_titles] for path, (depth, _) in versions.items()}
        for path in download.paths:
            is_theirs = any(path[:depth] in students for depth in range(1, len(path)))
            if not (is_theirs or DRAFTS & set(path) or INSTRUCTORS_OWN.fullmatch(path[-1])):
                return {}
        by_title: dict[str, dict[Parts, Origin]] = defaultdict(dict)
        for path, (depth, version) in versions.items():
            student, title = path[depth - 2 : depth] if has_titles else (path[depth - 1], "")
            sender = {"system": self.name, "label": student}
            origin = Origin(folder_key(student), sender, student, path[depth + 1 :], version)
            by_title[title][path] = origin
        ours = [files for files in by_title.values() if download.is_ours(_by_student(files))]
        # If none is ours, intake refuses them all and says what they are.
        return {path: each for files in ours or by_title.values() for path, each in files.items()}

    def hand_back(self, errand: Errand) -> Iterator[Output]:
        errand.notes.append(
            tr(
                "Teams takes no upload. Type the marks from grades.xlsx into the assignment, and "
                "send each student their page from the course's feedback folder."
            )
        )
        yield from ()


def _version(path: Parts) -> tuple[int, int] | None:
    """How deep the version's folder lies, and its number."""
    for depth, part in enumerate(path[1:-1], 1):
        if found := VERSION.fullmatch(unicodedata.normalize("NFKC", part)):
            return depth, int(found[1])
    return None


def _by_student(files: dict[Parts, Origin]) -> list[list[Parts]]:
    folders = defaultdict(list)
    for path, origin in files.items():
        folders[origin.key].append(path)
    return list(folders.values())
