"""The `workbook` command. Each subcommand imports what it needs, so `--help` is instant."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from checker.i18n import LANGUAGES, set_language, tr


def _start(options: argparse.Namespace) -> None:
    from checker.study.lab import open_lab
    from checker.study.workspace import copy_chapters, write_new

    folder, language = copy_chapters(options.folder.expanduser(), options.lang)
    set_language(language)
    if options.solutions:
        from checker.authoring.chapters import solved_files

        for name, content in solved_files(language):
            write_new(folder / "solutions" / name, content)
    print(tr("Your notebooks are in {folder}", folder=folder), flush=True)
    if not options.no_lab:
        open_lab(folder, language, options.lab_options)


def _build(options: argparse.Namespace) -> None:
    from checker.authoring.build import build

    for path in build(options.names, options.check):
        print(tr("Updated {path}", path=path))
    print(tr("The notebooks and translations are up to date."))


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="workbook", description="The Interaction Workbook")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, run: object, summary: str) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        added.set_defaults(run=run)
        added.add_argument("--lang", choices=LANGUAGES, help="English or Japanese")
        return added

    start = command("start", _start, "copy the notebooks to your own folder and open JupyterLab")
    start.add_argument("folder", nargs="?", type=Path, default=Path("~/my-workbook"), metavar="DIR")
    start.add_argument("--solutions", action="store_true", help="add the solved notebooks")
    start.add_argument("--no-lab", action="store_true", help="only copy the notebooks")
    start.epilog = "Other options, such as --no-browser and --port=8890, go to JupyterLab."

    build = command("build", _build, "regenerate chapters/ from solutions/")
    build.add_argument("names", nargs="*", metavar="NAME", help="only sources that start so")
    build.add_argument("--check", action="store_true", help="fail if anything is stale")
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    parser = _parser()
    options, options.lab_options = parser.parse_known_args(arguments)
    if options.lab_options and options.run is not _start:
        parser.error(f"unrecognized arguments: {' '.join(options.lab_options)}")
    if options.lang:
        set_language(options.lang)
    try:
        options.run(options)
    except (ValueError, OSError) as error:
        print(f"workbook: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0
