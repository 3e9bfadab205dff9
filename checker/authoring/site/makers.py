"""Pyodide as its makers release it: at their own address, or in a folder of the user's."""

import hashlib
import json
import sys
from pathlib import Path
from typing import Any

from checker.authoring.site.archives import Files, unzipped
from checker.i18n import tr

VERSION = "0.27.7"
LOCK, STANDARD_LIBRARY = "pyodide-lock.json", "python_stdlib.zip"
RUNTIME = ("pyodide.js", "pyodide.asm.js")
INTERPRETER = "pyodide.asm.wasm"
# What the workbook and the kernel use of Pyodide's packages. A shared library precedes its users.
PACKAGES = (
    *("asttokens", "decorator", "executing", "ipython", "matplotlib-inline", "prompt-toolkit"),
    *("pure-eval", "pygments", "six", "sqlite3", "stack-data", "traitlets", "wcwidth"),
    *("micropip", "packaging", "numpy", "pandas", "python-dateutil", "pytz"),
    *("contourpy", "cycler", "fonttools", "kiwisolver", "matplotlib", "pillow", "pyparsing"),
    *("openblas", "scipy"),
)

EXTENSIONS = Path(sys.prefix, "share", "jupyter", "labextensions")
KERNEL_EXTENSION = EXTENSIONS / "@jupyterlite" / "pyodide-kernel-extension"


def makers_address() -> str:
    """JupyterLite's own default, moved to the version that the workbook is tested with."""
    from jupyterlite_pyodide_kernel.constants import KERNEL_SETTINGS_SCHEMA, PYODIDE_VERSION

    schema = KERNEL_EXTENSION / "static" / "schema" / KERNEL_SETTINGS_SCHEMA
    default = json.loads(schema.read_bytes())["properties"]["pyodideUrl"]["default"]
    return default.replace(PYODIDE_VERSION, VERSION).removesuffix("pyodide.js")


class OwnPyodide:
    """An unpacked release, which is checked to be whole and of the right version."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        for name in (LOCK, STANDARD_LIBRARY, INTERPRETER, "pyodide.mjs", *RUNTIME):
            self.read(name)
        self.lock: dict[str, Any] = json.loads(self.read(LOCK))
        if (version := self.lock["info"].get("version")) != VERSION:
            raise ValueError(
                tr(
                    "{folder} holds Pyodide {version}, and the workbook needs {needed}.",
                    folder=folder,
                    version=version,
                    needed=VERSION,
                )
            )
        for package in map(self.lock["packages"].get, PACKAGES):
            if hashlib.sha256(self.read(package["file_name"])).hexdigest() != package["sha256"]:
                path = self.folder / package["file_name"]
                raise ValueError(tr("{path} is not the file that Pyodide released.", path=path))

    def package(self, name: str) -> Files:
        return unzipped(self.folder / self.lock["packages"][name]["file_name"])

    def read(self, name: str) -> bytes:
        if not (self.folder / name).is_file():
            raise ValueError(
                tr(
                    "{folder} lacks {name}. --pyodide needs the folder that {archive} unpacks to.",
                    folder=self.folder,
                    name=name,
                    archive=f"pyodide-{VERSION}.tar.bz2",
                )
            )
        return (self.folder / name).read_bytes()
