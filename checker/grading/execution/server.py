"""The confined fork server: it imports what notebooks import once, and forks for each run.

It is a fresh interpreter with a clean environment, and it never reads a submission: it only passes
each child a socket. So a child inherits nothing of the grader or of another student.
"""

import gc
import json
import os
import socket
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import NoReturn

from checker.grading.execution.isolation import Jail, enter_namespaces
from checker.grading.execution.launch import ON_DEMAND
from checker.grading.execution.limits import Limits


def main() -> NoReturn:
    control = socket.socket(fileno=0)
    settings = json.loads(control.recv(2**20))
    hidden, limits = list(map(Path, settings["hidden"])), Limits(**settings["limits"])
    log = os.dup(2)
    try:
        enter_namespaces()
        _rehearse(hidden, limits, log)
    except OSError as error:
        os.write(log, f"{error}\n".encode(errors="replace"))
        os._exit(1)
    control.send(b"1")

    gc.disable()
    from checker.grading.execution.worker import Worker

    worker = Worker()
    worker.warm_up()
    jail = Jail(hidden, limits)
    while True:
        gc.freeze()  # A collection in a child would copy every page that it visits.
        wanted, descriptors, _, _ = socket.recv_fds(control, len(ON_DEMAND), 1)
        if not descriptors:  # The grader has finished, or was killed.
            os._exit(0)
        for module, is_wanted in zip(ON_DEMAND, wanted, strict=True):
            if is_wanted:
                with suppress(ImportError):
                    import_module(module)
        with socket.socket(fileno=descriptors[0]) as channel:
            if jail.fork() == 0:
                try:
                    jail.lock(keep=channel.fileno())
                    gc.enable()
                    worker.serve(channel.makefile("rb"), channel.fileno())
                finally:
                    os._exit(0)
        with suppress(ChildProcessError):
            while os.waitpid(-1, os.WNOHANG)[0]:
                pass


def _rehearse(hidden: list[Path], limits: Limits, log: int) -> None:
    """Confine a throwaway process, so that a failure is known before the slow imports."""
    if (child := os.fork()) == 0:
        jail = Jail(hidden, limits)
        if (child := jail.fork()) == 0:
            jail.lock(keep=log)
            os._exit(0)
        os._exit(bool(os.waitpid(child, 0)[1]))
    if os.waitpid(child, 0)[1]:
        os._exit(1)
