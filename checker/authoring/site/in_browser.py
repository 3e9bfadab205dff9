"""Runs inside Pyodide, before anything is installed there. The site only copies its text."""

import builtins
import hashlib
import importlib
import os
import site
import sys
from collections.abc import Callable
from contextlib import chdir
from importlib.machinery import ModuleSpec, PathFinder
from io import BytesIO
from pathlib import Path
from typing import Any
from zipfile import ZipFile

SITE_PACKAGES = Path(site.getsitepackages()[0])
# What the first cell of any notebook imports. It is done while the student starts to read.
IMPORTED_AT_START = (
    "pandas",
    "matplotlib.pyplot",
    "checker.datasets",
    "checker.models",
    "checker.plots",
    "checker.study",
)


def extract(archive: ZipFile) -> None:
    """Unlike Pyodide's loader, this leaves each extension module unlinked until it is imported."""
    archive.extractall(SITE_PACKAGES)
    importlib.invalidate_caches()
    for path in map(SITE_PACKAGES.joinpath, archive.namelist()):
        if path.match("lib*.so"):
            _load_library(path)


def _load_library(path: Path) -> None:
    """Modules know a shared library by its bare name, which a search would turn into a path."""
    import ctypes

    searched = os.environ.pop("LD_LIBRARY_PATH")
    try:
        with chdir(path.parent):
            ctypes.CDLL(path.name)
    finally:
        os.environ["LD_LIBRARY_PATH"] = searched


class Installer:
    """Fetches a package at its first import, even from the middle of a function."""

    def __init__(self, packages: dict[str, Any], tell: Callable[..., None], offline: str) -> None:
        self._waiting, self._tell, self._offline = packages, tell, offline
        self._providers = {
            module.replace("-", "_"): name
            for name, package in packages.items()
            for module in package["imports"]
        }
        sys.meta_path.insert(sys.meta_path.index(PathFinder) + 1, self)

    def unpack(self, name: str, buffer: Any) -> None:
        import pyodide_js

        content, package = buffer.to_bytes(), self._waiting[name]
        if hashlib.sha256(content).hexdigest() != package["sha256"]:
            raise ImportError(self._offline.format(name=name))
        extract(ZipFile(BytesIO(content)))
        del self._waiting[name]
        setattr(pyodide_js.loadedPackages, name, "default channel")  # for `%pip install`

    def find_spec(self, module: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        name = self._providers.get(module, "")
        if name not in self._waiting:
            return None
        libraries = [
            other
            for other in self._waiting[name]["depends"]
            if other in self._waiting and not self._waiting[other]["imports"]
        ]
        self._tell("fetching", name)
        try:
            for each in [*libraries, name]:
                self.unpack(each, self._download(each))
        finally:
            self._tell("ready")
        return PathFinder.find_spec(module)

    def other_imports(self, code: str) -> str:
        """Statements that import what `code` does, but for the packages that are known here."""
        from pyodide.code import find_imports

        modules = {module.partition(".")[0] for module in find_imports(code)}
        return "\n".join(f"import {module}" for module in modules - self._providers.keys())

    def _download(self, name: str) -> Any:
        from js import XMLHttpRequest
        from pyodide.ffi import JsException

        request = XMLHttpRequest.new()
        request.open("GET", self._waiting[name]["url"], False)  # An import cannot await.
        request.responseType = "arraybuffer"
        try:
            request.send()
        except JsException:
            raise ImportError(self._offline.format(name=name)) from None
        return request.response


def start_shell(store_files: Callable[[], None], no_input: str) -> None:
    from pyodide_kernel import ipython_shell as shell

    def refuse_input(prompt: object = "") -> str:
        raise RuntimeError(no_input)

    shell.Completer.use_jedi = False  # It is large and slow; IPython's own completer serves.
    shell.events.register("post_execute", lambda: store_files())
    # JupyterLite sets `input` before each cell, to a function that needs its service worker.
    shell.events.register("pre_execute", lambda: setattr(builtins, "input", refuse_input))
    for module in IMPORTED_AT_START:
        importlib.import_module(module)
