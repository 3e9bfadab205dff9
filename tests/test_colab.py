"""The Colab copies, run where Colab's versions are installed and the workbook is not.

WORKBOOK_ALL_CHAPTERS=1 runs every chapter, and not only a few.
"""

import json
import os
import subprocess
import sys

import nbformat
import pytest
from uv import find_uv_bin

from checker.authoring.book.offers import Offer
from checker.authoring.chapters import Chapter, chapter_sources
from checker.authoring.site.colab import write_colab
from checker.authoring.site.lite import write_offers
from tests.books import DATA, DATA_FILE
from tests.colab import COLAB_VERSIONS
from tests.notebooks import verdict_text
from tests.sites import serving

pytestmark = pytest.mark.slow

FEW = ("05_", "11_")
SOURCES = [
    path
    for path in chapter_sources()
    if os.environ.get("WORKBOOK_ALL_CHAPTERS") or path.parent.name.startswith(FEW)
]
# Colab's networkx needs a newer Python than the oldest that the workbook supports.
PINNED = {k: v for k, v in COLAB_VERSIONS.items() if k != "networkx" or sys.version_info >= (3, 12)}
RUN = """
import sys, nbclient, nbformat
notebook = nbformat.read(sys.argv[1], 4)
nbclient.NotebookClient(notebook, timeout=300).execute()
nbformat.write(notebook, sys.argv[1])
"""


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    folder, uv = tmp_path_factory.mktemp("colab"), find_uv_bin()
    subprocess.run([uv, "venv", "-q", "-p", sys.executable, folder], check=True)
    wanted = ["pip", "nbclient", "networkx", *(f"{k}=={v}" for k, v in PINNED.items())]
    subprocess.run([uv, "pip", "install", "-q", "-p", folder, *wanted], check=True)
    return folder / "bin" / "python"


def run_copy(offer, python, folder):
    (folder / "site").mkdir()
    with serving(folder / "site") as server:
        write_colab(folder / "site", [offer], server.url)
        write_offers(folder / "site" / "run", [offer])
        path = folder / "site" / "colab" / offer.path
        environment = {k: v for k, v in os.environ.items() if k not in ("MPLBACKEND", "PYTHONPATH")}
        environment |= {"PATH": f"{python.parent}{os.pathsep}{os.environ['PATH']}"}
        environment |= {"no_proxy": "127.0.0.1", "IPYTHONDIR": str(folder)}
        subprocess.run([python, "-c", RUN, path], cwd=folder, env=environment, check=True)
    return nbformat.read(path, 4)


@pytest.mark.parametrize("source", SOURCES, ids=lambda path: path.parent.name)
def test_a_solved_chapter_runs_and_moves_none_of_colabs_packages(source, python, tmp_path):
    language = ("en", "ja")[SOURCES.index(source) % 2]
    solved = Chapter.read(source, language).notebook(solved=True)
    ran = run_copy(Offer("chapter.ipynb", solved, {DATA_FILE: DATA}), python, tmp_path)
    exercises = [cell for cell in ran.cells if "exercise" in cell.metadata.get("tags", [])]
    assert {verdict_text(cell)[0] for cell in exercises} == {"✓"}
    outputs = (output for cell in ran.cells[1:] for output in cell.get("outputs", []))
    assert [each.text for each in outputs if each.get("name") == "stderr"] == []
    assert (tmp_path / DATA_FILE).read_bytes() == DATA

    listed = subprocess.check_output([find_uv_bin(), "pip", "list", "--format=json", "-p", python])
    installed = {each["name"]: each["version"] for each in json.loads(listed)}
    assert PINNED.items() <= installed.items()
    assert "interaction-workbook" in installed
    assert not installed.keys() & {"jupyterlab", "nbgrader"}
