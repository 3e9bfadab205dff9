import glob
import io
import re
import stat
import struct
import unicodedata
import zipfile
from itertools import count
from pathlib import Path

import pytest

from checker.grading.intake import choose_notebook, entries
from tests.grading.downloads import (
    NAME,
    attempt,
    blank,
    collect,
    contents,
    new_course,
    other_attempt,
    source,
    write_files,
    write_zip,
)

A, B = attempt("s01"), attempt("s02")
KEN, YUI = "Ken Sato_11_assignsubmission_file", "Yui Ito_12_assignsubmission_file"


@pytest.fixture
def course(tmp_path):
    return new_course(tmp_path)


def take(course, files, roster=None):
    return collect(course, NAME, write_zip(course.root.parent / "download.zip", files), roster)


def written(folder, text):
    return write_files(folder, {"roster.csv": text}) / "roster.csv"


def typed_ids(submissions):
    """For each folder, the ID in the notebook that would be graded."""
    choices = {each.student_id: choose_notebook(each.folder, source()) for each in submissions}
    return {
        key: choice.notebook and re.search(r'student_id = "(.*?)"', str(choice.notebook))[1]
        for key, choice in choices.items()
    }


MOODLE, CANVAS, PLAIN = ("moodle-11", "moodle-12"), ("canvas-11", "canvas-12"), ("s01", "s02")
LAYOUTS = {
    "moodle": (f"{KEN}/a.ipynb", f"{YUI}/a.ipynb", MOODLE),
    "moodle, trailing _": (f"{KEN}_/a.ipynb", f"{YUI}_/sub/a.ipynb", MOODLE),
    "moodle, flat": (f"{KEN}_a.ipynb", f"{YUI}_my_1_2_a.ipynb", MOODLE),
    "moodle, posing": (f"{KEN}_a.ipynb", f"{YUI}_{KEN}_a.ipynb", MOODLE),
    "moodle, posing as manaba": (f"{KEN}_a.ipynb", f"{YUI}_s01@u1@a.ipynb", MOODLE),
    "canvas": ("satoken_11_901_a.ipynb", "itoyui_LATE_12_902_a-1.ipynb", CANVAS),
    "canvas, odd names": ("20240001_11_901_a.ipynb", "伊藤_結衣_12_902_x_11_901_a.ipynb", CANVAS),
    "canvas, posing as moodle": ("k_11_901_a.ipynb", f"y_12_902_{KEN}_a.ipynb", CANVAS),
    "canvas, anonymous": (
        "anon_aB3x9_901_a.ipynb",
        "LATE_anon_Zk21q_902_a.ipynb",
        ("canvas-anon_aB3x9", "canvas-anon_Zk21q"),
    ),
    "manaba": ("s01@u1@a.ipynb", "s02@u2@me@home.ipynb", PLAIN),
    "manaba, folders": ("s01@u1/a.ipynb", "s02@u2/a.ipynb", PLAIN),
    "e-mail addresses": ("a@x.org/a.ipynb", "b@x.org/a.ipynb", ("a@x.org", "b@x.org")),
    "nbgrader": (f"s01/{NAME}/a.ipynb", f"s02/{NAME}/a.ipynb", PLAIN),
    "folders": ("s01/a.ipynb", "s02/a.ipynb", PLAIN),
    "files": ("s01.ipynb", f"{NAME}_s02 (1).ipynb.json", PLAIN),
    "files like Canvas's": (
        "hw_2024_11_sato.ipynb",
        "hw_2024_12_ito.ipynb",
        ("hw_2024_11_sato", "hw_2024_12_ito"),
    ),
}


@pytest.mark.parametrize("wrapper", ["", "Stats 2027/", "downloads/submitted/"])
@pytest.mark.parametrize("write", [write_zip, write_files])
@pytest.mark.parametrize(("first", "second", "ids"), LAYOUTS.values(), ids=LAYOUTS)
def test_each_layout(course, tmp_path, first, second, ids, write, wrapper):
    files = {first: A, second: B, "list.xlsx": "x", ".DS_Store": "x"}
    files = {wrapper + name: text for name, text in files.items()} | {"__MACOSX/x/._a.ipynb": "x"}
    download = write(tmp_path / "download", files)
    found = collect(course, NAME, download)
    assert typed_ids(found) == dict(zip(ids, PLAIN, strict=True))
    before = contents(course.root)
    assert collect(course, NAME, download) == found == collect(course, NAME)
    assert contents(course.root) == before


@pytest.mark.parametrize(
    ("path", "student_id"),
    [
        (f"{KEN}/a.ipynb", "moodle-11"),
        ("class/satoken_11_901_a.ipynb", "canvas-11"),
        ("s01/my work.ipynb", "s01"),
        (f"ken/{NAME}.ipynb", "ken"),
        (f"submitted/ken/{NAME}/a.ipynb", "ken"),
        ("late/s01.ipynb", "s01"),
    ],
)
def test_a_download_of_one_student(course, path, student_id):
    assert typed_ids(take(course, {path: A})) == {student_id: "s01"}


def test_what_the_lms_says_is_kept(course):
    files = {"itoyui_LATE_12_902_a.ipynb": B, "itoyui_LATE_12_903_b.pdf": "x", "k_5_text.html": "x"}
    yui, other = take(course, files)
    sender = {"system": "canvas", "user": "12", "late": "yes"}
    assert (yui.name, yui.lms) == ("itoyui", sender | {"attachment": "902", "file": "a.ipynb"})
    assert set(contents(yui.folder)) == {"a.ipynb", "b.pdf"}
    assert other.student_id == "canvas-5"


def test_other_assignments_in_an_nbgrader_download_are_left(course):
    files = {f"s01/{NAME}/a.ipynb": A, f"s01/{NAME}/timestamp.txt": "t", "s02/two_factor/a": B}
    [only] = take(course, files)
    assert set(contents(only.folder)) == {"a.ipynb", "timestamp.txt"}


def test_a_student_cannot_hand_in_their_own_timestamp(course):
    [only] = take(course, {f"{KEN}/a.ipynb": A, f"{KEN}/Timestamp.txt": "2001-01-01"})
    assert set(contents(only.folder)) == {"a.ipynb", "2-Timestamp.txt"}


@pytest.mark.parametrize(("encoding", "form"), [("cp932", "NFC"), ("utf-8", "NFD")])
def test_names_that_the_zip_does_not_mark_as_utf8(course, tmp_path, encoding, form):
    name = unicodedata.normalize(form, "表 ソガ_11_assignsubmission_file/能力.ipynb").encode(
        encoding
    )
    raw = write_zip(io.BytesIO(), {"#" * len(name): A}).getvalue().replace(b"#" * len(name), name)
    [only] = collect(course, NAME, write_files(tmp_path, {"d.zip": raw}) / "d.zip")
    assert (only.name, list(contents(only.folder))) == ("表 ソガ", ["能力.ipynb"])


def test_namesakes_and_borrowed_ids_stay_apart(course, tmp_path):
    roster = written(tmp_path, "id,name\ns01,Ken Sato\ns02,Yui Ito\n")
    impostors = {f"{YUI}/a.ipynb": A, "Ken Sato_13_assignsubmission_file/a.ipynb": attempt("s09")}
    assert typed_ids(take(course, impostors, roster)) == {"moodle-12": "s01", "moodle-13": "s09"}
    found = take(course, {**impostors, f"{KEN}/a.ipynb": A}, roster)
    assert typed_ids(found) == {"s01": "s01", "moodle-12": "s01", "moodle-13": "s09"}


def test_an_id_outlasts_a_new_name_a_new_typed_id_and_a_roster(course, tmp_path):
    take(course, {f"{KEN}/a.ipynb": attempt("typo")})
    roster = written(tmp_path, "id,name\ns01,Ken Kato\n")
    found = take(course, {"Ken Kato_11_assignsubmission_file/a.ipynb": A}, roster)
    assert typed_ids(found) == {"moodle-11": "s01"}


@pytest.mark.parametrize("stem", [NAME, "homework"])
def test_loose_files_of_one_name_are_not_merged(course, stem):
    first = typed_ids(take(course, {f"{stem}.ipynb": A, f"{stem} (1).ipynb": B}))
    later = typed_ids(take(course, {f"{stem}.ipynb": attempt("s03")}))
    latest = typed_ids(take(course, {f"{stem}.ipynb": attempt("s04")}))
    assert first.items() < later.items() < latest.items()
    assert sorted(latest.values()) == ["s01", "s02", "s03", "s04"]


def test_typing_an_id_into_a_nameless_file_replaces_nobodys_work(course):
    take(course, {f"{NAME}.ipynb": A})
    assert (
        list(typed_ids(take(course, {f"{NAME}.ipynb": attempt("s01", 2)})).values()) == ["s01"] * 2
    )


def test_a_download_kept_in_submitted_is_not_a_student(course):
    (course.root / "submitted").mkdir()
    download = write_zip(course.root / "submitted" / "all.zip", {"s01.ipynb": A, "s02.ipynb": B})
    assert typed_ids(collect(course, NAME, download)) == {"s01": "s01", "s02": "s02"}


def test_loose_copies_of_one_student_go_together(course):
    found = take(course, {"s01.ipynb": blank(), "s01 (1).ipynb": A, "s02.pdf": "%PDF"})
    assert typed_ids(found) == {"s01": "s01", "s02": None}


def test_ids_and_file_names_are_safe_everywhere(course):
    names = ["a*", "a?", "[a]", "-rf", "=1+1", "con", "...", "a b", "A_B", "x" * 300, "山田"]
    files = {f"{name}/a.ipynb": attempt(f"s{n}") for n, name in enumerate(names)}
    files |= {f"山田/{name}": "x" for name in ("A.IPYNB", "a.ipynb/b", "nul", "q?" * 200)}
    found = take(course, files)
    assert len({each.student_id.casefold() for each in found}) == len(names)
    assert len(set(typed_ids(found).values()) - {None}) == len(names)
    for each in found:
        assert glob.escape(each.student_id) == each.student_id != "con"
        assert re.fullmatch(r"\w[\w.@-]{0,60}", each.student_id)
    assert len({name.casefold() for name in contents(course.submitted("山田", NAME))}) == 5


def test_a_resubmission_keeps_every_earlier_file(course):
    write_files(course.submitted("s01", NAME), {"by hand.ipynb": A})
    take(course, {"S01/a.ipynb": attempt("s01", 2), "s02/a.ipynb": B})
    first, second = take(course, {"s01/b.ipynb": attempt("s01", 3), "s02/a.ipynb": B})
    assert contents(first.folder) == {"b.ipynb": attempt("s01", 3).encode()}
    assert contents(course.root / "intake" / NAME / "replaced") == {
        "s01/1/by hand.ipynb": A.encode(),
        "s01/2/a.ipynb": attempt("s01", 2).encode(),
    }
    assert second.student_id == "s02"


def test_the_instructors_choice_between_two_attempts_survives_the_same_download(course):
    files = {f"{KEN}/a.ipynb": A, f"{KEN}/b.ipynb": attempt("s01", 2)}
    [only] = take(course, files)
    (only.folder / "a.ipynb").unlink()
    assert typed_ids(take(course, files)) == {"moodle-11": "s01"}


def test_a_kill_at_any_step_resumes_to_the_same_files(tmp_path, monkeypatch):
    old, new = {f"{KEN}/a.ipynb": A}, {f"{KEN}/b.ipynb": attempt("s01", 2), f"{YUI}/a.ipynb": B}
    whole = new_course(tmp_path / "whole")
    take(whole, old)
    take(whole, new)
    for fatal in count():
        course, steps = new_course(tmp_path / str(fatal)), count()
        take(course, old)

        def dying(step, steps=steps, fatal=fatal):
            def run(*arguments):
                if next(steps) == fatal:
                    raise KeyboardInterrupt
                return step(*arguments)

            return run

        try:
            with monkeypatch.context() as patch:
                for name in ("replace", "write_bytes", "rmdir"):
                    patch.setattr(Path, name, dying(getattr(Path, name)))
                take(course, new)
            break
        except KeyboardInterrupt:
            assert typed_ids(collect(course, NAME))["moodle-11"] == "s01"
            take(course, new)
            assert contents(course.root) == contents(whole.root)
    assert fatal >= 10


@pytest.mark.parametrize("path", ["../x", "s03/../../x", "/etc/x", r"..\x", r"C:\x"])
def test_an_escaping_path_refuses_the_zip_before_anything_is_written(course, path):
    before = contents(course.root)
    with pytest.raises(ValueError, match="leads outside"):
        take(course, {"s01/a.ipynb": A, path: B})
    assert contents(course.root) == before


def declaring(path, size):
    """A zip whose last file claims to unpack to `size` bytes."""
    raw = bytearray(write_zip(path, {"s01/a.ipynb": A, "s02/a.ipynb": B}).read_bytes())
    struct.pack_into("<I", raw, raw.rindex(b"PK\x01\x02") + 24, size)
    path.write_bytes(raw)
    return path


def test_oversize_archives_are_refused(course, tmp_path, monkeypatch):
    with pytest.raises(ValueError, match="2 GB"):
        collect(course, NAME, declaring(tmp_path / "d.zip", 3 * 10**9))
    monkeypatch.setattr(entries, "MAX_FILES", 1)
    with pytest.raises(ValueError, match="more than 1 files"):
        take(course, {"s01.ipynb": A, "s02.ipynb": B})
    assert not (course.root / "submitted").exists()


@pytest.mark.parametrize(("size", "flag"), [(10**8, "over the limit"), (10, "damaged")])
def test_a_bad_entry_costs_only_its_own_student(course, tmp_path, size, flag):
    good, bad = found = collect(course, NAME, declaring(tmp_path / "d.zip", size))
    assert typed_ids(found) == {"s01": "s01", "s02": None}
    assert not good.flags and flag in bad.flags[0].text
    assert collect(course, NAME) == found
    write_files(bad.folder, {"a.ipynb": B})
    assert not collect(course, NAME)[1].flags


def test_a_link_in_a_zip_is_not_made(course):
    link = zipfile.ZipInfo("s02/a.ipynb")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    _, linked = take(course, {"s01/a.ipynb": A, link: "../../s01/loglinear/a.ipynb"})
    assert "is a link" in linked.flags[0].text and not list(linked.folder.iterdir())


@pytest.mark.parametrize(
    ("content", "message"),
    [(None, "no file"), (b"%PDF", "not a zip"), (b"PK\x05\x06" + bytes(18), "no submissions")],
)
def test_a_useless_download_is_named(course, tmp_path, content, message):
    write_files(tmp_path, {"d.zip": content} if content else {})
    with pytest.raises(ValueError, match=message):
        collect(course, NAME, tmp_path / "d.zip")


def test_work_in_the_wrong_place_in_submitted(course):
    other = other_attempt("s01")
    files = {
        "s01/a.ipynb": A,
        "s02/Homework 1/a.ipynb": B,
        "s03.ipynb": attempt("s03"),
        f"{KEN}/a.ipynb": attempt("s04"),
        "s05/a.pdf": "%PDF",
        "s06/a.ipynb": other,
        "s07/two_factor/a.ipynb": other,
        f"s08/{NAME}/a.ipynb": attempt("s08"),
        "s08/newer.ipynb": attempt("s08", 2),
    }
    submitted = write_files(course.root / "submitted", files)
    found = collect(course, NAME, submitted)
    assert typed_ids(found) == {"moodle-11": "s04", "s05": None} | {
        each: each for each in ("s01", "s02", "s03", "s08")
    }
    assert [each.student_id for each in found if each.flags] == ["s08"]
    assert contents(submitted).items() >= {(name, text.encode()) for name, text in files.items()}
    assert collect(course, NAME) == found
