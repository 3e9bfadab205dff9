import ast
import json
import shutil
import sys
from importlib.metadata import packages_distributions, requires
from pathlib import Path
from zipfile import ZipFile, is_zipfile

import nbformat
import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from checker import content
from checker.authoring.book.offers import Offer
from checker.authoring.site import makers
from checker.authoring.site.colab import write_colab
from checker.authoring.site.wheel import NAME, REQUIREMENTS
from checker.cli import main
from checker.paths import ASSIGNMENTS, CHAPTERS, PACKAGE
from tests.books import ASSIGNMENT, DATA, DATA_FILE, shared_site
from tests.colab import COLAB_VERSIONS


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return shared_site(tmp_path_factory)


@pytest.fixture(scope="module")
def wheel(site):
    return ZipFile(site / "wheel" / (site / "wheel/latest.txt").read_text())


def text_of(path):
    if path.suffix == ".ipynb":
        return "\n".join(cell.source for cell in nbformat.read(path, 4).cells)
    if path.suffix in (".zip", ".whl") and is_zipfile(path):
        archive = ZipFile(path)
        ours = (name for name in archive.namelist() if name.startswith("checker/"))
        return "\n".join(archive.read(name).decode(errors="ignore") for name in ours)
    return path.read_bytes().decode(errors="ignore")


def long_lines(*paths):
    lines = (line.strip() for path in paths for line in text_of(path).splitlines())
    return {line for line in lines if len(line) > 30}


def test_nothing_of_a_key_a_solution_or_a_marking_guide_is_in_it(site):
    course = site.with_name("course")
    released = course / f"release/{ASSIGNMENT}/{ASSIGNMENT}.ipynb"
    private = [*course.glob("keys/*.py"), *course.glob("source/*/*.ipynb")]
    lessons = [*CHAPTERS.parent.glob("solutions/[0-9]*/*.*"), *content.data_files()]
    public = "\n".join(map(text_of, [released, *lessons, *PACKAGE.rglob("*.py")]))
    secrets = {line for line in long_lines(*private) if line not in public}
    assert len(secrets) > 100

    others = ("run/build/", "run/extensions/", "_static/mathjax/")  # copied from packages
    files = [p for p in site.rglob("*") if p.is_file() and not any(o in str(p) for o in others)]
    everything = "\n".join(map(text_of, files))
    assert all(line in everything for line in long_lines(released, content.data_files()[0]))
    assert [line for line in secrets if line in everything] == []


def test_the_wheel_has_only_the_data_of_an_assignment_and_nothing_for_instructors(wheel):
    names = [Path(name) for name in wheel.namelist()]
    assert {n.name for n in names if ASSIGNMENTS.name in n.parts} == {"data.py", "data.mo"}
    assert not {n.name for n in names} & {"independent.py", "lesson.md", "cli.py", "lab.py"}
    assert not [n for n in names if n.parts[1].startswith(("authoring", "desk", "grading"))]


def test_the_wheel_holds_or_requires_all_that_it_imports(wheel):
    own = [name for name in wheel.namelist() if name.endswith(".py")]
    imported = set()
    for node in (node for name in own for node in ast.walk(ast.parse(wheel.read(name)))):
        if isinstance(node, ast.Import):
            imported.update(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            imported.add(node.module)
    held = {name.removesuffix(".py").removesuffix("/__init__").replace("/", ".") for name in own}
    engine = {name for name in imported if name.startswith("checker.")}
    assert {name for name in engine - held if not name.startswith("checker.content.")} == set()
    outside = {name.partition(".")[0] for name in imported} - sys.stdlib_module_names - {"checker"}
    providers = packages_distributions()
    required = {Requirement(line).name for line in REQUIREMENTS}
    assert {canonicalize_name(providers[name][0]) for name in outside} == required
    assert required <= {Requirement(line).name for line in requires(NAME)}


def test_the_wheel_asks_for_nothing_that_would_move_a_package_of_colab():
    wanted = {each.name: each.specifier for each in map(Requirement, REQUIREMENTS)}
    assert wanted.keys() - COLAB_VERSIONS.keys() == {"matplotlib-fontja"}
    assert all(COLAB_VERSIONS[name] in wanted[name] for name in wanted.keys() & COLAB_VERSIONS)


def test_every_notebook_has_a_colab_copy_that_adds_only_a_first_cell(site):
    offered = json.loads((site / "run/site.json").read_bytes())["notebooks"]
    assert len(offered) == 2 * len(content.chapter_folders()) + 1
    for path in offered:
        first, *rest = nbformat.read(site / "colab" / path, 4).cells
        assert "%pip install" in first.source
        assert rest == nbformat.read(site / "run/files" / path, 4).cells
        assert "pip install" not in str(rest)
        # SciPy is a third of all there is to fetch, and would keep the first cell waiting.
        assert "scipy" not in next(cell.source for cell in rest if cell.cell_type == "code"), path
    assert (site / "run/files/assignments" / ASSIGNMENT / DATA_FILE).read_bytes() == DATA


def test_a_given_address_is_written_into_the_colab_copies(tmp_path):
    offers = [Offer("a.ipynb", nbformat.v4.new_notebook())]
    write_colab(tmp_path, offers, "https://example.org/統計 1")
    expected = 'site = "https://example.org/%E7%B5%B1%E8%A8%88%201/"'
    assert expected in text_of(tmp_path / "colab/a.ipynb")
    with pytest.raises(ValueError, match="https://"):
        write_colab(tmp_path, offers, "example.org")


def test_pyodide_comes_from_its_makers_at_the_tested_version(site):
    address = json.loads((site / "run/site.json").read_bytes())["python"]["pyodide"]
    assert address.startswith("https://")
    assert address.endswith(f"/pyodide/v{makers.VERSION}/full/")
    for name in (".github/workflows/pages.yml", ".ci/fetch_pyodide.py", "docs/site.md"):
        assert makers.VERSION in (PACKAGE.parent / name).read_text(encoding="utf-8")


@pytest.mark.parametrize("stray", ["source", "key", "worked"])
def test_a_release_that_may_hold_answers_is_refused(site, tmp_path, capsys, stray):
    course = site.with_name("course")
    release = shutil.copytree(course / "release", tmp_path / "release") / ASSIGNMENT
    path = release / f"{ASSIGNMENT}.ipynb"
    if stray == "source":
        shutil.copy(course / "source" / ASSIGNMENT / path.name, path)
    elif stray == "key":
        path = Path(shutil.copy(course / f"keys/{ASSIGNMENT}.py", release))
    else:
        notebook = nbformat.read(path, 4)
        notebook.cells[1].outputs = [nbformat.v4.new_output("stream", text="2.74")]
        nbformat.write(notebook, path)
    assert main(["site", str(tmp_path / "site"), "--course", str(tmp_path)]) == 1
    assert f"{path} may hold answers" in capsys.readouterr().err
    assert not (tmp_path / "site").exists()


def test_a_wrong_course_or_pyodide_is_named_before_any_work(tmp_path, capsys):
    def refusal(option):
        assert main(["site", str(tmp_path / "site"), option, str(tmp_path)]) == 1
        return capsys.readouterr().err

    assert "no assignment in release/" in refusal("--course")
    assert "lacks pyodide-lock.json" in refusal("--pyodide")
    for name in (makers.STANDARD_LIBRARY, makers.INTERPRETER, "pyodide.mjs", *makers.RUNTIME):
        (tmp_path / name).touch()
    (tmp_path / makers.LOCK).write_text('{"info": {"version": "0.28.0"}}')
    assert "holds Pyodide 0.28.0" in refusal("--pyodide")
    packages = dict.fromkeys(makers.PACKAGES, {"file_name": "pyodide.js", "sha256": "0"})  # noqa: RUF024
    lock = {"info": {"version": makers.VERSION}, "packages": packages}
    (tmp_path / makers.LOCK).write_text(json.dumps(lock))
    assert "pyodide.js is not the file that Pyodide released" in refusal("--pyodide")
