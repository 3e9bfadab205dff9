"""Which variables a run has lost to something that may have worked on the student's machine."""

import ast
from collections.abc import Sequence

from checker.answers.dataflow import Flow
from checker.grading.notebook.statements import changed_names
from checker.recording.recipes import ANY_NAME


class NoKeyboard(BaseException):
    """Not an Exception, or `except Exception` would ask again for ever."""


class Losses:
    """A cause is a key of `limits.REASONS`, "file", "input", or "module" and the module's name."""

    def __init__(self) -> None:
        self._causes: dict[str, str] = {}

    def cause(self, name: str) -> str:
        return self._causes.get(name) or self._causes.get(ANY_NAME, "")

    def after(self, statement: ast.stmt, error: BaseException | None) -> str:
        """Takes note of a statement that has been run. Returns the cause, if it was affected."""
        cause = self._blamed(error)
        if not cause and not self._causes:
            return ""
        flow = Flow(statement)
        cause = cause or next(filter(None, map(self._causes.get, sorted(flow.reads))), "")
        if cause:
            self.lose(changed_names([statement]), cause)
        elif error is None:
            self._causes = {k: each for k, each in self._causes.items() if k not in flow.binds}
        return cause

    def stopped(self, statements: Sequence[ast.stmt], cause: str) -> None:
        names = changed_names(statements)
        match statements[:1]:
            case [ast.Expr(ast.Call(ast.Name()) as call)]:  # It may have been filling them in.
                names |= Flow(*call.args).reads
        self.lose(names, cause)

    def lose(self, names: set[str], cause: str) -> None:
        self._causes.update(dict.fromkeys(names, cause))

    def _blamed(self, error: BaseException | None) -> str:
        match error:
            case ImportError():
                return f"module {(error.name or '').partition('.')[0]}"
            case OSError():
                return "file"
            case NoKeyboard():
                return "input"
            case NameError():
                return self.cause(error.name or "")
        return ""
