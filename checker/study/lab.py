"""JupyterLab for a student: their folder, their language, and none of nbgrader's panels."""

import os
from collections.abc import Sequence
from pathlib import Path

from checker.study.record import RECORD

CONFIG = Path(__file__).parent / "lab_config"


def open_lab(folder: Path, language: str, options: Sequence[str]) -> None:
    """Serve until interrupted."""
    earlier = os.environ.get("JUPYTER_CONFIG_PATH", "")
    configs = [str(CONFIG / "student"), str(CONFIG / language), earlier]
    os.environ.update(
        JUPYTER_CONFIG_PATH=os.pathsep.join(filter(None, configs)),
        # Another Python's kernel, installed for the whole account, would lack `checker`.
        JUPYTER_PREFER_ENV_PATH="1",
        JUPYTERLAB_WORKSPACES_DIR=str(folder / ".workbook-tabs"),
        WORKBOOK_LANG=language,
    )
    os.environ.setdefault("PYTHONSTARTUP", str(CONFIG / "startup.py"))
    from jupyterlab.labapp import LabApp

    arguments = [
        f"--ServerApp.root_dir={folder}",
        "--ServerApp.allow_root=True",
        "--LabApp.extension_manager=readonly",  # The default one is a client of a registry.
    ]
    if not (folder / RECORD).exists():
        arguments.append("--LabApp.default_url=/lab/tree/00_start_here.ipynb")
    LabApp.launch_instance([*arguments, *options])
