"""Imports run one way, and a student's process stays light."""

import ast
import subprocess
import sys
from graphlib import TopologicalSorter

import pytest

from checker.paths import PACKAGE

LAYERS = [
    {"paths", "syntax"},
    {"content", "i18n", "terminal"},
    {"models"},
    {"readers"},
    {"answers", "datasets", "plots"},
    {"diagnosis", "exercises", "recording"},
    {"authoring", "grading", "study"},
    {"desk"},
    {"cli"},
]
RANK = {name: rank for rank, layer in enumerate(LAYERS) for name in layer}


def imports(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_imports_run_one_way():
    upward = []
    for path in PACKAGE.rglob("*.py"):
        own = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
        used = {name.split(".")[1] for name in imports(path) if name.startswith("checker.")}
        if not own.startswith("__"):
            upward += [(path.name, other) for other in used - {own} if RANK[other] >= RANK[own]]
    assert upward == []


GRADING_STEPS = [
    *("results", "course", "lms", "notebook", "intake", "execution", "marking", "gradebook"),
    *("reports", "batch", "pipeline", "term", "setup", "hooks", "in_kernel"),
]


def test_the_steps_of_grading_import_only_earlier_ones():
    for path in (PACKAGE / "grading").rglob("[!_]*.py"):
        own = path.relative_to(PACKAGE).parts[1].removesuffix(".py")
        used = {name.split(".")[2] for name in imports(path) if name.startswith("checker.grading.")}
        assert used <= set(GRADING_STEPS[: GRADING_STEPS.index(own) + 1]), path


def test_no_modules_of_grading_import_each_other():
    paths = (PACKAGE / "grading").rglob("[!_]*.py")
    modules = {".".join(p.relative_to(PACKAGE.parent).with_suffix("").parts): p for p in paths}
    used = {name: list(imports(path)) for name, path in modules.items()}
    graph = {name: {*each, *(x.rpartition(".")[0] for x in each)} for name, each in used.items()}
    assert set(modules) <= set(TopologicalSorter(graph).static_order())


@pytest.mark.parametrize("core", ["effects", "gibbs", "ipf"])
def test_the_cores_need_only_numpy(core):
    used = {name.split(".")[0] for name in imports(PACKAGE / "models" / f"{core}.py")}
    assert used - sys.stdlib_module_names == {"numpy"}


def loaded_after(code):
    script = f"import sys\n{code}\nprint(*sys.modules)"
    return set(subprocess.check_output([sys.executable, "-c", script], text=True).split())


def test_a_notebook_loads_nothing_heavy():
    loaded = loaded_after("from checker import *; check('breakfast.g2', 1); progress()")
    assert not loaded & {"nbgrader", "jupytext", "scipy.stats", "networkx", "ipywidgets"}


def test_the_command_line_starts_without_numpy():
    assert "numpy" not in loaded_after("import checker.cli")


def test_the_students_side_needs_nothing_that_only_posix_has(tmp_path):
    loaded = loaded_after(
        "import os, subprocess, uuid\n"
        "sys.modules.update(dict.fromkeys(['fcntl', 'grp', 'pty', 'pwd', 'resource', 'termios']))\n"
        "del os.fork, os.getuid, os.geteuid\n"
        "from checker import *; from checker.cli import main; import checker.study.lab\n"
        f"assert main(['start', {str(tmp_path)!r}, '--no-lab']) == 0\n"
        "assert check('breakfast.odds_ratio', 4)"
    )
    assert "checker.study.workspace" in loaded
