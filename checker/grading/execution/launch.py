"""Starting a student's process: forked by the confined server, or as a plain subprocess."""

import json
import os
import re
import signal
import socket
import struct
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import IO, Any

import psutil
from platformdirs import user_cache_path

from checker.grading.execution.limits import Limits
from checker.grading.execution.unavailable import ConfinementUnavailable
from checker.grading.execution.view import library_folders
from checker.i18n import tr
from checker.paths import PACKAGE

# Slow imports that many students make and many do not. The server loads one when the first
# notebook that matches its pattern arrives.
ON_DEMAND = {
    "scipy.stats": r"\bscipy\b.{0,200}\bstats\b",
    "scipy.optimize": r"\bscipy\b.{0,200}\boptimize\b",
    "networkx": r"\bnetworkx\b|graph\(",
    "ipywidgets": r"\bipywidgets\b",
    "statsmodels.api": r"\bstatsmodels\b",
}
BOOTSTRAP = """
import sys
package, *libraries = sys.argv[1:]
del sys.argv[1:]
sys.path += [each for each in libraries if each not in sys.path]
if package not in libraries:
    sys.path.insert(0, package)
from checker.grading.execution.{module} import main
main()
"""


class RunnerFailed(ValueError):
    """The fault is the machine's, not the submission's: no mark may come of it."""

    def __init__(self, cause: str) -> None:
        super().__init__(
            tr(
                "Python could not be started for a submission ({cause}). The fault is not the "
                "student's, and no mark came of it. Run the command again to go on.",
                cause=cause,
            )
        )


@dataclass(frozen=True)
class Student:
    """A process that waits for its job."""

    process: psutil.Process
    requests: IO[bytes]
    replies: IO[bytes]

    def family(self) -> list[psutil.Process]:
        with suppress(psutil.Error):
            return [self.process, *self.process.children(recursive=True)]
        return []

    def kill(self) -> None:
        for member in self.family():
            with suppress(psutil.Error):
                member.kill()


class ConfinedStudent(Student):
    def kill(self) -> None:
        with suppress(psutil.Error):
            self.process.kill()  # Its PID namespace goes with it.


class Launcher:
    """Unconfined: a new interpreter for each run. Needs nothing that only POSIX has."""

    def __init__(self) -> None:
        self._resources = ExitStack()
        self._log = self._resources.enter_context(tempfile.TemporaryFile())  # noqa: SIM115

    def close(self) -> None:
        self._resources.close()

    @contextmanager
    def student(self, code: str) -> Iterator[Student]:
        with self._python("worker", stdin=subprocess.PIPE, stdout=subprocess.PIPE) as child:
            assert child.stdin and child.stdout
            student = Student(psutil.Process(child.pid), child.stdin, child.stdout)
            try:
                if not child.stdout.read(1):
                    raise RunnerFailed(self._last_words())
                yield student
            finally:
                student.kill()
                if hasattr(os, "killpg"):  # for children that have lost their parent
                    with suppress(OSError):
                        os.killpg(child.pid, signal.SIGKILL)
                with suppress(OSError):
                    child.stdin.close()

    @contextmanager
    def _python(self, module: str, **streams: Any) -> Iterator[subprocess.Popen[bytes]]:
        command = [sys.executable, "-s", "-P", "-c", BOOTSTRAP.format(module=module)]
        command += map(str, [PACKAGE.parent, *library_folders()])
        with (
            tempfile.TemporaryDirectory(prefix="workbook-", ignore_cleanup_errors=True) as home,
            subprocess.Popen(
                command,
                cwd=home,
                env=_environment(home),
                stderr=self._log,
                start_new_session=True,  # Ctrl-C is for the grader; it must not look like a crash.
                **streams,
            ) as child,
        ):
            yield child

    def _last_words(self) -> str:
        self._log.seek(0)
        return self._log.read().decode(errors="replace").strip().rpartition("\n")[2]


class ConfinedLauncher(Launcher):
    def __init__(self, limits: Limits, hidden: Sequence[Path]) -> None:
        if sys.platform != "linux":
            raise ConfinementUnavailable
        super().__init__()
        self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        settings = {"limits": asdict(limits), "hidden": [str(path) for path in hidden]}
        self._control.send(json.dumps(settings).encode())
        with theirs:
            server = self._python("server", stdin=theirs, stdout=subprocess.DEVNULL)
            self._resources.enter_context(server)
        self._resources.enter_context(self._control)
        with suppress(ConnectionError):
            if self._control.recv(1):
                return
        cause = self._last_words()
        self.close()
        raise ConfinementUnavailable(cause)

    @contextmanager
    def student(self, code: str) -> Iterator[Student]:
        channel, theirs = socket.socketpair()
        with channel, channel.makefile("rb") as replies, channel.makefile("wb") as requests:
            # The kernel then says who sent the first byte, as a PID of our own namespace.
            channel.setsockopt(socket.SOL_SOCKET, socket.SO_PASSCRED, 1)
            wanted = bytes(bool(re.search(pattern, code)) for pattern in ON_DEMAND.values())
            with theirs:
                socket.send_fds(self._control, [wanted], [theirs.fileno()])
            ready, sender, _, _ = channel.recvmsg(1, socket.CMSG_SPACE(12))
            if not ready:
                raise RunnerFailed(self._last_words())
            pid, _, _ = struct.unpack("iII", sender[0][2])
            student = ConfinedStudent(psutil.Process(pid), requests, replies)
            try:
                yield student
            finally:
                student.kill()


def _environment(home: str) -> dict[str, str]:
    inherited = ("SYSTEMROOT", "LD_LIBRARY_PATH")  # Some Pythons cannot start without them.
    return {
        **{name: os.environ[name] for name in inherited if name in os.environ},
        **dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP"), home),
        **{f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL")},
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.defpath]),
        "LANG": "C.UTF-8",
        "PYTHONUTF8": "1",
        "PYTHONHASHSEED": "0",  # A set has the same order in every run.
        "MALLOC_ARENA_MAX": "1",  # Else each thread takes 64 MB of the address-space limit.
        # Its list of fonts is slow to make, so it is kept from one run to the next.
        "MPLCONFIGDIR": str(user_cache_path("interaction-workbook") / "matplotlib"),
        "PIP_NO_INDEX": "1",
        "PIP_DRY_RUN": "1",
    }
