"""What grading asks of an LMS. Every method has a default that means "it has no such thing"."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from checker.grading.lms.outgoing import Errand, Output
from checker.grading.lms.table import Member, Table
from checker.grading.lms.times import Delay

Parts = tuple[str, ...]


@dataclass(frozen=True)
class Origin:
    """What the name of one file in a download says."""

    key: str  # the same in every download, and never shared by two senders
    sender: dict[str, str]  # "system", and as far as known "user", "label" and "late"
    name: str = ""
    file: Parts = ()  # its path in the sender's own folder
    serial: int = 0  # where the LMS counts hand-ins, a later one has a greater number
    length: int = 0  # of the part of the name that the LMS wrote


class Download(Protocol):
    """The files of a download, for a layout that names alone do not settle."""

    paths: Sequence[Parts]

    def typed_ids(self, paths: Iterable[Parts]) -> set[str]: ...

    def is_ours(self, folders: Iterable[Sequence[Parts]]) -> bool:
        """Whether most of the folders that hold a notebook hold the assignment being graded."""


class Lms:
    name = ""  # as receipts store it
    title = ""

    number_fields: tuple[str, ...] = ("label",)  # those of a sender that may be a student number
    labels_are_numbers = True  # if not, only where half the class typed theirs
    is_named_by_instructor = False  # such a folder keeps its name and its timestamp.txt
    dates_its_zips = False  # a later download of a student's work has a later date in the zip
    enclosed_sheet = ""  # the name of the class list that comes inside its download

    # Names in

    def origin(self, parts: Parts) -> Origin | None:
        """Judged from the first part of a path."""
        return None

    def made(self, download: Download) -> bool:
        """False where names that fit `origin` do so by accident."""
        return True

    def origins(self, download: Download) -> dict[Parts, Origin]:
        """For a layout that shows only in the whole download: every file to be taken."""
        return {}

    def sender(self, files: Sequence[Origin]) -> dict[str, str]:
        return files[0].sender

    def folder_name(self, sender: Mapping[str, str]) -> str:
        return sender.get("label") or sender.get("user", "")

    def may_be_number(self, label: str) -> bool:
        return True

    def hides(self, sender: Mapping[str, str]) -> bool:
        """Whether the download gives a code that the LMS's class list does not have."""
        return False

    # Its class list

    def wrote(self, table: Table) -> bool:
        """Whether the table, taken to begin at its `header` row, is this LMS's."""
        return False

    def members(self, table: Table) -> Iterator[Member]:
        yield from ()

    def require_fillable(self, table: Table, members: Sequence[Member]) -> None:
        pass

    def is_sender(self, member: Member, name: str) -> bool:
        """Whether work under `name` that bears the member's number is theirs."""
        return True

    def timing(self, table: Table, member: Member) -> dict[str, str]:
        """What the list says of their latest hand-in. "handed_in" is its time, as written."""
        return {}

    def delay(self, sender: Mapping[str, str]) -> Delay | None:
        """How late the LMS itself says that the work is; `sender` includes the timing."""
        return None

    # Sheets and zips out

    def hand_back(self, errand: Errand) -> Iterator[Output]:
        yield from ()
