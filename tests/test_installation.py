"""The commands work away from the checkout, installed from a wheel or from a git URL."""

import csv
import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from checker.grading.course import Course
from checker.grading.execution.view import library_folders
from checker.grading.setup.simulation import Simulator, cell

ROOT = Path(__file__).resolve().parents[1]
DISTRIBUTED = ("checker", "chapters", "solutions", "pyproject.toml", "README.md", "LICENSE")
# The build backend is borrowed like the other packages, so nothing is downloaded.
LOCALLY = ("--no-build-isolation", "--no-index", "--no-cache", "--no-config")


def run(folder, *command):
    # PYTHONPATH could lead back to the checkout, and a git hook's variables to its repository.
    kept = {k: v for k, v in os.environ.items() if not k.startswith(("PYTHONPATH", "GIT_"))}
    done = subprocess.run(
        command, cwd=folder, env=kept | {"PYTHONUTF8": "1"}, capture_output=True, encoding="utf-8"
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout.strip()


def uv(python, *arguments):
    run(python.parent, sys.executable, "-m", "uv", *arguments, "--python", python, *LOCALLY)


def wheel(project, python):
    uv(python, "build", project)  # by way of the source distribution, as for a release
    (built,) = project.glob("dist/*.whl")
    return built


def git_url(project, python):
    git = ["git", "-c", "user.name=Test", "-c", "user.email=", "-c", "commit.gpgsign=false"]
    for step in (["init"], ["add", "."], ["commit", "--no-verify", "-m", "The working tree"]):
        run(project, *git, *step)
    return f"git+{project.as_uri()}"


def working_tree(copy):
    copy.mkdir()
    for name in (*DISTRIBUTED, ".gitignore"):
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, copy / name)
    return copy


def borrowing_environment(root):
    """Its scripts and its packages. It sees our libraries, but not their link to the checkout."""
    venv.create(root, symlinks=os.name != "nt")
    paths = sysconfig.get_paths("venv", {"base": root, "platbase": root})
    packages = Path(paths["purelib"])
    (packages / "borrowed.pth").write_text("\n".join(map(str, library_folders())), "utf-8")
    return Path(paths["scripts"]), packages


def scores(course):
    with (course / "reports/loglinear/grades.csv").open(encoding="utf-8-sig") as file:
        return {row["student_id"]: row["score"] for row in csv.DictReader(file)}


@pytest.mark.parametrize("package", [wheel, git_url])
def test_the_commands_work_from_an_installation(package, tmp_path):
    scripts, packages = borrowing_environment(tmp_path / "environment")
    python, workbook = Path(shutil.which("python", path=scripts)), scripts / "workbook"
    project = working_tree(tmp_path / "project")
    uv(python, "pip", "install", "--no-deps", package(project, python))
    project.rename(tmp_path / "gone")
    (desk := tmp_path / "授業 2027").mkdir()
    installed = packages / "checker"
    imported = run(desk, python, "-c", "import checker; print(checker.__file__)")
    assert Path(imported).parent == installed

    run(desk, workbook, "start", "mine", "--no-lab", "--lang", "ja")
    chapters = {path.name: path.read_bytes() for path in ROOT.glob("chapters/ja/*.ipynb")}
    assert chapters and chapters == {p.name: p.read_bytes() for p in desk.glob("mine/*.ipynb")}

    run(desk, workbook, "init", "course", "--lang", "ja")
    students = Simulator(Course.open(desk / "course"), "loglinear")
    key = installed / "bundled/solutions/assignments/loglinear/loglinear.py"
    assert key.is_file()
    # Each has the right degrees of freedom only if its condition holds where it is run.
    for student_id, condition in {
        "right": f"__import__('checker').__file__ == {imported!r}",
        "peeks": f"__import__('os').path.exists({str(key)!r})",
    }.items():
        notebook = students.solved(student_id)
        cell(notebook, "answer_df")["source"] = f"df = 3 if {condition} else 2"
        students.hand_in(student_id, notebook)
    is_confined = sys.platform == "linux"
    run(desk, workbook, "grade", "course", "loglinear", *([] if is_confined else ["--unconfined"]))
    assert scores(desk / "course") == {"right": "20", "peeks": "19" if is_confined else "20"}

    if package is wheel:
        assert "workbook desk" in run(desk, workbook, "demo").splitlines()[-1]
        # Of its 25, one is missing, one has two attempts and one is damaged.
        assert sum(map(bool, scores(desk / "workbook-demo").values())) == 22
