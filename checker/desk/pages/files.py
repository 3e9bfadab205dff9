"""Files of the course that the desk hands to the browser."""

from io import BytesIO
from pathlib import Path
from urllib.parse import quote
from zipfile import ZIP_DEFLATED, ZipFile

from tornado.web import HTTPError

from checker.desk.handler import Handler
from checker.grading.intake.entries import Entry, Unreadable, folder_entries

# A page of a student's work gets an origin of its own, and may neither run nor fetch.
SANDBOX = "sandbox; default-src 'none'; img-src data:; style-src 'unsafe-inline'"


def handed_in(handler: Handler, name: str, gradebook_id: str) -> list[Entry]:
    folder = handler.desk.course.submitted(gradebook_id, name)
    if folder.is_symlink() or folder.parent.is_symlink():
        return []
    return [entry for entry in folder_entries(folder) if not entry.fault]


def send(handler: Handler, content: bytes, file_name: str) -> None:
    handler.set_header("Content-Type", "application/octet-stream")
    encoded = quote(file_name, safe="", errors="replace")
    handler.set_header("Content-Disposition", f"attachment; filename*=UTF-8''{encoded}")
    handler.finish(content)


def _content(folder: Path, file: str) -> bytes:
    if file not in (path.name for path in folder.glob("[!.]*") if path.is_file()):
        raise HTTPError(404)
    return (folder / file).read_bytes()


class Feedback(Handler):
    def get(self, name: str, gradebook_id: str) -> None:
        path = self.desk.course.feedback(self.row(name, gradebook_id).gradebook_id, name)
        page = _content(path.parent, path.name)
        self.set_header("Content-Security-Policy", SANDBOX)
        self.finish(page)


class HandedIn(Handler):
    def get(self, name: str, gradebook_id: str, file: str) -> None:
        entries = handed_in(self, name, self.row(name, gradebook_id).gradebook_id)
        try:
            entry = next(each for each in entries if each.name == file)
            send(self, entry.read(), entry.parts[-1])
        except (StopIteration, Unreadable) as error:
            raise HTTPError(404) from error


class Report(Handler):
    def get(self, name: str, file: str) -> None:
        self.require_assignment(name)
        send(self, _content(self.desk.course.reports(name), file), f"{name}-{file}")


class Release(Handler):
    def get(self, name: str) -> None:
        """The notebook; or a zip, if files go with it."""
        self.require_assignment(name)
        notebook = self.desk.course.release(name)
        entries = [entry for entry in folder_entries(notebook.parent) if not entry.fault]
        if len(entries) < 2:
            send(self, _content(notebook.parent, notebook.name), notebook.name)
            return
        with ZipFile(content := BytesIO(), "w", ZIP_DEFLATED) as archive:
            for entry in entries:
                archive.writestr(f"{name}/{entry.name}", entry.read())
        send(self, content.getvalue(), f"{name}.zip")


class TermSheet(Handler):
    def get(self, file: str) -> None:
        send(self, _content(self.desk.course.root / "reports", file), file)
