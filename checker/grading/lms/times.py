"""Times as people and LMSs write them. One whose zone is unclear is a span, never a guess."""

import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import cache
from typing import NamedTuple
from zoneinfo import ZoneInfo, available_timezones

from dateutil import parser

from checker.i18n import tr

ANY_ZONE = (timezone(timedelta(hours=14)), timezone(timedelta(hours=-12)))
OFFSET = re.compile(r"(?:UTC|GMT)?([+-])(\d\d?):?(\d\d)?")
ZONE_AT_END = re.compile(
    r"(.*\d:\d\d(?:\.\d+)?(?:\s*[AaPp][Mm])?)\s*((?![AaPp][Mm]$)[A-Za-z][\w/+:-]*|[+-][\d:]+)"
)
# 01/02/2027 is two different days, so the year comes first or the month is a word.
HAS_CLEAR_DATE = re.compile(r"^\d{4}[-/.]\d\d?[-/.]\d|^(?=.*[A-Za-z]{3}).*\b\d{4}\b")
JAPANESE = ((r"\([^)]*\)", " "), (r"\s*[年月]\s*", "-"), ("日", " "), ("時", ":"), ("分", ""))
UNITS = {
    365 * 86400: "years?|年|년|jahre?|años?|ans?|anos?|jaar",
    7 * 86400: "weeks?|w|週間?",
    86400: "days?|d|日間?|天|일|tage?n?|d[ií]as?|jours?|dag(?:en)?|giorn[oi]",
    3600: "hours?|hrs?|h|時間|小[时時]|시간|stunden?|horas?|heures?|u+r(?:en)?|or[ae]",
    60: "min[a-z]*|m|分[钟鐘間]?|분",
    1: "se[ckg][a-z]*|s|秒|초",
}
PIECE = re.compile(
    r"(\d+(?:\.\d+)?)\s*(?:{})(?![a-z])".format("|".join(map("({})".format, UNITS.values())))
)
UNKNOWN = 366 * 86400.0  # stands for "any number of seconds"


class Delay(NamedTuple):
    """The seconds by which work is late, at least and at most."""

    least: float
    most: float


@dataclass(frozen=True)
class Moment:
    earliest: datetime
    latest: datetime
    wall: datetime | None = None  # what the course's own clock showed, if no zone was written

    def after(self, due: "Moment") -> Delay:
        if self.wall and due.wall and self.latest - self.earliest > timedelta(hours=1):
            # Whatever its zone, both were read off the same clock.
            return Delay(*[(self.wall - due.wall).total_seconds()] * 2)
        spans = self.earliest - due.latest, self.latest - due.earliest
        return Delay(*(span.total_seconds() for span in spans))


def read_time(text: str, zone: tzinfo | None = None, is_deadline: bool = False) -> Moment:
    """A deadline lasts to the end of its minute, or of its day if no time is written."""
    clock = unicodedata.normalize("NFKC", text).replace("−", "-")
    for pattern, replacement in JAPANESE:
        clock = re.sub(pattern, replacement, clock)
    found = ZONE_AT_END.fullmatch(clock.strip())
    clock, written = found.groups() if found else (clock.strip(), "")
    try:
        if not HAS_CLEAR_DATE.search(clock):
            raise ValueError(clock)
        wall = _wall_time(clock, is_deadline)
        zones = _zones(written) if written else (zone,) if zone else ANY_ZONE
        # An hour occurs twice when the clocks go back.
        instants = [wall.replace(tzinfo=z, fold=f).astimezone(UTC) for z in zones for f in (0, 1)]
    except (ValueError, OverflowError) as error:
        message = tr("{text!r} is not a time. Write it like 2027-01-10 23:59.", text=text[:60])
        raise ValueError(message) from error
    return Moment(min(instants), max(instants), None if written else wall)


def _wall_time(clock: str, is_deadline: bool) -> datetime:
    clock, is_midnight = re.subn(r"(?<=[\sT])24:00", "00:00", clock)
    start, end = (
        parser.parse(clock, default=default, ignoretz=True)
        for default in (datetime(2000, 1, 1), datetime(2000, 2, 2, 23, 0, 59))
    )
    if start.date() != end.date():  # The month or the day is missing.
        raise ValueError(clock)
    end = end if start.hour == end.hour else end.replace(minute=59)
    return (end if is_deadline else start) + timedelta(days=is_midnight)


def read_zone(text: str) -> tzinfo:
    if found := OFFSET.fullmatch(text):
        offset = timedelta(hours=int(found[2]), minutes=int(found[3] or 0))
        if offset <= timedelta(hours=14):
            return timezone(offset if found[1] == "+" else -offset)
    elif text.upper() in ("Z", "UTC", "GMT"):
        return UTC
    elif "/" in text and text in _zone_names():
        return ZoneInfo(text)
    raise ValueError(
        tr("{text!r} is not a time zone. Write it like Asia/Tokyo or +09:00.", text=text[:60])
    )


def _zones(written: str) -> tuple[tzinfo, ...]:
    if written.isalpha() and written.upper() not in ("Z", "UTC", "GMT"):
        return tuple(_abbreviations().get(written.upper(), ANY_ZONE))
    return (read_zone(written),)


_zone_names = cache(available_timezones)


@cache
def _abbreviations() -> dict[str, set[tzinfo]]:
    """JST has one meaning; CST has three."""
    meanings = defaultdict(set)
    for name in _zone_names():
        for month in (1, 7):
            time = datetime(datetime.now(UTC).year, month, 1, tzinfo=ZoneInfo(name))
            meanings[time.strftime("%Z")].add(timezone(time.utcoffset() or timedelta()))
    return {name: set(zones) for name, zones in meanings.items()}


def split_duration(text: str) -> tuple[float, str]:
    """The seconds in such words as "1 day 10 hours", and whatever else the text holds."""
    text = unicodedata.normalize("NFKC", text).casefold()
    seconds = sum(
        float(number) * unit
        for number, *names in PIECE.findall(text)
        for unit, name in zip(UNITS, names, strict=True)
        if name
    )
    return seconds, PIECE.sub("", text).strip(" ,")
