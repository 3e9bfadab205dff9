"""The Python packages that the browser gets from the site. Nothing is downloaded to make them."""

import gzip
import hashlib
import json
import os
import subprocess
from collections.abc import Iterable, Sequence
from importlib.metadata import distribution
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from checker.authoring.site import makers
from checker.authoring.site.archives import Files, short_digest, unzipped, write_files, zipped
from checker.authoring.site.makers import OwnPyodide
from checker.authoring.site.wheel import NAME, REQUIREMENTS, wheel_files
from checker.i18n import tr

HERE = Path(__file__).parent
IN_BROWSER = HERE / "in_browser.py"
# Fetched at their first import. All others are fetched together, as Python starts.
ON_DEMAND = (
    *("chardet", "et-xmlfile", "fonttools", "matplotlib-fontja", "networkx"),
    *("openblas", "openpyxl", "scipy"),
)
FRONT_ENDS = ("jupyterlab-widgets", "widgetsnbextension")  # JavaScript, which the page has
KERNEL_WHEELS = ("ipykernel", "piplite", "pyodide_kernel")
UNUSED = (".pyc", ".so", ".pyd", ".pyi", "/RECORD", "/direct_url.json")


def write_packages(folder: Path, pyodide: OwnPyodide | None) -> dict[str, Any]:
    """Return the settings by which static/kernel/start.js finds them."""
    packages = {NAME: wheel_files(), **installed_packages([*REQUIREMENTS, "comm"])}
    for name in KERNEL_WHEELS:
        (wheel,) = (makers.KERNEL_EXTENSION / "static" / "pypi").glob(f"{name}-*.whl")
        packages[name] = unzipped(wheel)
    own: dict[str, dict[str, Any]]
    own = {name: {"imports": _modules(files), "depends": []} for name, files in packages.items()}
    if pyodide:
        own |= {name: pyodide.lock["packages"][name] for name in makers.PACKAGES}
        packages = {**{name: pyodide.package(name) for name in makers.PACKAGES}, **packages}
        packages = _compiled(packages, pyodide)
        settings = _write_runtime(folder, pyodide, packages.pop("python_stdlib"))
    else:
        settings = {"pyodide": makers.makers_address()}
    for name, files in packages.items():
        archive = zipped(files)
        path = f"packages/{name}-{short_digest(archive)}.zip"
        write_files(folder, {path: archive})
        own[name] = {**own[name], "file_name": path, "sha256": hashlib.sha256(archive).hexdigest()}
    return {
        **settings,
        "fromPyodide": [name for name in makers.PACKAGES if name not in own],
        "own": own,
        "onDemand": ON_DEMAND,
        "python": IN_BROWSER.read_text(encoding="utf-8"),
    }


def _write_runtime(folder: Path, pyodide: OwnPyodide, standard_library: Files) -> dict[str, str]:
    # Not ".gz", which some servers would expand on the way.
    address, interpreter = f"pyodide-{makers.VERSION}/", f"{makers.INTERPRETER}.gzipped"
    files = {
        **{name: pyodide.read(name) for name in makers.RUNTIME},
        interpreter: gzip.compress(pyodide.read(makers.INTERPRETER), 6, mtime=0),
        makers.STANDARD_LIBRARY: zipped(standard_library),
        makers.LOCK: json.dumps({**pyodide.lock, "packages": {}}).encode(),
    }
    write_files(folder / address, files)
    return {"pyodide": address, "interpreter": address + interpreter}


def installed_packages(
    requirements: Iterable[str], but: Sequence[str] = FRONT_ENDS
) -> dict[str, Files]:
    """Those that Pyodide lacks, and what they need in turn, copied from this environment."""
    found: dict[str, Files] = {}
    for requirement in map(Requirement, requirements):
        name = canonicalize_name(requirement.name)
        is_optional = requirement.marker and not requirement.marker.evaluate({"extra": ""})
        if is_optional or name in (*makers.PACKAGES, *but):
            continue
        installed = distribution(name)
        found[name] = {
            path.as_posix(): path.read_binary()
            for path in sorted(installed.files or ())
            if not {"..", "tests"} & set(path.parts) and not path.as_posix().endswith(UNUSED)
        }
        found |= installed_packages(installed.requires or (), but)
    return found


def _modules(files: Files) -> list[str]:
    names = (name.partition("/")[0].removesuffix(".py") for name in files)
    return sorted(set(filter(str.isidentifier, names)))


def _compiled(packages: dict[str, Files], pyodide: OwnPyodide) -> dict[str, Files]:
    """The same, and the standard library, with bytecode: see compiler/compile.py."""
    from deno import find_deno_bin

    with TemporaryDirectory() as scratch:
        work = Path(scratch).resolve()
        scripts = (IN_BROWSER, HERE / "compiler" / "compile.py", HERE / "compiler" / "run.js")
        write_files(work, {path.name: path.read_bytes() for path in scripts})
        for name, files in packages.items():
            write_files(work / "in", {name: zipped(files, compress=False)})
        (work / "order.txt").write_text("\n".join(packages), encoding="utf-8")
        (work / "out").mkdir()
        rights = ["--no-config", "--no-remote", "--allow-read", "--allow-env", "--allow-write=."]
        done = subprocess.run(
            [find_deno_bin(), "run", *rights, "run.js", f"{pyodide.folder}{os.sep}", work],
            cwd=work,
            env=os.environ | {"DENO_DIR": scratch, "DENO_NO_UPDATE_CHECK": "1", "NO_COLOR": "1"},
            capture_output=True,
            encoding="utf-8",
        )
        if done.returncode:
            raise ValueError(tr("The workbook failed to start under Pyodide:") + f"\n{done.stderr}")
        return {name: unzipped(work / "out" / name) for name in [*packages, "python_stdlib"]}
