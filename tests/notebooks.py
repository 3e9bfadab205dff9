"""Running notebooks in tests."""

from nbclient import NotebookClient


def execute(notebook, folder):
    """Run in a real kernel, and fail on a traceback or on anything written to stderr."""
    resources = {"metadata": {"path": str(folder)}}
    NotebookClient(notebook, timeout=120, resources=resources).execute()
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            assert output.get("name") != "stderr", f"{cell.source}\n{output.text}"
    return notebook


def verdict_text(cell):
    """The last output, less the hints that are folded under it."""
    shown = [each["data"]["text/plain"] for each in cell.outputs if "data" in each]
    return [text for text in shown if text][-1]
