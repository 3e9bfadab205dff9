"""Why students' code cannot be confined on this machine, and what would allow it."""

import sys
from collections.abc import Iterator
from pathlib import Path

from checker.i18n import tr

ROOT = Path("/")
APPARMOR = "kernel.apparmor_restrict_unprivileged_userns"
# Each setting that refuses user namespaces when it is 0, with a value that allows them.
SWITCHES = {"kernel.unprivileged_userns_clone": 1, "user.max_user_namespaces": 10_000}


class ConfinementUnavailable(ValueError):
    def __init__(self, fault: str = "") -> None:
        """`fault` is what the system said when confinement was tried."""
        last_resort = tr(
            "If you trust the code, --unconfined runs it here with full access to your files and "
            "network."
        )
        super().__init__(f"{_explanation(fault)} {last_resort}")


def _explanation(fault: str) -> str:
    system = sys.platform
    if system == "win32":
        return tr(
            "Windows cannot confine students' code. Grade the same course in WSL 2 "
            "(`wsl --install` sets it up)."
        )
    if system != "linux":
        return tr(
            "{system} cannot confine students' code. Grade the same course on Linux, or in a "
            "Linux virtual machine.",
            system="macOS" if system == "darwin" else system,
        )
    if "Permission denied: " in fault and "/proc/" not in fault:
        return tr(
            "Confined code cannot read the Python environment ({fault}). Under root it runs as "
            "`nobody`: grade as an ordinary user.",
            fault=fault,
        )
    return " ".join(_obstacles(fault)) or tr(
        "Students' code cannot be confined here ({fault}). That needs Linux 5.14 or later, with "
        "user namespaces allowed.",
        fault=fault,
    )


def _obstacles(fault: str) -> Iterator[str]:
    """There may be several: a container is also bound by its host's settings."""
    if (ROOT / ".dockerenv").exists() or (ROOT / "run/.containerenv").exists():
        yield tr(
            "This container does not allow the user namespaces that confine students' code "
            "({fault}). Start it with `{options}`, or grade outside it.",
            fault=fault,
            options="--security-opt seccomp=unconfined --security-opt apparmor=unconfined",
        )
    if _setting(APPARMOR) == "1":
        yield tr(
            "AppArmor restricts the user namespaces that confine students' code, as it does on "
            "Ubuntu from 24.04. `{command}` allows them until the next restart.",
            command=f"sudo sysctl {APPARMOR}=0",
        )
    for name, allowing in SWITCHES.items():
        if _setting(name) == "0":
            yield tr(
                "The user namespaces that confine students' code are switched off. `{command}` "
                "allows them until the next restart.",
                command=f"sudo sysctl {name}={allowing}",
            )


def _setting(name: str) -> str:
    path = ROOT / "proc/sys" / name.replace(".", "/")
    return path.read_text(encoding="ascii").strip() if path.is_file() else ""
