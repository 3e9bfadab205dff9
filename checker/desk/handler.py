"""What every request goes through: who may ask, the language, and how errors are answered."""

import hmac
import time
import unicodedata
from datetime import UTC, datetime
from pathlib import Path
from typing import Any
from urllib.parse import quote

from sqlalchemy.exc import OperationalError
from tornado.web import HTTPError, RequestHandler

from checker.desk.state import Desk
from checker.grading.gradebook.book import Conflict
from checker.grading.gradebook.standing import Row, Standing, assignment_names
from checker.grading.reports.pages import render
from checker.i18n import LANGUAGES, set_language, tr

TEMPLATES = Path(__file__).parent / "templates"
POLICY = (
    "default-src 'none'; script-src 'self'; connect-src 'self'; style-src 'unsafe-inline'; "
    "img-src data:; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)


def url(*parts: object) -> str:
    return "/" + "/".join(quote(str(part), safe="", errors="replace") for part in parts)


def local_time(when: datetime) -> str:
    """The desk runs on the instructor's own machine, so its zone is theirs."""
    return f"{(when if when.tzinfo else when.replace(tzinfo=UTC)).astimezone():%Y-%m-%d %H:%M}"


class Handler(RequestHandler):
    @property
    def desk(self) -> Desk:
        return self.settings["desk"]

    def set_default_headers(self) -> None:
        self.set_header("Content-Security-Policy", POLICY)
        self.set_header("X-Content-Type-Options", "nosniff")
        self.set_header("Referrer-Policy", "same-origin")
        self.set_header("Cache-Control", "no-store")

    def prepare(self) -> None:
        self.speak()
        self._admit()
        self.desk.last_request = time.monotonic()
        self.desk.notice_changes()

    def speak(self) -> None:
        """Call it again after waiting: another request may have set another language."""
        chosen = self.get_cookie("workbook-desk-language")
        set_language(chosen if chosen in LANGUAGES else self.settings["language"])

    def _admit(self) -> None:
        request, port, token = self.request, self.settings["port"], self.settings["token"]
        # Any other name for this address is some web site's, pointed here to get round the browser.
        if request.host not in (f"127.0.0.1:{port}", f"localhost:{port}"):
            raise HTTPError(403)
        own = f"http://{request.host}"
        if request.headers.get("Origin", own) != own:
            raise HTTPError(403)

        def is_token(text: str | None) -> bool:
            return hmac.compare_digest((text or "").encode(), token.encode())

        cookie = f"workbook-desk-{port}"
        if request.method == "GET" and is_token(self.get_query_argument("token", "")):
            self.set_cookie(cookie, token, httponly=True, samesite="Lax")
            self.redirect("/" + request.path.lstrip("/\\"))
            return
        # The browser sends the cookie from pages on this machine's other ports too.
        is_opened = request.method == "GET" and request.headers.get("Sec-Fetch-Dest") == "document"
        is_ours = request.headers.get("Sec-Fetch-Site", "none") in ("same-origin", "none")
        if not is_token(self.get_cookie(cookie)) or not (is_ours or is_opened):
            raise HTTPError(403)
        if request.method != "GET" and "Origin" not in request.headers:
            raise HTTPError(403)

    def standing(self, name: str) -> Standing:
        self.require_assignment(name)
        return self.desk.standing(name)

    def require_assignment(self, name: str) -> None:
        if name not in assignment_names(self.desk.book) or not self.desk.course.key(name).is_file():
            raise HTTPError(404)

    def row(self, name: str, gradebook_id: str) -> Row:
        if (row := self.standing(name).work.get(gradebook_id)) is None:
            raise HTTPError(404)
        return row

    def field(self, name: str) -> str:
        return self.get_body_argument(name, "")

    def plain_field(self, name: str) -> str:
        """With full-width digits and letters, as a Japanese keyboard types them, made ordinary."""
        return unicodedata.normalize("NFKC", self.field(name))

    def number(self, name: str, default: int = 0) -> int:
        text = self.get_argument(name, "")
        return int(text) if text.isdecimal() else default

    def html(self, template: str, /, **values: object) -> str:
        common = {
            "url": url,
            "local_time": local_time,
            "desk": self.desk,
            "path": self.request.path,
        }
        return render(template, TEMPLATES, **common, **values)

    def page(self, template: str, /, **values: object) -> None:
        self.finish(self.html(template, **values))

    def done(self, message: str = "", change: int | None = None, **more: object) -> None:
        """Answer a form. The page is read again, shows the message and offers to undo."""
        self.finish({"message": message, "undo": change and url("undo", change), **more})

    def log_exception(self, kind: Any, error: Any, traceback: Any) -> None:
        if not isinstance(error, ValueError | HTTPError):
            super().log_exception(kind, error, traceback)

    def write_error(self, status_code: int, **details: Any) -> None:
        error = details.get("exc_info", (None, None))[1]
        if isinstance(error, ValueError):
            self.set_status(409 if isinstance(error, Conflict) else 400)
            message = str(error)
        elif isinstance(error, OperationalError):
            message = tr("The gradebook could not be used: {fault}", fault=error.orig)
        elif status_code == 403:
            message = tr("Open the desk with the address that `workbook desk` printed.")
        elif status_code == 404:
            message = tr("There is no such page.")
        else:
            message = tr("Something went wrong. The terminal of `workbook desk` has the details.")
        if self.request.headers.get("Accept") == "application/json":
            self.finish({"error": message})
        else:
            self.finish(render("error.html", TEMPLATES, message=message))


class Missing(Handler):
    def get(self) -> None:
        raise HTTPError(404)
