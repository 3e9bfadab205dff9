"""`workbook desk`: the pages' addresses, and serving them to this machine alone."""

import asyncio
import gc
import secrets
import signal
import tempfile
import webbrowser
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tornado.httpserver import HTTPServer
from tornado.ioloop import PeriodicCallback
from tornado.netutil import bind_sockets
from tornado.web import Application

from checker.desk.handler import Missing
from checker.desk.pages import files, history, home, marking, review, students, term, uploads
from checker.desk.state import Desk
from checker.grading.course import Course
from checker.grading.course.configuration import load_config
from checker.grading.gradebook.book import Book
from checker.grading.gradebook.nbgraders import open_gradebook
from checker.i18n import language, tr

PART = "([^/]+)"
ROUTES = {
    "/": home.Home,
    "/job": home.Progress,
    "/language": home.Language,
    "/a/*": home.Assignment,
    "/a/*/class": home.TheClass,
    "/a/*/return": home.Return,
    "/a/*/grade": uploads.Grade,
    "/upload/*/(.+)": uploads.Upload,
    "/a/*/review": review.Review,
    "/a/*/work/*": review.Work,
    "/a/*/work/*/right": marking.RightResults,
    "/a/*/work/*/feedback": files.Feedback,
    "/a/*/work/*/file/*": files.HandedIn,
    "/a/*/report/*": files.Report,
    "/a/*/release": files.Release,
    "/a/*/mark": marking.FirstQuestion,
    "/a/*/mark/*": marking.Question,
    "/a/*/mark/*/answer": marking.Answer,
    "/a/*/mark/*/rubric": marking.RubricForm,
    "/a/*/mark/*/share": marking.Share,
    "/students": students.Search,
    "/student/*": students.Student,
    "/term": term.TermPage,
    "/term/*": files.TermSheet,
    "/log": history.Log,
    r"/undo/(\d+)": history.Undo,
}


@contextmanager
def opened(course: Course, unconfined: bool = False) -> Iterator[Desk]:
    config = load_config(course)
    open_gradebook(config).close()
    with Book(course, config) as book, tempfile.TemporaryDirectory(prefix="workbook-") as folder:
        if book.db.dialect.name != "sqlite":
            raise ValueError(tr("The desk needs nbgrader's default database, gradebook.db."))
        yield Desk(book, Path(folder), unconfined)


def listen(desk: Desk, port: int = 0) -> tuple[HTTPServer, str]:
    """The server, and its address with the token."""
    sockets = bind_sockets(port, "127.0.0.1")
    port, token = sockets[0].getsockname()[1], secrets.token_urlsafe(24)
    application = Application(
        [(path.replace("*", PART), handler) for path, handler in ROUTES.items()],
        default_handler_class=Missing,
        static_path=Path(__file__).parent / "static",
        log_function=lambda handler: None,  # The terminal is for the address and for faults.
        desk=desk,
        port=port,
        token=token,
        language=language(),
    )
    server = HTTPServer(application)
    server.add_sockets(sockets)
    return server, f"http://127.0.0.1:{port}/?token={token}"


def open_desk(
    course: Course, port: int = 0, browser: bool = True, unconfined: bool = False
) -> None:
    """Until Ctrl+C."""

    async def serve(desk: Desk) -> None:
        closing, loop = asyncio.Event(), asyncio.get_running_loop()
        # Closed in good order, it leaves no upload or run behind.
        signal.signal(signal.SIGTERM, lambda *_: loop.call_soon_threadsafe(closing.set))
        _, address = listen(desk, port)
        desk.notice_changes()
        desk.people()
        for standing in desk.standings():
            # Graded by an earlier version, or by nbgrader's own command.
            if standing.work and not standing.listed and standing.name in course.assignments():
                desk.grade(standing.name)
        gc.freeze()  # Else a page now and then waits while all the libraries' objects are searched.
        PeriodicCallback(desk.read_ahead, 100).start()
        print(tr("The desk is open. Ctrl+C closes it."), address, sep="\n", flush=True)
        if browser:
            await asyncio.to_thread(webbrowser.open, address)
        await closing.wait()

    with opened(course, unconfined) as desk:
        asyncio.run(serve(desk))
