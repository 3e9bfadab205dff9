"""Files that are dropped on the desk. Each is sent on its own, and a form then names the batch."""

import re
import shutil
from pathlib import Path
from typing import BinaryIO

from tornado.web import HTTPError, stream_request_body

from checker.desk.handler import Handler
from checker.grading.intake import read_roster
from checker.i18n import tr

MAX_BYTES = 4 * 2**30
SHEETS = (".csv", ".tsv", ".xlsx", ".xls", ".ods")


def batch_folder(handler: Handler, batch: str) -> Path:
    if not re.fullmatch(r"[0-9a-f-]{8,40}", batch):
        raise HTTPError(404)
    return handler.desk.uploads / batch


@stream_request_body
class Upload(Handler):
    file: BinaryIO | None = None

    def prepare(self) -> None:
        super().prepare()
        if self.request.method != "PUT":
            raise HTTPError(405)
        batch, name = self.path_args
        folder = (batch_folder(self, batch) / "dropped").resolve()
        path = (folder / name).resolve()
        if folder not in path.parents:
            raise HTTPError(404)
        self.request.connection.set_max_body_size(MAX_BYTES)  # type: ignore[union-attr]
        path.parent.mkdir(parents=True, exist_ok=True)
        self.file = path.open("wb")

    def data_received(self, chunk: bytes) -> None:
        if self.file:
            self.file.write(chunk)

    def put(self, batch: str, name: str) -> None:
        self.on_connection_close()
        self.finish({})

    def on_connection_close(self) -> None:
        if self.file:
            self.file.close()


class Grade(Handler):
    def post(self, name: str) -> None:
        """Without a batch, it brings the feedback and reports up to date."""
        self.require_assignment(name)
        if not self.field("batch"):
            self.desk.grade(name)
            self.done()
            return
        folder = batch_folder(self, self.field("batch"))
        try:
            self.desk.grade(name, *_arguments(folder), uploads=folder)
        except ValueError:
            shutil.rmtree(folder, ignore_errors=True)
            raise
        self.done(go="/")


def _arguments(folder: Path) -> list[str]:
    """A sheet is the LMS's worksheet or a roster. Everything else is the download."""
    dropped, sheets = folder / "dropped", {}
    for path in sorted(dropped.glob("*")):
        if path.is_file() and path.suffix.lower() in SHEETS:
            option = "--worksheet" if read_roster(path).system else "--roster"
            if option in sheets:
                raise ValueError(tr("Drop one worksheet and one roster at most."))
            (folder / option).mkdir()
            sheets[option] = path.rename(folder / option / path.name)
    work = list(dropped.glob("*"))
    is_whole = len(work) == 1 and (work[0].is_dir() or work[0].suffix.lower() == ".zip")
    download = [str(work[0] if is_whole else dropped)] if work else []
    return [*download, *(f"{option}={path}" for option, path in sheets.items())]
