"""Whose each submission is, for the reports, and when the instructor should check.

What the LMS, the folder and the roster say outranks the ID that a student typed. A typed ID names
a submission only when nothing else does and nobody else has a claim to it.
"""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from checker.datasets import canonical_id
from checker.grading.intake.roster import Member, Roster, name_forms, squeezed, words
from checker.grading.results import Reason, Result
from checker.i18n import tr

LISTED = 5


@dataclass(frozen=True)
class Identity:
    student_id: str  # the student number as far as it is known, else the gradebook's id
    name: str
    member: Member | None
    flags: tuple[Reason, ...]


@dataclass
class _Claim:
    result: Result
    typed: str  # canonical
    member: Member | None = None
    number: str = ""  # the student number that the roster, the LMS or the folder vouches for
    doubt: Reason | None = None

    @property
    def lms(self) -> Mapping[str, str]:
        lms, folder = self.result.lms or {"system": "folder"}, self.result.student_id
        if "label" in lms or folder.startswith(f"{lms['system']}-"):
            return lms
        return {**lms, "label": folder}  # for Moodle and Canvas, a roster once vouched for it


def identify(results: Iterable[Result], roster: Roster | None = None) -> dict[str, Identity]:
    """An identity for each gradebook id. No two have the same student ID or the same member."""
    roster = roster or Roster()
    claims = [_Claim(each, canonical_id(each.typed_id)) for each in results if each.submitted]
    _match_roster(claims, roster)
    _trust_labels(claims, roster)
    typists = defaultdict(list)
    for claim in claims:
        typists[claim.typed].append(claim.result)
    owners = {canonical_id(each.result.student_id): each for each in claims}
    owners |= {canonical_id(each.number): each for each in claims if each.number}
    for claim in claims:
        if claim.typed and not claim.number and len(typists[claim.typed]) == 1:
            _trust_typed(claim, owners.get(claim.typed, claim), roster)
    listed = Counter(canonical_id(_listed_id(claim)) for claim in claims)
    identities = {}
    for claim in claims:
        key, student_id = claim.result.student_id, _listed_id(claim)
        flags = _flags(claim, typists[claim.typed], roster)
        if listed[canonical_id(student_id)] > 1:
            flags.append(_second_submission(student_id))
            student_id = key
        name = (claim.member.name if claim.member else "") or claim.result.name
        identities[key] = Identity(student_id, name, claim.member, tuple(dict.fromkeys(flags)))
    return identities


def _match_roster(claims: list[_Claim], roster: Roster) -> None:
    """Where several submissions point at one member, only a clear winner gets them."""
    rivals = defaultdict(list)
    for claim in claims:
        member, evidence = roster.find(claim.lms, claim.result.name)
        if member:
            rivals[member].append(((evidence, claim.typed == canonical_id(member.id)), claim))
    for member, ranked in rivals.items():
        best = max(rank for rank, _ in ranked)
        winners = [claim for rank, claim in ranked if rank == best]
        for _, claim in ranked:
            if len(winners) == 1 and claim is winners[0]:
                claim.member, claim.number = member, member.id
            if len(ranked) > 1 and (len(winners) > 1 or claim is not winners[0]):
                claim.doubt = _second_submission(member.id or member.name)


def _second_submission(owner: str) -> Reason:
    text = tr("Another submission also belongs to {id}.", id=owner)
    return Reason("second_submission", text, (owner,))


def _trust_labels(claims: list[_Claim], roster: Roster) -> None:
    """Folder and file names count as student numbers where the class shows that they are."""
    for system in ("folder", "file", "manaba", "moodle", "canvas"):
        group = [claim for claim in claims if claim.lms["system"] == system]
        # A manaba site may put the user ID before the student number.
        fields = ("label", "user") if system == "manaba" else ("label",)
        agreeing, field = max((_agreeing(group, each, roster), each == "label") for each in fields)
        typing = sum(bool(each.typed) for each in group)
        if system in ("folder", "file") and 2 * agreeing < max(1, typing):
            continue
        for claim in group:
            label = claim.lms.get("label" if field else "user", "")
            is_number = system != "file" or re.fullmatch(r"[A-Za-z]*\d[A-Za-z\d]*", label)
            if is_number and not claim.number:
                claim.number = label


def _agreeing(group: list[_Claim], field: str, roster: Roster) -> int:
    labels = ((canonical_id(claim.lms.get(field)), claim.typed) for claim in group)
    return sum(bool(label) and (label == typed or label in roster.by_id) for label, typed in labels)


def _trust_typed(claim: _Claim, owner: _Claim, roster: Roster) -> None:
    member = roster.by_id.get(claim.typed)
    if owner is not claim or (member and claim.member):
        text = tr("The typed ID {typed} belongs to another student.", typed=_shown(claim))
        claim.doubt = Reason("others_id", text, (claim.typed,))
    elif member and _names_clash(claim.result.name, member.name):
        text = tr(
            "The typed ID {typed} is that of {name} on the roster.",
            typed=_shown(claim),
            name=member.name,
        )
        claim.doubt = Reason("others_id", text, (claim.typed,))
    elif member:
        claim.member, claim.number, claim.doubt = member, member.id, None
    elif claim.lms["system"] != "folder":
        claim.number = unicodedata.normalize("NFKC", str(claim.result.typed_id)).strip()


def _names_clash(shown: str, listed: str) -> bool:
    """A name in kanji says nothing against one in Latin letters, nor does a middle name."""
    if not shown or not listed or _is_latin(shown) != _is_latin(listed):
        return False
    ours, theirs = set(words(shown)), set(words(listed))
    return not (squeezed(shown) in name_forms(listed) or ours <= theirs or theirs <= ours)


def _is_latin(name: str) -> bool:
    return max(name) < "\u2e80"


def _listed_id(claim: _Claim) -> str:
    return claim.number or claim.result.student_id


def _shown(claim: _Claim) -> str:
    return f'"{str(claim.result.typed_id).strip()[:40]}"'


def _flags(claim: _Claim, typists: list[Result], roster: Roster) -> list[Reason]:
    flags = [claim.doubt] if claim.doubt else []
    if not claim.typed and claim.result.questions:
        flags.append(Reason("no_id", tr("No student ID was typed.")))
    # In an LMS's own list, the student number may stand in the column of logins.
    logins = claim.member.logins if claim.member and roster.system else ()
    theirs = map(canonical_id, (claim.number, *logins))
    if claim.typed and claim.number and claim.typed not in theirs:
        typed, number = _shown(claim), claim.number
        if claim.member:
            flag = tr("The typed ID {typed} is not the roster's, {id}.", typed=typed, id=number)
        else:
            flag = tr("The typed ID {typed} is not the sender's, {id}.", typed=typed, id=number)
        flags.append(Reason("mistyped_id", flag, (claim.typed,)))
    if claim.typed and len(typists) > 1:
        others = [
            f"{each.name} ({each.student_id})" if each.name else each.student_id
            for each in typists[: LISTED + 1]
            if each is not claim.result
        ]
        names = ", ".join(others[:LISTED] + ["…"] * (len(typists) > LISTED + 1))
        text = tr(
            "The typed ID {typed} is shared with {others}.", typed=_shown(claim), others=names
        )
        sharers = (each.student_id for each in typists[: LISTED + 1] if each is not claim.result)
        flags.append(Reason("shared_id", text, tuple(sharers)))
    if roster.members and not claim.member and not claim.doubt:
        flags.append(Reason("not_on_roster", _not_on_roster(_listed_id(claim), roster)))
    return flags


def _not_on_roster(student_id: str, roster: Roster) -> str:
    short = student_id.lstrip("0")
    if short != student_id and short in roster.by_id:
        return tr(
            "{id} is not on the roster, but {short} is. Did Excel drop the leading zeros?",
            id=student_id,
            short=short,
        )
    return tr("{id} is not on the roster.", id=student_id)
