"""Which of the machine's files a confined notebook sees: a short list, less what is hidden."""

import sys
import sysconfig
from collections.abc import Iterable
from pathlib import Path

from checker.content import student_files
from checker.paths import PACKAGE, SOLUTIONS

# Not all of /usr or of the Python prefix: courses and nbgrader's exchange are kept there too.
PROGRAM_FOLDERS = ("bin", "lib", "lib64")
SYSTEM = (
    "/etc/alternatives",
    "/etc/ld.so.cache",
    "/etc/localtime",
    "/usr/share/fonts",
    "/usr/share/zoneinfo",
    "/usr/local/share/fonts",
    "/dev/null",
    "/dev/zero",
    "/dev/random",
    "/dev/urandom",
)
# The parts of this package that hold or write solutions.
PRIVATE_PARTS = ("bundled", "authoring", "grading")


def library_folders() -> list[Path]:
    """The installed packages, but no working folder that happens to be on `sys.path`."""
    folders = map(Path, sys.path)
    return [each for each in folders if each.name in ("site-packages", "dist-packages")]


def shown_paths() -> list[Path]:
    prefixes = {"/", "/usr", sys.prefix, sys.base_prefix, sys.base_exec_prefix}
    paths = [Path(prefix, name) for prefix in prefixes for name in PROGRAM_FOLDERS]
    paths += [Path(sys.prefix, "pyvenv.cfg"), Path(sys.base_prefix, "share", "zoneinfo")]
    paths += [Path(sysconfig.get_path("stdlib")), *library_folders(), PACKAGE, *map(Path, SYSTEM)]
    paths += student_files()
    return sorted({path for path in paths if path.exists()})


def mount_plan(shown: list[Path], hidden: Iterable[Path]) -> list[tuple[Path, bool]]:
    """Real paths, outermost first, each with whether it is shown. The innermost rule holds, so
    a course inside the environment is covered, and an environment inside a course is not."""
    copies = [PACKAGE, *(folder / PACKAGE.name for folder in shown)]
    copies += [copy for path in shown for copy in path.glob(f"python*/*-packages/{PACKAGE.name}")]
    private = [SOLUTIONS, *hidden, *(copy / part for copy in copies for part in PRIVATE_PARTS)]
    rules = {path.resolve(): True for path in shown}
    rules |= {path.resolve(): False for path in private if path.exists()}
    return [
        (path, is_shown)
        for path, is_shown in sorted(rules.items())
        if is_shown != next((rules[parent] for parent in path.parents if parent in rules), False)
    ]
