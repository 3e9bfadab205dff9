"""Finding, in the notebook, the code that made an answer."""

import ast
from typing import Any, NamedTuple

from checker.diagnosis import Program, Work
from checker.study.companion import companion
from checker.study.display import Shown
from checker.study.session import cells_run, lesson_key, running_cell, shell
from checker.study.worked import outline_with
from checker.syntax import names_read, names_set, parse_cell

SECONDS = 0.7  # for the search; a trial that has begun may end a little later
SLOWEST_CELL = 0.9  # A call of a library cannot be stopped, so a slower cell is not run again.
CELLS_BACK = 3  # how many of the student's earlier cells may count as part of an answer


def work_on(exercise_id: str, called: str, seconds: float) -> Work | None:
    """`seconds` is what the cell took. Outside a notebook there is nothing to search."""
    if not (present := companion()):
        return None
    model = None
    if outline := outline_with(exercise_id):
        model = Program.of(outline.solutions[exercise_id], outline.variable(exercise_id))
    own = _own_program(called)
    # A loop can be stopped, and an import is slow only once.
    is_excused = own and any(own.of_type(ast.For | ast.While | ast.Import | ast.ImportFrom))
    return Work(
        {name: _plain(value) for name, value in shell().user_ns.items()},
        model,
        own,
        is_slow=seconds > SLOWEST_CELL and not is_excused,
        seconds=SECONDS,
        lessons=present.apart.is_lessons,
        earlier_cells=cells_run()[:-1],
    )


class _Problem(NamedTuple):
    data: Any


def _plain(value: Any) -> Any:
    """A trial may have a drill's data, but not its `check`."""
    return _Problem(value.data) if isinstance(value, Shown) and hasattr(value, "data") else value


def _own_program(called: str) -> Program | None:
    """The running cell up to its `check`, after the student's own cells that it builds on."""
    cells = [running_cell()]
    program = _checked(cells, called)
    replaced: set[str] = set()  # by a later cell than the one in hand
    for cell in reversed(cells_run()[:-1]):
        if not program or len(cells) > CELLS_BACK:
            break
        tree = parse_cell(cell)
        made = names_set(tree)
        is_own = not lesson_key(cell) and not names_read(tree) & {"drill", "set_language"}
        if is_own and made & set(program.outer_names) and not made & replaced:
            cells.insert(0, cell)
            program = _checked(cells, called)
        else:
            replaced |= made & set(program.outer_names)
    return program


def _checked(cells: list[str], called: str) -> Program | None:
    """The program behind the last `check` of this exercise, or of a drill."""
    text = "\n".join(cells)
    body = parse_cell(text).body
    for at in reversed(range(len(body))):
        for node in ast.walk(body[at]):
            match node:
                case ast.Call(
                    ast.Name("check") | ast.Attribute(_, "check"), [ast.Constant(name), answer]
                ) if name == called:
                    return Program.ending_in(text, body[:at], answer)
                case ast.Call(ast.Attribute(_, "check"), [answer]) if called == "drill":
                    return Program.ending_in(text, body[:at], answer)
    return None
