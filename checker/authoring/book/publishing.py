"""Putting the built site in the user's folder, without harming anything else that is there."""

import hashlib
import json
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from checker.i18n import tr

# The files that a build wrote, each with a digest, so that one edited since is the user's.
RECORD = ".workbook-book.json"
FORMAT = 1
EXTRA = ("sphinx", "myst_nb", "sphinx_book_theme", "jupyter_server_mathjax")


@contextmanager
def published(folder: Path, command: str, more: Iterable[str] = ()) -> Iterator[Path]:
    """A place to build in. `folder` is not touched until all has been built there."""
    if not all(map(find_spec, [*EXTRA, *more])):
        raise ValueError(
            tr(
                "This needs the `book` extra. In the workbook's folder, run "
                '`uv run --extra book workbook {command}` or `pip install ".[book]"`.',
                command=command,
            )
        )
    folder = folder.expanduser().resolve()
    refuse_others_files(folder, ["index.html"])
    with TemporaryDirectory() as scratch:
        yield Path(scratch)
        publish(Path(scratch), folder)


def refuse_others_files(folder: Path, names: Iterable[str]) -> None:
    """Fail if writing these files would replace something that no build made."""
    made = _made(folder)
    for name in names:
        path = folder / name
        if path.is_symlink() or (path.exists() and name not in made):
            raise ValueError(
                tr(
                    "The book would replace {path}, which it did not make or which has been "
                    "edited. Move it, or name another folder.",
                    path=path,
                )
            )


def publish(site: Path, folder: Path) -> None:
    files = [path for path in sorted(site.rglob("*")) if path.is_file()]
    new = {path.relative_to(site).as_posix(): _digest(path) for path in files}
    refuse_others_files(folder, new)
    old = _made(folder)
    folder.mkdir(parents=True, exist_ok=True)
    _record(folder, [*old.items(), *new.items()])  # Both, in case the copying is interrupted.
    for name in new:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(site / name, folder / name)
    for name in old.keys() - new.keys():
        (folder / name).unlink()
        with suppress(OSError):  # Only a folder that this has emptied goes.
            os.removedirs((folder / name).parent)
    _record(folder, list(new.items()))


def _made(folder: Path) -> dict[str, str]:
    """The files in `folder` that are still as a build wrote them."""
    if not (folder / RECORD).exists():
        return {}
    return {
        name: digest
        for name, digest in json.loads((folder / RECORD).read_bytes())["files"]
        if (path := (folder / name).resolve()).is_relative_to(folder)
        and path.is_file()
        and _digest(path) == digest
    }


def _record(folder: Path, files: list[tuple[str, str]]) -> None:
    (folder / RECORD).write_text(json.dumps({"format": FORMAT, "files": files}), encoding="utf-8")


def _digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()
