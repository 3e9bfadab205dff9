"""An assignment's trial in a process of its own, which can be stopped on any system."""

import faulthandler
import os
import pickle
import re
import subprocess
import sys
import traceback
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

from checker.exercises.keys import Package
from checker.i18n import language as current_language
from checker.i18n import set_language, tr

SECONDS = 30  # for one ID
FRAME = re.compile(r'File "(.*)", line (\d+)')


def tried_package(path: Path, language: str) -> Package:
    """Raises ValueError, naming the cell and the line, if the assignment fails its trial."""
    with TemporaryDirectory() as scratch:
        outcome, stack = Path(scratch, "outcome"), Path(scratch, "stack")
        arguments = [path.resolve(), language, current_language(), SECONDS, outcome, stack]
        options = ["-P", "-W", "ignore", "-X", "utf8"]
        ended = subprocess.run(
            [sys.executable, *options, "-m", __name__, *map(str, arguments)],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            env={**os.environ, "MPLBACKEND": "agg"},
        )
        if outcome.exists():
            result = pickle.loads(outcome.read_bytes())
            if isinstance(result, str):
                raise ValueError(result)
            return result
        dump = stack.read_text(encoding="utf-8") if stack.exists() else ""
    where = _innermost(path, [(name, int(line)) for name, line in FRAME.findall(dump)])
    if dump.startswith("Timeout"):
        fault = tr("This was stopped after {seconds} s. Does a loop never end?", seconds=SECONDS)
    else:
        last = ended.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        fault = tr("Python ended while this ran. {error}", error=last)
    raise ValueError(f"{where}: {fault}")


def _innermost(path: Path, frames: Iterable[tuple[str, int | None]]) -> str:
    """The first of these places that is in the author's own files."""
    from checker.authoring.master import place

    key = path.resolve().with_suffix(".py")
    for name, line in frames:
        if cell := re.fullmatch(r"<cell (\d+)>", name):
            return place(path, int(cell[1]), line or 1)
        if name in (str(key), str(key).encode("ascii", "backslashreplace").decode()):
            return tr("{file}, line {line}", file=key.name, line=line)
    return path.name


def _try(path: Path, language: str, seconds: float, stack: Path) -> Package | str:
    from checker.authoring.source import BuildError
    from checker.authoring.trial import Trial

    current = ""

    def begin(student_id: str) -> None:
        nonlocal current
        current = student_id
        # Its watchdog needs neither a signal nor the interpreter's lock.
        faulthandler.dump_traceback_later(seconds, exit=True, file=log)

    with stack.open("w") as log:
        faulthandler.enable(log)
        try:
            trial = Trial(path, language, begin)
            sys.addaudithook(trial.note_file)
            return trial.run()
        except BuildError as error:
            return str(error)
        except (Exception, SystemExit) as error:
            frames = [(f.filename, f.lineno) for f in traceback.extract_tb(error.__traceback__)]
            if isinstance(error, SyntaxError):
                frames.append((error.filename or "", error.lineno))
            fault = f"{_innermost(path, frames[::-1])}: {type(error).__name__}: {str(error)[:300]}"
            return fault + ("\n" + tr("The ID was {id}.", id=current) if current else "")
        finally:
            faulthandler.cancel_dump_traceback_later()
            faulthandler.disable()


if __name__ == "__main__":
    source, edition, messages, limit, result_file, stack_file = sys.argv[1:]
    set_language(messages)
    found = _try(Path(source), edition, float(limit), Path(stack_file))
    Path(result_file).write_bytes(pickle.dumps(found))
