import re

import pytest

from tests.desks import ESSAY, FINE, HOSTILE, NAME, SCRIPT, work

PAGES = [
    *("/", "/students", f"/student/{HOSTILE}", "/term", "/log", f"{work(HOSTILE)}"),
    *(f"/a/{NAME}{part}" for part in ("", "/review", f"/mark/{ESSAY}", "/return", "/class")),
]


def test_only_the_desks_own_pages_in_the_instructors_browser_get_in(client):
    for path in (*PAGES, "/job", f"{work(FINE)}/feedback", f"/a/{NAME}/report/grades.csv"):
        for headers in (
            {"Cookie": None},
            {"Cookie": client.headers["Cookie"][:-1]},
            {"Host": "example.invalid"},
            {"Origin": "http://127.0.0.1:1"},
            {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "script"},
        ):
            reply = client.send("GET", path, headers=headers)
            assert reply.status == 403 and "simulated" not in reply.text
    assert client.send("GET", "/?token=%C3%A9", None, {"Cookie": None}).status == 403
    for origin in (None, "null", "http://example.invalid"):
        client.post(f"/student/{FINE}", 403, {"Origin": origin}, assignment=NAME, action="excuse")
        assert client.send("PUT", "/upload/00000000/a", b"x", {"Origin": origin}).status == 403
    assert "Excused" not in client.get("/log").text


@pytest.mark.parametrize(
    "path",
    [
        f"/a/{NAME}/report/..%2F..%2Fgradebook.db",
        f"{work(FINE)}/file/..%2F..%2F..%2Fgradebook.db",
        f"/a/{NAME}/work/..%2Fkeys/feedback",
        "/term/..%2Fgradebook.db",
        "/a/nothing",
    ],
)
def test_no_other_file_is_served(client, path):
    assert client.send("GET", path).status == 404


def test_an_upload_stays_in_its_folder(client):
    origin = {"Origin": f"http://{client.host}"}
    assert client.send("PUT", "/upload/00000000/..%2F..%2Fa", b"x", origin).status == 404


def test_every_page_shows_text_as_text_in_both_languages(client):
    seen = client.answer(HOSTILE)
    assert "&lt;script&gt;" in seen["html"] and "<script" not in seen["html"]
    client.mark(seen, points="1", remark=f"</textarea>{SCRIPT}")
    client.post(f"/student/{HOSTILE}", assignment=NAME, action="excuse", reason=SCRIPT)
    cookie = client.headers["Cookie"]
    for language in ("ja", "en"):
        client.headers["Cookie"] = f"{cookie}; workbook-desk-language={language}"
        for path in PAGES:
            reply = client.get(path)
            html = reply.body.decode()
            assert f'<html lang="{language}">' in html and "<img" not in html
            assert html.count("<script") == 2 and not re.search(r'(src|href)="(https?:)?//', html)
            assert reply.headers["Content-Security-Policy"].startswith("default-src 'none'")
    assert SCRIPT in client.get("/log").text
    assert "sandbox" in client.get(f"{work(FINE)}/feedback").headers["Content-Security-Policy"]


def test_dropped_files_are_told_apart(client, graded, jobs):
    worksheet = (graded.root.parent / "download.csv").read_bytes()
    files = {"評定.csv": worksheet, "class.csv": b"student_id\ns01\n", "all.zip": b"PK"}
    client.drop(f"/a/{NAME}/grade", files)
    client.drop(f"/a/{NAME}/grade", {"unzipped/a/a.ipynb": b"", "unzipped/a/data.csv": b"x"})
    client.drop(f"/a/{NAME}/grade", {"a.ipynb": b"", "b.ipynb": b""})
    given = [[re.sub(r"[^=]*/", "", each) for each in job.arguments[3:]] for job in jobs]
    assert given == [
        ["all.zip", "--roster=class.csv", "--worksheet=評定.csv"],
        ["unzipped"],
        ["dropped"],
    ]
    assert "odd.csv" in client.drop(f"/a/{NAME}/grade", {"odd.csv": b"a,b\nc,d\n"}, 400)["error"]
