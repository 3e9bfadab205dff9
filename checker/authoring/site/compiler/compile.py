"""Runs inside Pyodide, whose Python alone can make the bytecode that it will read.

It installs the archives in /work/in, uses them as a chapter would, and writes them to /work/out
with bytecode for each module that was imported. Matplotlib's font cache comes along.
"""

import marshal
import sys
from importlib import import_module
from importlib.util import MAGIC_NUMBER, cache_from_source, source_hash
from inspect import getattr_static
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

from in_browser import IMPORTED_AT_START, SITE_PACKAGES, extract

GIVEN, MADE = Path("/work/in"), Path("/work/out")
STANDARD_LIBRARY = Path("/lib/python312.zip")
IMPORTED_LATER = (
    "IPython.core.completerlib",
    "chardet",
    "ipywidgets",
    "matplotlib_inline.backend_inline",
    "networkx",
    "openpyxl",
    "piplite",
    "scipy.optimize",
    "scipy.stats",
)


def use_everything() -> None:
    import_module("pyodide_kernel")
    # The kernel took these, and an error would go unseen.
    sys.stdout, sys.stderr, sys.excepthook = sys.__stdout__, sys.__stderr__, sys.__excepthook__
    for module in (*IMPORTED_AT_START, *IMPORTED_LATER):
        import_module(module)
    from matplotlib import pyplot
    from pandas import DataFrame

    DataFrame({"x": [0.5]}).groupby("x").size().to_frame().to_html()
    pyplot.title(r"$\lambda$")
    pyplot.savefig(BytesIO())


def bytecode(source: bytes, path: Path) -> bytes:
    """A .pyc file that is never compared with its source (PEP 552)."""
    code = compile(source, str(path), "exec", dont_inherit=True)
    return MAGIC_NUMBER + (1).to_bytes(4, "little") + source_hash(source) + marshal.dumps(code)


def compiled(archive: ZipFile, root: Path, imported: set[str], made: Path) -> None:
    with ZipFile(made, "w") as out:
        for name in archive.namelist():
            path = root / name
            if name.endswith("/"):
                continue
            content = path.read_bytes() if root.is_dir() else archive.read(name)
            if name.startswith("checker/") and name.endswith(".py"):
                # Students read the workbook's own source, so that stays.
                out.writestr(cache_from_source(name), bytecode(content, path))
            elif str(path) in imported and name.endswith(".py"):
                name, content = name + "c", bytecode(content, path)
            out.writestr(name, content)


def main() -> None:
    names = Path("/work/order.txt").read_text(encoding="utf-8").split()
    archives = {name: ZipFile(GIVEN / name) for name in names}
    for archive in archives.values():
        extract(archive)
    use_everything()
    imported = {getattr_static(module, "__file__", "") for module in list(sys.modules.values())}
    for name, archive in archives.items():
        compiled(archive, SITE_PACKAGES, imported, MADE / name)
    compiled(ZipFile(STANDARD_LIBRARY), STANDARD_LIBRARY, imported, MADE / "python_stdlib")


main()
