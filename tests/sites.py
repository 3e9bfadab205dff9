"""A plain web server, and a student at the edition that runs in the browser."""

import time
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

from playwright.sync_api import expect

NOTEBOOK = "jupyterapp.shell.currentWidget.content"


class Handler(SimpleHTTPRequestHandler):
    """Sends no special header."""

    def guess_type(self, path):
        return "application/wasm" if path.endswith(".wasm") else super().guess_type(path)

    def copyfile(self, source, outputfile):
        content = source.read()
        self.server.sent.append((self.path, len(content)))
        outputfile.write(content)

    def log_message(self, *arguments):
        pass


@contextmanager
def serving(folder, handler=Handler):
    """The server has `url`, and in `sent` the path and size of each body that it sent."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(handler, directory=folder)) as server:
        server.url, server.sent = f"http://127.0.0.1:{server.server_port}/", []
        server.handle_error = lambda *arguments: None  # A closed page breaks its connections.
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


class Student:
    def __init__(self, page):
        self.page = page

    def open(self, site, path):
        self.page.goto(f"{site}run/index.html?path={path}")
        return self.wait()

    def wait(self):
        expect(self.button("Restart", "再起動")).to_be_visible()
        return self

    def idle(self):
        expect(self.page.locator("#workbook-python")).to_have_attribute("data-state", "ready")

    def button(self, *labels):
        names = ", ".join(f'button:text-is("{label}")' for label in labels)
        return self.page.locator(names).last

    def cell(self, text):
        editor = self.page.locator(".cm-content", has_text=text)
        return self.page.locator(".jp-CodeCell").filter(has=editor).first

    def index_of(self, text):
        found = (
            f"text => {NOTEBOOK}.widgets.findIndex(c => c.model.sharedModel.source.includes(text))"
        )
        index = self.page.evaluate(found, text)
        assert index >= 0, text
        return index

    def write(self, index, code):
        """Typed over what the cell holds."""
        cell = self.page.locator(".jp-Notebook .jp-Cell").nth(index)
        cell.scroll_into_view_if_needed()
        cell.locator(".cm-content").click()
        self.page.keyboard.press("ControlOrMeta+a")
        self.page.keyboard.insert_text(code)
        return cell

    def add(self, code):
        self.button("Add a cell", "セルを追加").click()
        return self.write(self.page.evaluate(f"{NOTEBOOK}.activeCellIndex"), code)

    def run(self, code):
        """In a new cell, whose output is returned."""
        cell = self.add(code)
        self.run_cell(self.page.evaluate(f"{NOTEBOOK}.activeCellIndex"))
        return cell.locator(".jp-OutputArea")

    def saved(self):
        expect(self.page.locator("#workbook-saved")).to_have_attribute("data-state", "saved")

    def run_cell(self, index):
        """Returns the seconds that it took."""
        started = time.perf_counter()
        self.page.evaluate(
            f"""async index => {{
                await jupyterapp.shell.currentWidget.sessionContext.ready;
                {NOTEBOOK}.activeCellIndex = index;
                await jupyterapp.commands.execute("notebook:run-cell");
            }}""",
            index,
        )
        return time.perf_counter() - started

    def cells(self):
        return self.page.evaluate(f"{NOTEBOOK}.model.toJSON().cells")

    def fill(self, sources):
        """Put in many answers at once, by cell id."""
        self.page.evaluate(
            f"""sources => {NOTEBOOK}.widgets.forEach(({{model}}) => {{
                if (model.id in sources) model.sharedModel.setSource(sources[model.id]);
            }})""",
            sources,
        )

    def download(self, label):
        with self.page.expect_download() as saved:
            self.button(label).click()
        return saved.value

    def choose(self, label, file):
        with self.page.expect_file_chooser() as chooser:
            self.button(label).click()
        chooser.value.set_files(file)
