"""A small simulated class at the desk, and a client that sends what the pages send."""

import csv
import json
import re
import uuid
from html import unescape
from http.client import HTTPConnection
from typing import NamedTuple
from urllib.parse import quote, urlencode, urlsplit

from checker.authoring.assignments import assignment_sources, package
from checker.grading.setup.creation import init_course
from checker.grading.setup.demo import troubled_week
from checker.grading.setup.simulated_download import moodle_download
from checker.grading.setup.simulation import Simulator, cell, simulated_ids

NAME, ESSAY = "loglinear", "interpretation"
IDS = simulated_ids(8)
HOSTILE, MISTYPED, ANONYMOUS, TWICE, DAMAGED, FINE, OTHER, ABSENT = IDS
NAMES = dict(
    zip(IDS, ["Alder", "Ash", "Aspen", "Beech", "Birch", "桜 花子", "Elm", "Fir"], strict=True)
)
SCRIPT = "<script>window.ran = 1</script><img src=x onerror='window.ran = 1'>"


def folder(student):
    """The gradebook knows Moodle's number; the pages show the student's own."""
    return f"moodle-{101 + IDS.index(student)}"


def work(student):
    return f"/a/{NAME}/work/{folder(student)}"


def course_and_download(root, language="en"):
    sources = [path for path in assignment_sources() if path.stem == NAME]
    course = init_course(root / "統計 2027", language, sources, package)
    simulator = Simulator(course, NAME)
    files = troubled_week(simulator, IDS[:-1])
    cell(files[HOSTILE][f"{NAME}.ipynb"], ESSAY)["source"] = f"=1+1 My reading. {SCRIPT}"
    return course, *moodle_download(root / "download", NAMES, files)


def grades(course, file=f"{NAME}/grades.csv"):
    with (course.root / "reports" / file).open(encoding="utf-8-sig") as sheet:
        return {row["student_id"]: row for row in csv.DictReader(sheet)}


class Reply(NamedTuple):
    status: int
    headers: dict
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)

    @property
    def text(self):
        html = re.sub(r"(?s)<style>.*?</style>", "", self.body.decode())
        return " ".join(unescape(re.sub(r"<[^>]*>", " ", html)).split())

    def values(self, name):
        found = re.findall(rf'name="{re.escape(name)}"[^>]*? value="([^"]*)"', self.body.decode())
        return list(map(unescape, found))


class Client:
    def __init__(self, address):
        parts = urlsplit(address)
        self.host, self.headers = parts.netloc, {}
        cookie = self.send("GET", f"/?{parts.query}").headers["Set-Cookie"].partition(";")[0]
        self.headers = {"Cookie": cookie}

    def send(self, method, path, body=None, headers=None):
        connection = HTTPConnection(self.host, timeout=120)
        sent = {k: v for k, v in (self.headers | (headers or {})).items() if v is not None}
        connection.request(method, path, body, sent)
        response = connection.getresponse()
        reply = Reply(response.status, dict(response.getheaders()), response.read())
        connection.close()
        return reply

    def get(self, path, **query):
        reply = self.send("GET", path + (f"?{urlencode(query)}" if query else ""))
        if reply.status == 302:
            return self.get(reply.headers["Location"])
        assert reply.status == 200, reply.text
        return reply

    def post(self, path, status=200, headers=None, **fields):
        usual = {"Origin": f"http://{self.host}", "Accept": "application/json"}
        usual["Content-Type"] = "application/x-www-form-urlencoded"
        reply = self.send("POST", path, urlencode(fields, doseq=True), usual | (headers or {}))
        assert reply.status == status, reply.text
        return reply.json

    def drop(self, path, files, status=200):
        batch = uuid.uuid4()
        for name, content in files.items():
            origin = {"Origin": f"http://{self.host}"}
            reply = self.send("PUT", f"/upload/{batch}/{quote(name, safe='')}", content, origin)
            assert reply.status == 200
        return self.post(path, status, batch=batch)

    def answer(self, student="", move="", name=NAME):
        return self.get(
            f"/a/{name}/mark/{ESSAY}/answer", student=student and folder(student), move=move
        ).json

    def mark(self, seen, status=200, name=NAME, **fields):
        """`seen` is what `answer`, or the last `mark`, gave."""
        fields |= {key: seen[key] for key in ("student", "seen", "rubric")}
        by = "ticks" if "tick" in fields else "points" if "points" in fields else "remark"
        return self.post(f"/a/{name}/mark/{ESSAY}/answer", status, by=by, **fields)
