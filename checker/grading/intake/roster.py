"""The class, and finding in it whoever sent a submission."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from enum import IntEnum

from checker.datasets import canonical_id
from checker.grading.lms import system_of
from checker.grading.lms.system import Lms
from checker.grading.lms.table import Member, Table, squeezed, words


class Evidence(IntEnum):
    """What ties a submission to a line of the roster, weakest first."""

    NONE = 0
    NAME = 1
    NUMBER = 2
    LMS = 3


def name_forms(name: str) -> set[str]:
    """A name without spaces, family name first or last: Canvas writes "satoken"."""
    parts = words(name)
    return {"".join(parts[i:] + parts[:i]) for i in range(len(parts))}


class Roster:
    def __init__(
        self, members: Sequence[Member] = (), system: Lms | None = None, table: Table | None = None
    ) -> None:
        self.members = list(members)
        self.system, self.table = system, table  # for an LMS's own list
        self.sheet: Roster | None = None  # the LMS's list that the marks go back into
        self.owners: Mapping[str, Sequence[str]] = {}  # by gradebook id, as the instructor said
        self.by_id = {canonical_id(member.id): member for member in members if member.id}
        self._by_number = {canonical_id(self.number(member)): member for member in members}
        self._by_user = {member.user: member for member in members if member.user}
        self._by_login: dict[str, set[Member]] = defaultdict(set)
        self._by_name: dict[str, set[Member]] = defaultdict(set)
        self._groups: dict[str, list[Member]] = defaultdict(list)
        for member in members:
            for login in member.logins:
                for form in (login, login.partition("@")[0]):
                    self._by_login[canonical_id(form)].add(member)
            for form in name_forms(member.name):
                self._by_name[form].add(member)
            if member.group:
                self._groups[member.group].append(member)

    def number(self, member: Member) -> str:
        """What the reports call them."""
        return member.id or f"{self.system and self.system.name}-{member.user}"

    def member(self, number: str) -> Member | None:
        """By student number, or else by login."""
        key = canonical_id(number)
        return self._by_number.get(key) or _only(self._any(self._by_login, [key]))

    def covers(self, lms: Mapping[str, str]) -> bool:
        """Whether it should list a sender. A worksheet may be that of one section only."""
        is_worksheet = self.sheet is not None and self.table is self.sheet.table
        return not (is_worksheet and system_of(lms) is self.system) or lms["user"] in self._by_user

    def group(self, lms: Mapping[str, str], name: str) -> list[Member]:
        """Those who handed in together under `name`. An LMS drops some signs from a file name."""
        for form in (str, words, squeezed) if system_of(lms) is self.system else ():
            if len(found := [each for each in self._groups if form(each) == form(name)]) == 1:
                return self._groups[found[0]]
        return []

    def senders(self, lms: Mapping[str, str], name: str) -> list[Member]:
        """Whom the LMS itself says that a submission came from."""
        if self.system is None or system_of(lms) is not self.system:
            return []
        users = (self._by_user.get(lms.get(field, "")) for field in ("user", "label"))
        found = [user for user in users if user and self.system.is_sender(user, name)]
        return self.group(lms, name) or found[:1]

    def find(self, lms: Mapping[str, str], name: str) -> tuple[Member | None, Evidence]:
        """The one student who sent a submission, judged without the ID that they typed."""
        if self.group(lms, name):
            return None, Evidence.NONE
        if senders := self.senders(lms, name):
            return senders[0], Evidence.LMS
        labels = [canonical_id(lms[key]) for key in system_of(lms).number_fields if lms.get(key)]
        numbered = {self.by_id[each] for each in labels if each in self.by_id}
        if found := _only(numbered or self._any(self._by_login, labels)):
            return found, Evidence.NUMBER
        # Many sites put the student number into the name that they show.
        shown = name or lms.get("label", "")
        numbered = {self.by_id[word] for word in words(shown) if word in self.by_id}
        plain = "".join(word for word in words(shown) if word.isalpha())
        if found := _only(numbered or self._any(self._by_name, [squeezed(shown), plain])):
            return found, Evidence.NAME
        return None, Evidence.NONE

    def counterpart(self, other: Member) -> Member | None:
        """The same student, as another list has them."""
        keys = (other.id, *other.logins, *(login.partition("@")[0] for login in other.logins))
        if found := next(filter(None, map(self.member, filter(None, keys))), None):
            return found
        named = _only(self._any(self._by_name, [squeezed(other.name)]))
        return None if named and named.id and other.id else named  # Two numbers are two people.

    def knowing(self, sheet: "Roster") -> "Roster":
        """The same class, with the numbers and groups that an LMS's list gives them."""
        pairs = [(self.counterpart(theirs), theirs) for theirs in sheet.members]
        counts = Counter(ours for ours, _ in pairs)
        known = {ours: theirs for ours, theirs in pairs if counts[ours] == 1}

        def joined(ours: Member) -> Member:
            if (theirs := known.get(ours)) is None:
                return ours if self.system is sheet.system else replace(ours, user="", group="")
            names = {"id": ours.id or theirs.id, "name": ours.name or theirs.name}
            return replace(theirs, **names, logins=ours.logins + theirs.logins, row=ours.row)

        return Roster(list(map(joined, self.members)), sheet.system)

    @staticmethod
    def _any(index: Mapping[str, set[Member]], keys: list[str]) -> set[Member]:
        return {member for key in keys for member in index.get(key, ())}


def _only(members: set[Member]) -> Member | None:
    return next(iter(members)) if len(members) == 1 else None
