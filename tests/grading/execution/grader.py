"""A grader in a process of its own: `python grader.py USER CODE [HIDDEN ...]`.

It runs CODE as the answer `third`, and prints that answer and the notes as JSON. USER is "same",
or "ordinary" to give up being root first.
"""

import json
import os
import sys
from pathlib import Path

ORDINARY = 54321


def become_ordinary():
    """Python may be under root's own home, so open a way to it, in a private mount namespace."""
    from checker.grading.execution import syscalls as linux
    from checker.paths import PACKAGE

    linux.call("unshare", linux.NEW_MOUNTS)
    linux.call("mount", None, "/", None, linux.RECURSIVE | linux.PRIVATE, None)
    needed = [Path(path).resolve() for path in (sys.base_prefix, sys.prefix, PACKAGE.parent)]
    opened = {path: os.open(path, os.O_PATH) for path in sorted(needed)}
    for path, descriptor in opened.items():
        for parent in reversed(path.parents):
            if parent.exists() and not parent.stat().st_mode & 0o001:
                linux.call("mount", "tmpfs", parent, "tmpfs", 0, "mode=755")
        if not path.exists():
            path.mkdir(parents=True)
            linux.call("mount", f"/proc/self/fd/{descriptor}", path, None, linux.BIND, None)
    os.setgroups([])
    os.setresgid(ORDINARY, ORDINARY, ORDINARY)
    os.setresuid(ORDINARY, ORDINARY, ORDINARY)


def main(user, code, *hidden):
    if user == "ordinary" and os.geteuid() == 0:
        become_ordinary()
    from checker.grading.execution.limits import Limits
    from checker.grading.execution.runner import Runner

    with Runner(hidden=hidden, limits=Limits(processes=12, scratch_bytes=2**23)) as runner:
        from checker.grading.notebook.repair import repair
        from tests.grading.notebooks import Submission, printed, source

        done = runner.run(repair(Submission(answer_third=code).notebook, source()))
    print(json.dumps([done.answers["third"].value, done.notes, printed(done)]))


if __name__ == "__main__":
    sys.path.insert(0, str(Path(__file__).parents[3]))
    main(*sys.argv[1:])
