"""The Linux system calls that Python's `os` lacks, and the filter on those a notebook may make."""

import ctypes
import errno
import os
import platform
import socket
import struct

NEW_MOUNTS, NEW_HOSTNAME, NEW_IPC = 0x20000, 0x4000000, 0x8000000
NEW_USERS, NEW_PIDS, NEW_NETWORK = 0x10000000, 0x20000000, 0x40000000
NO_SETUID, NO_DEVICES, BIND, RECURSIVE, PRIVATE = 0x2, 0x4, 0x1000, 0x4000, 0x40000

ARCHITECTURES = {"x86_64": 0xC000003E, "aarch64": 0xC00000B7}
# Each call's number on those two.
NUMBERS = {"pivot_root": (155, 41), "mount_setattr": (442, 442), "socketpair": (53, 199)}
DENIED = {
    "socket": (41, 198),  # Some families, such as vsock, reach past a network namespace.
    "io_uring_setup": (425, 425),  # It opens sockets without calling `socket`.
    "add_key": (248, 217),  # The grader's login keyring is inherited.
    "request_key": (249, 218),
    "keyctl": (250, 219),
    "memfd_create": (319, 279),  # These hold memory that no limit counts.
    "memfd_secret": (447, 447),
    "shmget": (29, 194),
    "msgget": (68, 186),
    "semget": (64, 190),
    "bpf": (321, 280),  # A notebook needs none of these, and each widens the kernel's surface.
    "perf_event_open": (298, 241),
    "userfaultfd": (323, 282),
    "syslog": (103, 116),
    "unshare": (272, 97),
}

_libc = ctypes.CDLL(None, use_errno=True)


def call(name: str, *arguments: int | bytes | os.PathLike[str] | str | None) -> None:
    values = [
        ctypes.c_long(each) if isinstance(each, int) else each and os.fsencode(each)
        for each in arguments
    ]
    if name in NUMBERS:
        result = _libc.syscall(ctypes.c_long(_number(NUMBERS[name])), *values)
    else:
        result = getattr(_libc, name)(*values)
    if result == -1:
        code = ctypes.get_errno()
        raise OSError(code, f"{name}: {os.strerror(code)}")


def _number(numbers: tuple[int, int]) -> int:
    if platform.machine() not in ARCHITECTURES or struct.calcsize("P") != 8:
        raise OSError(f"unsupported processor: {platform.machine()}")
    return numbers[list(ARCHITECTURES).index(platform.machine())]


def make_read_only(path: str) -> None:
    """Every mount at and below `path`."""
    here, recursive, read_only_and_no_setuid = -100, 0x8000, 0x3
    attributes = struct.pack("4Q", read_only_and_no_setuid, 0, 0, 0)
    call("mount_setattr", here, path, recursive, attributes, len(attributes))


def drop_privileges() -> None:
    """Give up every capability and the DENIED calls, for this process and all that it starts."""
    capabilities_v3, no_new_privileges, set_seccomp, filter_mode = 0x20080522, 38, 22, 2
    call("capset", struct.pack("Ii", capabilities_v3, 0), bytes(24))
    call("prctl", no_new_privileges, 1, 0, 0, 0)
    instructions = _filter()
    program = ctypes.create_string_buffer(b"".join(instructions))
    header = struct.pack("HP", len(instructions), ctypes.addressof(program))
    call("prctl", set_seccomp, filter_mode, header, 0, 0)


def _filter() -> list[bytes]:
    """A classic BPF program over `struct seccomp_data`; see seccomp(2)."""
    load, mask, equal, at_least, finish = 0x20, 0x54, 0x15, 0x35, 0x06
    number, architecture, second_argument, x32_calls = 0, 4, 24, 0x40000000

    def step(operation: int, value: int, skip_if_so: int = 0, skip_if_not: int = 0) -> bytes:
        return struct.pack("HBBI", operation, skip_if_so, skip_if_not, value)

    allow, deny = step(finish, 0x7FFF0000), step(finish, 0x50000 | errno.EPERM)
    denied = [step(equal, _number(numbers), skip_if_not=1) for numbers in DENIED.values()]
    return [
        step(load, architecture),
        step(equal, ARCHITECTURES[platform.machine()], skip_if_so=1),
        deny,
        step(load, number),
        step(at_least, x32_calls, skip_if_not=1),
        deny,
        *(each for test in denied for each in (test, deny)),
        # asyncio needs a stream pair. A datagram pair could be pointed at any socket file.
        step(equal, _number(NUMBERS["socketpair"]), skip_if_not=4),
        step(load, second_argument),
        step(mask, 0xF),
        step(equal, socket.SOCK_STREAM, skip_if_so=1),
        deny,
        allow,
    ]
