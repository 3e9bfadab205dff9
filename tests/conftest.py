import os
from pathlib import Path

import pytest

from checker.i18n import using_language

os.environ.setdefault("MPLBACKEND", "Agg")


@pytest.fixture(autouse=True)
def fresh_student(tmp_path, monkeypatch):
    """Every test starts in English, with no recorded progress."""
    monkeypatch.setenv("WORKBOOK_HOME", str(tmp_path))
    with using_language("en"):
        yield


@pytest.fixture(scope="session")
def reference():
    """The folder of reference files that may be read but not distributed."""
    folder = os.environ.get("WORKBOOK_REFERENCE")
    if not folder:
        pytest.skip("WORKBOOK_REFERENCE is not set")
    return Path(folder)
