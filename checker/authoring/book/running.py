"""Running a chapter for its outputs."""

import os
from subprocess import DEVNULL
from tempfile import TemporaryDirectory

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode

from checker.i18n import tr

CELL_SECONDS = 300


def run(notebook: NotebookNode) -> NotebookNode:
    """In an empty folder, as a student with no progress yet."""
    # With no folder to look in, the kernel is this Python, which is known to have `checker`.
    kernel = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    client = NotebookClient(notebook, kernel, timeout=CELL_SECONDS, store_widget_state=False)
    with TemporaryDirectory() as folder:
        environment = os.environ | {
            "WORKBOOK_HOME": folder,
            "IPYTHONDIR": folder,
            "MPLBACKEND": "module://matplotlib_inline.backend_inline",
            "OPENBLAS_NUM_THREADS": "1",  # The cores are busy with other chapters.
        }
        try:
            return client.execute(cwd=folder, env=environment, stderr=DEVNULL, cleanup_kc=True)
        except (CellExecutionError, CellTimeoutError, DeadKernelError) as error:
            about = notebook.metadata.workbook
            name = f"{about.chapter} ({about.language})"
            raise ValueError(tr("{name} failed to run:", name=name) + f"\n{error}") from error
