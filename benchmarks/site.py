"""The site in Chromium, over loopback, from a server that neither compresses nor sets headers.

    python benchmarks/site.py PYODIDE                       beside a plainly built JupyterLite
    python benchmarks/site.py PYODIDE --cells [NAME ...]    every cell of the solved chapters

PYODIDE is the folder that `workbook site --pyodide` takes.
"""

import argparse
import json
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any

import nbformat
from playwright.sync_api import expect, sync_playwright

from checker.authoring.book.offers import Offer, chapter_path
from checker.authoring.chapters import Chapter, chapter_sources
from checker.authoring.site.archives import write_files, zipped
from checker.authoring.site.lite import BUILD_CONFIG, write_lite
from checker.authoring.site.makers import OwnPyodide
from checker.authoring.site.packages import installed_packages
from checker.authoring.site.wheel import NAME, REQUIREMENTS, wheel_files
from checker.i18n import LANGUAGES
from tests.sites import Student, serving

TIMED = "05_two_way_tables"
PATIENCE = 600_000  # milliseconds
NO_OTHER_HOSTS = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server"]


@contextmanager
def student_with(profile: Path) -> Iterator[Student]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch_persistent_context(
            profile, executable_path=shutil.which("chromium"), args=NO_OTHER_HOSTS
        )
        browser.set_default_timeout(PATIENCE)
        expect.set_options(timeout=PATIENCE)
        yield Student(browser.new_page())
        browser.close()


def build_plain(folder: Path, chapter: Chapter, pyodide: Path) -> None:
    """`jupyter lite build` with the same packages, which the first cell installs."""
    notebook = chapter.notebook()
    notebook.metadata.kernelspec.name = "python"
    first = next(cell for cell in notebook.cells if cell.cell_type == "code")
    first.source = f"%pip install -q {NAME}\n{first.source}"
    write_files(folder / "files", {f"{TIMED}.ipynb": nbformat.writes(notebook).encode()})
    wanted = [*REQUIREMENTS, "comm"]
    for files in (wheel_files(), *installed_packages(wanted, ["widgetsnbextension"]).values()):
        stem = next(name for name in files if ".dist-info/" in name).partition(".dist-info")[0]
        write_files(folder / "pypi", {f"{stem}-py3-none-any.whl": zipped(files)})
    copy = shutil.copytree(pyodide, folder / "static" / "pyodide")
    lock = json.loads((copy / "pyodide-lock.json").read_bytes())
    present = {k: v for k, v in lock["packages"].items() if (copy / v["file_name"]).exists()}
    (copy / "pyodide-lock.json").write_text(json.dumps({**lock, "packages": present}))
    settings = {"jupyter-config-data": {"exposeAppInBrowser": True}}
    (folder / "jupyter-lite.json").write_text(json.dumps(settings))
    (folder / "jupyter_lite_config.json").write_text(json.dumps(BUILD_CONFIG))
    command = [sys.executable, "-m", "jupyterlite_core", "build"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)


def time_visits(label: str, folder: Path, link: str, profile: Path) -> None:
    with serving(folder) as server:
        for visit in ("first", "second"):
            with student_with(profile) as student:
                server.sent.clear()
                started = perf_counter()
                student.page.goto(server.url + link)
                student.page.wait_for_function(
                    "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"
                )
                index = student.index_of("set_language(")
                student.run_cell(index)
                seconds, sent = perf_counter() - started, sum(size for _, size in server.sent)
                cell = student.cells()[index]
                kinds = [output["output_type"] for output in cell["outputs"]]
                assert cell["execution_count"] and "error" not in kinds, cell
            print(f"| {label} | {visit} | {seconds:.1f} s | {sent / 1e6:.1f} MB |", flush=True)


def failures(cell: dict[str, Any]) -> list[str]:
    outputs = cell["outputs"]
    found = [each["evalue"] for each in outputs if each["output_type"] == "error"]
    found += [str(each["text"]) for each in outputs if each.get("name") == "stderr"]
    if "exercise" in cell["metadata"].get("tags", ()) and "verdict correct" not in str(outputs):
        found.append(f"{cell['id']} is not marked correct")
    return found


def time_cells(folder: Path, offers: list[Offer], profile: Path) -> bool:
    print("| Chapter | All cells | Slowest | Its last line |\n|---|---|---|---|")
    faults = []
    with serving(folder) as server, student_with(profile) as student:
        student.page.on("dialog", lambda dialog: dialog.accept())
        for offer in offers:
            student.open(server.url, offer.path).idle()
            code = [i for i, cell in enumerate(offer.notebook.cells) if cell.cell_type == "code"]
            seconds = {index: student.run_cell(index) for index in code}
            cells, slowest = student.cells(), max(code, key=seconds.__getitem__)
            line = cells[slowest]["source"].splitlines()[-1][:60]
            times = f"{sum(seconds.values()):.1f} s | {seconds[slowest]:.1f} s"
            print(f"| {offer.path} | {times} | `{line}` |", flush=True)
            faults += [f"{offer.path}: {fault}" for i in code for fault in failures(cells[i])]
    print(*faults, sep="\n")
    return not faults


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("pyodide", type=Path)
    parser.add_argument("--cells", nargs="*", metavar="NAME", help="the start of a chapter's name")
    parser.add_argument("--lang", choices=LANGUAGES, default="en")
    options = parser.parse_args()
    names = (TIMED,) if options.cells is None else tuple(options.cells or [""])
    sources = [path for path in chapter_sources() if path.parent.name.startswith(names)]
    chapters = [Chapter.read(path, options.lang) for path in sources]
    offers = [Offer(chapter_path(each), each.notebook(solved=True)) for each in chapters]
    with TemporaryDirectory() as scratch:
        ours, plain = Path(scratch, "ours"), Path(scratch, "plain")
        write_lite(ours, offers, OwnPyodide(options.pyodide))
        if options.cells is not None:
            sys.exit(not time_cells(ours, offers, Path(scratch, "profile")))
        build_plain(plain, chapters[0], options.pyodide)
        print("| Build | Visit | Link to first cell finished | Fetched |\n|---|---|---|---|")
        link = f"notebooks/index.html?path={TIMED}.ipynb"
        time_visits("Plain JupyterLite", plain / "built", link, Path(scratch, "one"))
        link = f"run/index.html?path={offers[0].path}"
        time_visits("workbook site", ours, link, Path(scratch, "other"))


if __name__ == "__main__":
    main()
