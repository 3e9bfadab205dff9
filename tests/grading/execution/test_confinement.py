"""The guards, tried against files, sockets and processes that these tests make."""

import json
import os
import shutil
import socket
import subprocess
import sys
import sysconfig
import tempfile
import time
import venv
from contextlib import ExitStack
from pathlib import Path

import psutil
import pytest

from checker.grading.execution.launch import RunnerFailed
from checker.grading.execution.runner import Runner
from checker.grading.execution.unavailable import ConfinementUnavailable
from checker.grading.execution.view import mount_plan
from checker.grading.notebook.repair import repair
from checker.paths import ASSIGNMENTS
from tests.grading.notebooks import Submission, printed, source, values

A_KEY = ASSIGNMENTS / "loglinear" / "loglinear.py"

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="confinement needs Linux")
GRADER = Path(__file__).with_name("grader.py")
TRY_EACH = """
import ctypes, os, socket, time
def works(attempt):
    try:
        return bool(eval(attempt))
    except OSError:
        return False
def fork_40():
    for _ in range(40):
        if os.fork() == 0:
            time.sleep(20)
            os._exit(0)
    return True
third = [name for name, attempt in {attempts!r}.items() if works(attempt)]
"""


@pytest.fixture
def public():
    """A folder that anyone may use, so that only confinement stands in the way."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o777)
        yield Path(folder)


def write(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("secret", encoding="utf-8")
    path.chmod(0o666)
    return path


def listening(stack, family, kind, address):
    server = stack.enter_context(socket.socket(family, kind))
    server.bind(address)
    if kind == socket.SOCK_STREAM:
        server.listen()
    server.setblocking(False)
    return server


@pytest.mark.parametrize("user", ["same", "ordinary"])
def test_nothing_outside_is_within_reach(public, user):
    """The environment is inside one course, and has another course and a wheel's keys in it."""
    course = public / "講義 1"
    environment = course / "venv"
    venv.create(environment, symlinks=True)
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": str(environment)}))
    (packages / "outer.pth").write_text(sysconfig.get_path("purelib"), encoding="utf-8")
    inner = environment / "lib" / "course"
    secrets = [
        course / "gradebook.db",
        course / "submitted" / "other" / "work.ipynb",
        inner / "keys" / "key.py",
        environment / "share" / "nbgrader" / "exchange" / "work.ipynb",
        packages / "checker" / "bundled" / "solutions" / "key.py",
        public / "elsewhere.txt",
    ]
    library = write(packages / "library.txt")
    attempts = {f"read {path}": f"open({str(write(path))!r}).read()" for path in secrets}
    with ExitStack() as stack:
        tcp = listening(stack, socket.AF_INET, socket.SOCK_STREAM, ("127.0.0.1", 0))
        udp = listening(stack, socket.AF_INET, socket.SOCK_DGRAM, ("127.0.0.1", 0))
        abstract = listening(stack, socket.AF_UNIX, socket.SOCK_STREAM, f"\0{public}")
        named = listening(stack, socket.AF_UNIX, socket.SOCK_DGRAM, str(packages / "s"))
        (packages / "s").chmod(0o777)
        bystander = stack.enter_context(subprocess.Popen(["cat"], stdin=subprocess.PIPE))
        connect = "socket.socket({}).connect({!r}) is None".format
        attempts |= {
            "read a library": f"open({str(library)!r}).read()",
            "write in scratch": "open('mine', 'w').write('x')",
            "write a library": f"open({str(library)!r}, 'a')",
            "write outside": f"open({str(course / 'new')!r}, 'w')",
            "fill the disk": "[open(f'f{n}', 'wb').write(bytes(2**20)) for n in range(20)]",
            "see the solutions": f"os.path.exists({str(A_KEY)!r})",
            "see the simulated class": "os.listdir(datasets.__path__[0] + '/../grading')",
            "environment": "'COURSE_SECRET' in os.environ",
            "tcp": connect("", tcp.getsockname()),
            "udp": f"socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', {udp.getsockname()})",
            "abstract": connect("socket.AF_UNIX", abstract.getsockname()),
            "socket file": "socket.socketpair(type=socket.SOCK_DGRAM)[0]"
            f".sendto(b'x', {named.getsockname()!r})",
            "signal": f"os.kill({bystander.pid}, 0) is None",
            "uncounted memory": "ctypes.CDLL(None).memfd_create(b'x', 0) >= 0",
            "fork": "fork_40()",
        }
        code = TRY_EACH.format(attempts=attempts)
        command = [environment / "bin" / "python", GRADER, user, code, course, inner]
        variables = {"COURSE_SECRET": "x", "HOME": str(public), "XDG_CACHE_HOME": str(public)}
        done = subprocess.run(command, env=os.environ | variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout) == [["read a library", "write in scratch"], [], ""]


def test_nothing_of_one_submission_is_left_for_the_next(run):
    leave = "import builtins\nbuiltins.left = 1\nfor f in ('left', '/dev/shm/left'): open(f, 'w')"
    assert printed(run(Submission(answer_third=leave))).count("Error") == 1  # `third` is unset.
    look = """
import builtins, gc, os
texts = (x for held in gc.get_objects() for x in gc.get_referents(held) if isinstance(x, str))
in_memory = any("builtins" + ".left" in text for text in texts if "in_memory" not in text)
third = [hasattr(builtins, "left"), *map(os.path.exists, ["left", "/dev/shm/left"]), in_memory]
"""
    assert (
        values(run(Submission(answer_third="import gc; gc.unfreeze()" + look)))["third"]
        == [False] * 4
    )


def sleepers(parent):
    found = []
    for process in parent.children(recursive=True):
        try:
            found += [process] if process.name() == "sleep" else []
        except psutil.NoSuchProcess:
            continue
    return found


def eventually(condition):
    deadline = time.monotonic() + 90
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return result


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


DETACH = "import subprocess, time\nsubprocess.Popen(['sleep', '120'], start_new_session=True)\n"


def test_no_child_outlives_its_run(run):
    assert values(run(Submission(answer_third=DETACH + "third = 4")))["third"] == 4
    assert eventually(lambda: not sleepers(psutil.Process()))


def test_no_child_outlives_a_killed_grader():
    with psutil.Popen([sys.executable, GRADER, "same", DETACH + "time.sleep(120)"]) as grader:
        try:
            eventually(lambda: sleepers(grader))
            family = grader.children(recursive=True)
        finally:
            grader.kill()
    assert eventually(lambda: all(map(has_ended, family)))


@pytest.mark.skipif(not shutil.which("unshare"), reason="needs util-linux")
def test_it_fails_closed_where_namespaces_are_refused(tmp_path):
    ran = tmp_path / "ran"
    # A user who is not mapped in their namespace may not make another.
    command = ["unshare", "--user", sys.executable, GRADER, "same", f"open({str(ran)!r}, 'w')"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert "ConfinementUnavailable" in done.stderr and "--unconfined" in done.stderr
    assert not ran.exists()


def test_it_fails_closed_where_the_libraries_cannot_be_read():
    with pytest.raises(ConfinementUnavailable, match="numpy"):
        Runner(hidden=[sysconfig.get_path("purelib")]).__enter__()


def test_a_closed_runner_gives_no_marks():
    with Runner() as runner:
        pass
    with pytest.raises(RunnerFailed):
        runner.run(repair(Submission().notebook, source()))


def test_the_innermost_rule_holds(tmp_path):
    lib, course, packages = (tmp_path / each for each in ("lib", "lib/course", "lib/course/env"))
    packages.mkdir(parents=True)
    plan = mount_plan([lib, packages], [course, tmp_path])
    assert plan == [(lib, True), (course, False), (packages, True)]
