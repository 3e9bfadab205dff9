"""Whose each submission is, for the reports, and when the instructor should check.

What the LMS, the folder and the roster say outranks the ID that a student typed. A typed ID names
a submission only when nothing else does and nobody else has a claim to it.
"""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import islice

from checker.datasets import canonical_id
from checker.grading.intake.roster import Roster, name_forms
from checker.grading.lms import SYSTEMS, system_of
from checker.grading.lms.table import Member, squeezed, words
from checker.grading.results import Reason, Result
from checker.i18n import tr

LISTED = 5


@dataclass(frozen=True)
class Identity:
    student_id: str  # the student number as far as it is known, else the gradebook's id
    name: str
    members: tuple[Member, ...]  # their rows in the roster
    flags: tuple[Reason, ...]
    people: tuple[tuple[str, str], ...]  # the ID and name of everyone who gets the mark
    is_doubtful: bool = False  # it may be someone else's


@dataclass
class _Claim:
    result: Result
    typed: str  # canonical
    member: Member | None = None
    number: str = ""  # the student number that the roster, the LMS or the folder vouches for
    doubt: Reason | None = None

    @property
    def lms(self) -> Mapping[str, str]:
        lms, folder = self.result.lms, self.result.student_id
        if "label" in lms or folder.startswith(f"{lms.get('system')}-"):
            return lms
        return {**lms, "label": folder}  # The instructor named it, or a roster once vouched for it.


def identify(results: Iterable[Result], roster: Roster | None = None) -> dict[str, Identity]:
    """An identity for each gradebook id. No two have the same student ID or the same member."""
    roster = roster or Roster()
    claims = [_Claim(each, canonical_id(each.claimed_id)) for each in results if each.submitted]
    identities = _settled(claims, roster)
    settled = {canonical_id(person[0]) for each in identities.values() for person in each.people}
    claims = [claim for claim in claims if claim.result.student_id not in identities]
    _match_roster(claims, roster)
    _trust_labels(claims, roster)
    typists = defaultdict(list)
    for claim in claims:
        typists[claim.typed].append(claim)
    owners = {canonical_id(each.result.student_id): each for each in claims}
    owners |= {canonical_id(each.number): each for each in claims if each.number}
    for claim in claims:
        if claim.typed and not claim.number and len(typists[claim.typed]) == 1:
            _trust_typed(claim, owners.get(claim.typed, claim), roster)
    listed = Counter(canonical_id(_listed_id(claim)) for claim in claims) + Counter(settled)
    taken = {member for each in identities.values() for member in each.members}
    for claim in claims:
        key, student_id = claim.result.student_id, _listed_id(claim)
        flags = _flags(claim, typists[claim.typed], roster)
        is_second = listed[canonical_id(student_id)] > 1 or claim.member in taken
        if is_second:
            flags.append(_second_submission(student_id))
            student_id = key
        members = (claim.member,) if claim.member and claim.member not in taken else ()
        name = (claim.member.name if claim.member else "") or claim.result.name
        people, is_doubtful = ((student_id, name),), is_second or claim.doubt is not None
        flags = list(dict.fromkeys(flags))
        identities[key] = Identity(student_id, name, members, tuple(flags), people, is_doubtful)
    return identities


def _settled(claims: list[_Claim], roster: Roster) -> dict[str, Identity]:
    """The work whose owners the instructor has named, and then that of the LMS's groups."""
    identities, taken = {}, set()
    for claim in sorted(claims, key=lambda each: each.result.student_id not in roster.owners):
        key, name, flags = claim.result.student_id, claim.result.name, []
        if key in roster.owners:
            found = [(each, roster.member(each)) for each in roster.owners[key]]
        elif group := roster.group(claim.lms, name):
            found = [(roster.number(member), member) for member in group]
            flags = _group_flags(claim, group)
        else:
            continue
        is_alone = len(found) == 1
        found = [(roster.number(m) if m else each, m) for each, m in found]
        found = [(each, member) for each, member in found if canonical_id(each) not in taken]
        taken |= {canonical_id(each) for each, _ in found}
        people = tuple((each, (m and m.name) or (name if is_alone else "")) for each, m in found)
        members = tuple(member for _, member in found if member)
        shown = people[0] if len(people) == 1 else (key, name)
        identities[key] = Identity(*shown, members, tuple(flags), people)
    return identities


def _group_flags(claim: _Claim, group: list[Member]) -> list[Reason]:
    if not claim.typed:
        return [_no_id()] if claim.result.questions else []
    if not all(each.id for each in group) or any(claim.typed in _ids_of(each) for each in group):
        return []
    text = tr("The typed ID {typed} is that of nobody in the group.", typed=_shown(claim))
    return [Reason("mistyped_id", text, (claim.typed,))]


def _ids_of(member: Member) -> set[str]:
    """In an LMS's own list, the student number may stand in the column of logins."""
    return set(map(canonical_id, (member.id, *(member.logins if member.user else ()))))


def _no_id() -> Reason:
    return Reason("no_id", tr("No student ID was typed."))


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
    for system in SYSTEMS.values():
        sent = [claim for claim in claims if system_of(claim.lms) is system]
        agreeing = {field: _agreeing(sent, field, roster) for field in system.number_fields}
        field = max(agreeing, key=agreeing.__getitem__)
        typing = sum(bool(each.typed) for each in sent)
        if system.labels_are_numbers or 2 * agreeing[field] >= max(1, typing):
            for claim in sent:
                label = claim.lms.get(field, "")
                if system.may_be_number(label) and not claim.number:
                    claim.number = label


def _agreeing(group: list[_Claim], field: str, roster: Roster) -> int:
    labels = ((canonical_id(claim.lms.get(field)), claim.typed) for claim in group)
    return sum(bool(label) and (label == typed or label in roster.by_id) for label, typed in labels)


def _trust_typed(claim: _Claim, owner: _Claim, roster: Roster) -> None:
    member = roster.by_id.get(claim.typed)
    # An LMS's list may show no student numbers, and logins that are made of them.
    named = roster.member(claim.typed)
    if owner is not claim or (claim.member and named and named != claim.member):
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
    elif not system_of(claim.lms).is_named_by_instructor:
        claim.number = unicodedata.normalize("NFKC", str(claim.result.claimed_id)).strip()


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
    return f'"{str(claim.result.claimed_id).strip()[:40]}"'


def _flags(claim: _Claim, typists: list[_Claim], roster: Roster) -> list[Reason]:
    flags = [claim.doubt] if claim.doubt else []
    if not claim.typed and claim.result.questions:
        flags.append(_no_id())
    # Where the LMS makes a copy of a group's work for each member, they all bear one member's ID.
    group = claim.member.group if claim.member else ""
    partners = [member for member in roster.members if member.group == group] if group else []
    theirs = {canonical_id(claim.number)}.union(
        *map(_ids_of, filter(None, [claim.member, *partners]))
    )
    if claim.typed and claim.number and claim.typed not in theirs:
        typed, number = _shown(claim), claim.number
        if claim.member:
            flag = tr("The typed ID {typed} is not the roster's, {id}.", typed=typed, id=number)
        else:
            flag = tr("The typed ID {typed} is not the sender's, {id}.", typed=typed, id=number)
        flags.append(Reason("mistyped_id", flag, (claim.typed,)))
    rivals = (each.result for each in typists if each is not claim and each.member not in partners)
    if claim.typed and (others := list(islice(rivals, LISTED + 1))):
        names = [f"{r.name} ({r.student_id})" if r.name else r.student_id for r in others[:LISTED]]
        text = tr(
            "The typed ID {typed} is shared with {others}.",
            typed=_shown(claim),
            others=", ".join(names + ["…"] * (len(others) > LISTED)),
        )
        sharers = (each.student_id for each in others[:LISTED])
        flags.append(Reason("shared_id", text, tuple(sharers)))
    if roster.members and not claim.member and not claim.doubt and roster.covers(claim.lms):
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
