from datetime import UTC, datetime, timedelta

import pytest
from nbgrader.utils import parse_utc

from checker.grading.gradebook.lateness import nbgraders_due_date
from checker.grading.lms.times import read_time, read_zone

NOON = datetime(2027, 1, 10, 12, tzinfo=UTC)


@pytest.mark.parametrize(
    "text",
    [
        "2027-01-10 12:00:00.000000 UTC",
        "2027-01-10T12:00Z",
        "2027-01-10 21:00:00.000000 JST",
        "2027-01-10T21:00+09:00",
        "2027-01-10 07:00 -0500",
        "2027-01-10 20:00:00 +08",
        "2027-01-10 17:30 UTC+5:30",
        "2027/1/10 7:00 AM America/New_York",
        "２０２７年１月１０日（日）２１時００分 JST",
    ],
)
def test_a_time_with_its_zone_is_one_instant(text):
    moment = read_time(text)
    assert moment.earliest == moment.latest == NOON


@pytest.mark.parametrize(
    ("text", "before", "after"),
    [
        ("2027-01-10 12:00", 14, 12),
        ("2027-01-10 12:00 XYZ", 14, 12),
        ("2027-01-10 12:00 CST", 8, 6),
    ],
)
def test_a_time_whose_zone_is_unclear_is_a_span(text, before, after):
    moment, hour = read_time(text), timedelta(hours=1)
    assert (moment.earliest, moment.latest) == (NOON - before * hour, NOON + after * hour)


@pytest.mark.parametrize(
    ("due", "seconds"),
    [
        ("2027-01-10 23:59", 61),
        ("2027-01-10", 61),
        ("2027-01-10 24:00", 1),
        ("10 Jan 2027 11 pm", 3601),
    ],
)
def test_two_times_from_one_clock_need_no_zone(due, seconds):
    handed_in = read_time("Monday, 11 January 2027, 12:01 AM")
    assert handed_in.after(read_time(due, is_deadline=True)) == (seconds, seconds)


@pytest.mark.parametrize(
    "text", ["01/02/2027 12:00", "Tuesdayish", "January 2027", "2027-02-30", "23:59"]
)
def test_what_is_no_clear_time_is_refused(text):
    with pytest.raises(ValueError, match="not a time"):
        read_time(text)


@pytest.mark.parametrize("text", ["EST", "Tokyo", "+25:00", "../etc/x"])
def test_what_is_no_clear_zone_is_refused(text):
    with pytest.raises(ValueError, match="not a time zone"):
        read_zone(text)


@pytest.mark.parametrize("clock", ["23:59", "23:59:59", "00:00", "17:00", "09:30"])
def test_no_offset_that_nbgrader_misreads_makes_work_late(clock):
    for offset in (*(f"{hours:+03}00" for hours in range(-12, 15)), "-0330", "+0530"):
        typed = f"2027-01-10 {clock} {offset}"
        meant, due = datetime.fromisoformat(typed.replace(f" {offset}", offset)), parse_utc(typed)
        assert nbgraders_due_date(due).latest >= meant, typed
        rightly_read = nbgraders_due_date(meant.astimezone(UTC).replace(tzinfo=None))
        assert rightly_read.earliest == rightly_read.latest == meant, typed
