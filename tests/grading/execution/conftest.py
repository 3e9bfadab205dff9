import sys

import pytest

from checker.grading.execution.limits import MB, Limits
from checker.grading.execution.runner import Runner
from checker.grading.notebook.repair import repair
from tests.grading.notebooks import source

SMALL = Limits(
    cell_seconds=2, memory_bytes=300 * MB, processes=12, output_bytes=MB, scratch_bytes=8 * MB
)


@pytest.fixture(scope="session")
def runner():
    with Runner(confined=sys.platform == "linux", workers=2, limits=SMALL) as started:
        yield started


@pytest.fixture
def run(runner):
    return lambda submission, files=(): runner.run(repair(submission.notebook, source()), files)
