"""The edition that runs in the browser: JupyterLite's files, under a page of our own."""

import json
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from string import Template
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import quote

import nbformat
from babel.messages.extract import extract_from_dir

from checker.authoring.book.offers import RUN, Offer, edition_prefix
from checker.authoring.site import makers
from checker.authoring.site.archives import short_digest, write_files
from checker.authoring.site.makers import OwnPyodide
from checker.authoring.site.packages import write_packages
from checker.i18n import LANGUAGES, tr, translation

STATIC = Path(__file__).parent / "static"
EXTENSIONS = (makers.KERNEL_EXTENSION, makers.EXTENSIONS / "@jupyter-widgets/jupyterlab-manager")
# Only these two: the other extensions in this environment would stop JupyterLite from starting.
BUILD_CONFIG = {
    "LiteBuildConfig": {
        "federated_extensions": list(map(str, EXTENSIONS)),
        "ignore_sys_prefix": ["federated_extensions"],
        "output_dir": "built",
    }
}
TAKEN = ("api/", "build/", "extensions/", "notebooks/favicon.ico")
SETTINGS = ("appName", "appVersion", "defaultKernelName", "federated_extensions", "fileTypes")


def write_lite(site: Path, offers: Sequence[Offer], pyodide: OwnPyodide | None) -> None:
    folder = site / RUN
    described = {
        "jupyter": _write_jupyterlite(folder),
        "python": write_packages(folder, pyodide),
        "texts": _texts(),
        "editions": {language: edition_prefix(language) for language in LANGUAGES},
        **write_offers(folder, offers),
        "scripts": _write_page(folder),
    }
    write_files(folder, {"site.json": json.dumps(described).encode()})


def _write_jupyterlite(folder: Path) -> dict[str, Any]:
    """Return the settings that its build has worked out."""
    options = ["--apps=notebooks", "--no-sourcemaps", "--no-unused-shared-packages"]
    with TemporaryDirectory() as scratch:
        settings = json.dumps(BUILD_CONFIG)
        Path(scratch, "jupyter_lite_config.json").write_text(settings, encoding="utf-8")
        command = [sys.executable, "-X", "utf8", "-m", "jupyterlite_core", "build", *options]
        done = subprocess.run(command, cwd=scratch, capture_output=True, encoding="utf-8")
        if done.returncode:
            raise ValueError(tr("JupyterLite failed to build:") + f"\n{done.stdout}{done.stderr}")
        built = _files_in(Path(scratch, "built"))
    write_files(folder, {name: built[name] for name in built if name.startswith(TAKEN)})
    write_files(folder, {"api/contents/all.json": b'{"content": []}'})
    found = json.loads(built["jupyter-lite.json"])["jupyter-config-data"]
    return {name: found[name] for name in SETTINGS}


def write_offers(folder: Path, offers: Sequence[Offer]) -> dict[str, Any]:
    notebooks = {}
    data: dict[str, str] = {}
    for offer in offers:
        notebook = nbformat.writes(offer.notebook).encode()
        beside = {offer.folder + name: content for name, content in offer.data.items()}
        write_files(folder / "files", {offer.path: notebook, **beside})
        notebooks[offer.path] = {
            "title": offer.title,
            "language": offer.language,
            # Not of the whole file, whose metadata may hold the time of its release.
            "version": short_digest(*(cell.source.encode() for cell in offer.notebook.cells)),
            "url": _url(offer.path, notebook),
        }
        data |= {name: _url(name, content) for name, content in beside.items()}
    return {"notebooks": notebooks, "data": data}


def _url(path: str, content: bytes) -> str:
    return f"files/{quote(path)}?{short_digest(content)}"


def _write_page(folder: Path) -> str:
    """The scripts' folder is named after them, so that no browser mixes old ones with new."""
    files = _files_in(STATIC)
    page = Template(files.pop("index.html").decode())
    scripts = f"scripts-{short_digest(*files.values())}"
    write_files(folder / scripts, files)
    write_files(folder, {"index.html": page.substitute(scripts=scripts).encode()})
    return scripts


def _texts() -> dict[str, dict[str, str]]:
    found = extract_from_dir(STATIC, [("**.js", "javascript")], keywords={"tr": None})
    english = sorted({str(message) for _, _, message, _, _ in found})
    return {code: {text: translation(code, text) for text in english} for code in LANGUAGES}


def _files_in(folder: Path) -> dict[str, bytes]:
    paths = filter(Path.is_file, sorted(folder.rglob("*")))
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}
