"""An IPython shell that behaves as a notebook's kernel does, without a kernel's start-up."""

import ast
import builtins
import getpass
import re
import subprocess
import sys
import traceback
from collections.abc import Callable
from contextlib import nullcontext, redirect_stderr, redirect_stdout, suppress
from typing import Any, NoReturn

from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from checker.grading.execution.capture import Recorder, Stream
from checker.grading.execution.figures import discard_figures, show_figures_inline
from checker.grading.execution.losses import Losses, NoKeyboard
from checker.grading.notebook.outputs import error_output
from checker.grading.notebook.statements import assigned_names, changed_names
from checker.i18n import tr

INSTALLERS = ("pip", "conda", "mamba", "micromamba", "uv")
INSTALLS = re.compile(rf"\b({'|'.join(INSTALLERS)}|apt)\d*\b.*\b((un)?install|add|remove|update)\b")
TRACEBACK_FRAMES, ERROR_CHARACTERS = 8, 2_000


class Stopped(Exception):
    """The cell cannot go on. It never reaches the student's code."""

    def __init__(self, reason: str) -> None:
        self.reason = reason


class _Results(DisplayHook):
    shell: Any

    def write_output_prompt(self) -> None:
        pass

    def write_format_data(self, format_dict: Any, md_dict: Any = None) -> None:
        self.shell.recorder.show("execute_result", format_dict)


class _Displays(DisplayPublisher):
    def publish(self, data: Any, *_: Any, **__: Any) -> None:
        self.shell.recorder.show("display_data", data)

    def clear_output(self, wait: bool = False) -> None:
        self.shell.recorder.clear()


class Shell(InteractiveShell):
    def __init__(self) -> None:
        self.recorder = Recorder()
        self.questions: set[str] = set()
        self.on_statement: Callable[[int], None] = lambda index: None
        self._streams = Stream("stdout", self.recorder), Stream("stderr", self.recorder)
        self._depth = 0
        self._reason: str | None = None
        self._error: BaseException | None = None
        super().__init__(
            config=Config({"HistoryManager": {"enabled": False}}),
            displayhook_class=_Results,
            display_pub_class=_Displays,
        )
        for name in INSTALLERS:
            self.register_magic_function(_skip_installation, magic_name=name)
        builtins.input = getpass.getpass = _refuse_input
        show_figures_inline(self)
        self.start_afresh()

    def start_afresh(self) -> None:
        self.reset()
        self.losses = Losses()
        self.user_ns.update(exit=sys.exit, quit=sys.exit)

    def run_notebook_cell(
        self, code: str, stop_before: int | None = None, why: str | None = None
    ) -> list[dict[str, Any]]:
        """The cell's outputs. With `stop_before`, the cell ends before that statement."""
        self._stop_before, self._reason, self._statements = stop_before, None, 0
        self._why = why
        if stop_before is not None and stop_before < 0:  # It cannot even be parsed safely.
            self._forget(names := assigned_names(code))
            self.losses.lose(names, why or "")
            return []
        with redirect_stdout(self._streams[0]), redirect_stderr(self._streams[1]):
            self.run_cell(code, store_history=True)
        if self._reason:
            raise Stopped(self._reason)
        return self.recorder.take()

    def value_of(self, expression: str) -> Any:
        """None if it has none."""
        with redirect_stdout(self._streams[0]), suppress(Exception, NoKeyboard):
            return self.ev(expression)
        return None

    async def run_ast_nodes(self, nodelist: list[ast.stmt], *args: Any, **options: Any) -> Any:
        """A cell goes on past a statement that fails only because it is being run here."""
        if self._depth:
            return await super().run_ast_nodes(nodelist, *args, **options)
        shows, failed = options["interactivity"], False
        for node in nodelist[: self._stop_before]:
            self._error = None
            options["interactivity"] = shows if shows == "all" or node is nodelist[-1] else "none"
            failed = await super().run_ast_nodes([node], *args, **options)
            if self._reason:
                return True
            if not self.losses.after(node, self._error if failed else None) and failed:
                break
        if self._stop_before is None:
            self.on_statement(len(nodelist))  # Only the drawing of figures is left.
            return failed
        self._forget(changed_names(nodelist[self._stop_before :]))
        if self._why != "exit":  # That would have ended the student's kernel too.
            self.losses.stopped(nodelist[self._stop_before :], self._why or "")
        discard_figures()
        return failed

    def _forget(self, names: set[str]) -> None:
        """An answer that a stopped statement would have set must not keep an earlier value."""
        for name in self.questions & names:
            self.user_ns.pop(name, None)

    def _tee(self, channel: str) -> Any:
        """IPython 9 would keep its own, unbounded copy of all that is printed."""
        return nullcontext()

    async def run_code(self, *args: Any, **options: Any) -> Any:
        """IPython calls this for each statement of a cell, and of a cell inside a magic."""
        if self._depth == 0:
            self.on_statement(self._statements)
            self._statements += 1
        self._depth += 1
        try:
            return await super().run_code(*args, **options)
        finally:
            self._depth -= 1

    def showtraceback(self, exc_tuple: Any = None, *_: Any, **__: Any) -> None:
        """Python's plain traceback: IPython's takes longer to make than most notebooks to run."""
        self._error = error = (exc_tuple or sys.exc_info())[1]
        if reason := _stop_reason(error):
            self._reason = reason
        elif error is not None:
            # The first frame is IPython's.
            frames = error.__traceback__ and error.__traceback__.tb_next
            frames = None if isinstance(error, SyntaxError) else frames
            lines = traceback.format_exception(type(error), error, frames, TRACEBACK_FRAMES, False)
            texts = [type(error).__name__, lines[-1].partition(": ")[2], *lines]
            self.recorder.add(error_output(*(each[:ERROR_CHARACTERS].rstrip() for each in texts)))

    def showsyntaxerror(self, *_: Any, **__: Any) -> None:
        self.showtraceback()

    def showindentationerror(self) -> None:
        self.showtraceback()

    def enable_gui(self, gui: Any = None) -> None:
        pass

    def enable_matplotlib(self, gui: Any = None) -> tuple[None, str]:
        """Figures are inline already, and no other backend has a screen to draw on."""
        return None, "inline"

    def ask_exit(self) -> NoReturn:
        sys.exit()

    def system(self, cmd: str) -> None:
        """`!command`, through a pipe: IPython's own way needs a terminal device."""
        if INSTALLS.search(cmd):
            return _skip_installation(cmd)
        with subprocess.Popen(
            self.var_expand(cmd, depth=1),
            shell=True,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        ) as command:
            while command.stdout and (text := command.stdout.read(8192)):
                sys.stdout.write(text)
        self.user_ns["_exit_code"] = command.returncode


def _stop_reason(error: BaseException | None) -> str | None:
    kinds = {SystemExit: "exit", MemoryError: "memory", BlockingIOError: "processes"}
    return next((reason for kind, reason in kinds.items() if isinstance(error, kind)), None)


def _refuse_input(*_: Any, **__: Any) -> NoReturn:
    raise NoKeyboard(tr("Nobody can type an answer during grading."))


def _skip_installation(line: str) -> None:
    print(tr("Packages are not installed during grading; this line was skipped."))
