"""Linux namespaces: one set round the server, and a fresh set inside it for each submission."""

import os
import resource
from collections.abc import Iterable
from importlib.util import find_spec
from pathlib import Path

from checker.grading.execution import syscalls as linux
from checker.grading.execution.limits import Limits
from checker.grading.execution.syscalls import call
from checker.grading.execution.view import mount_plan, shown_paths

NOBODY = 65534
SCRATCH = Path("/scratch")
WORK, TEMPORARY = SCRATCH / "work", SCRATCH / "tmp"
MAX_FILES, MAX_OPEN_FILES = 10_000, 256


def enter_namespaces() -> None:
    """Return as the first process of a new PID namespace: when it ends, all in it are killed."""
    maps = {"uid_map": _identity("uid_map", os.geteuid())}
    maps["gid_map"] = _identity("gid_map", os.getegid())
    if _can_become_nobody():
        os.setgroups([])
    process = Path("/proc/self").resolve()
    wait, proceed = os.pipe()
    # Only a process that stays outside may map more than its own user.
    if (mapper := os.fork()) == 0:
        try:
            os.close(proceed)
            if os.read(wait, 1):
                for name, text in {"setgroups": "deny", **maps}.items():
                    (process / name).write_text(text, encoding="ascii")
            os._exit(0)
        finally:
            os._exit(1)
    call("unshare", linux.NEW_USERS | linux.NEW_PIDS | linux.NEW_NETWORK)
    os.write(proceed, b"1")
    if os.waitpid(mapper, 0)[1]:
        raise OSError("the user namespace cannot be mapped")
    if server := os.fork():
        os.closerange(0, 2)
        os._exit(bool(os.waitpid(server, 0)[1]))


def _ranges(id_map: str) -> list[range]:
    lines = Path("/proc/self", id_map).read_text(encoding="ascii").splitlines()
    fields = (map(int, line.split()) for line in lines)
    return [range(first, first + count) for first, _, count in fields]


def _can_become_nobody() -> bool:
    return os.geteuid() == 0 and any(NOBODY in ids for ids in _ranges("uid_map"))


def _identity(id_map: str, own: int) -> str:
    ranges = _ranges(id_map) if _can_become_nobody() else [range(own, own + 1)]
    return "".join(f"{ids.start} {ids.start} {len(ids)}\n" for ids in ranges)


class Jail:
    """Replaces this process's file system with the read-only view, for good."""

    def __init__(self, hidden: Iterable[Path], limits: Limits) -> None:
        self._limits = limits
        # Root is exempt from the limit on processes, and owns files that others may not read.
        self._become_nobody = _can_become_nobody()
        self._own_pids = os.open("/proc/self/ns/pid", os.O_RDONLY)
        self._memory = os.open("/proc/self/statm", os.O_RDONLY)
        specs = map(find_spec, ("checker", "numpy", "pandas", "scipy", "matplotlib", "csv"))
        self._needed = [Path(spec.origin) for spec in specs if spec and spec.origin]
        _replace_root(hidden)

    def fork(self) -> int:
        """Like `os.fork`. The child must call `lock` before it reads a submission."""
        self._mapped = int(os.pread(self._memory, 100, 0).split()[0]) * resource.getpagesize()
        call("unshare", linux.NEW_PIDS)
        if child := os.fork():
            call("setns", self._own_pids, linux.NEW_PIDS)
        return child

    def lock(self, keep: int) -> None:
        """Confine this child, closing every file but the descriptor `keep`."""
        limits = self._limits
        os.setsid()
        nothing = os.open(os.devnull, os.O_RDWR)
        for standard in (0, 1, 2):
            os.dup2(nothing, standard)
        os.closerange(3, keep)
        os.closerange(keep + 1, 2**16)
        call("unshare", linux.NEW_MOUNTS | linux.NEW_NETWORK | linux.NEW_IPC | linux.NEW_HOSTNAME)
        size = f"size={limits.scratch_bytes},nr_inodes={MAX_FILES}"
        call("mount", "tmpfs", SCRATCH, "tmpfs", linux.NO_SETUID | linux.NO_DEVICES, size)
        if self._become_nobody:
            os.setresgid(NOBODY, NOBODY, NOBODY)
            os.setresuid(NOBODY, NOBODY, NOBODY)
        WORK.mkdir()
        TEMPORARY.mkdir()
        os.chdir(WORK)
        os.environ.update(HOME=str(WORK), TMPDIR=str(TEMPORARY))
        # Processes are counted by user namespace. With no user mapped in it, it can make no other.
        call("unshare", linux.NEW_USERS)
        for kind, most in {
            resource.RLIMIT_AS: self._mapped + limits.memory_bytes,
            resource.RLIMIT_NPROC: limits.processes,
            resource.RLIMIT_NOFILE: MAX_OPEN_FILES,
            resource.RLIMIT_CORE: 0,
        }.items():
            ceiling = resource.getrlimit(kind)[1]
            allowed = most if ceiling == resource.RLIM_INFINITY else min(most, ceiling)
            resource.setrlimit(kind, (allowed, allowed))
        linux.drop_privileges()
        # Otherwise a student's import would fail, and cost them marks.
        for path in self._needed:
            path.open("rb").close()


def _replace_root(hidden: Iterable[Path]) -> None:
    shown = shown_paths()
    plan = mount_plan(shown, hidden)
    links = {path: path.resolve() for path in shown}
    links |= {Path("/tmp"): TEMPORARY, Path("/dev/shm"): TEMPORARY}
    os.umask(0o022)
    call("unshare", linux.NEW_MOUNTS)
    call("mount", None, "/", None, linux.RECURSIVE | linux.PRIVATE, None)
    # Any folder will do to build in, if nothing that is shown lies under it.
    root = Path("/proc")
    call("mount", "tmpfs", root, "tmpfs", 0, "mode=755")
    for path, is_shown in plan:
        target = root / path.relative_to("/")
        if not target.exists():
            target.parent.mkdir(parents=True, exist_ok=True)
            (target.mkdir if path.is_dir() else target.touch)()
        if is_shown or not path.is_dir():
            source = path if is_shown else os.devnull
            call("mount", source, target, None, linux.BIND | linux.RECURSIVE, None)
        else:
            call("mount", "tmpfs", target, "tmpfs", 0, "mode=755")
    os.chdir(root)
    call("pivot_root", ".", ".")
    detach = 2
    call("umount2", ".", detach)
    os.chdir("/")
    SCRATCH.mkdir(exist_ok=True)
    for link, real in links.items():
        if not os.path.lexists(link):
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to(real)
    linux.make_read_only("/")
