"""The `workbook` command. Each subcommand imports what it needs, so `--help` is instant."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from checker.i18n import LANGUAGES, set_language, tr
from checker.terminal import collect_seldom, skip_slow_import

if TYPE_CHECKING:
    from checker.grading.course import Course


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


def _book(options: argparse.Namespace) -> None:
    from checker.authoring.book import build_book

    print(tr("The book is at {path}", path=build_book(options.folder)))


def _site(options: argparse.Namespace) -> None:
    from checker.authoring.site import build_site

    folder = build_site(options.folder, options.course, options.pyodide, options.url)
    print(tr("The site is in {folder}. Copy it to a web server, or try it with:", folder=folder))
    print(f'  python -m http.server --bind 127.0.0.1 --directory "{folder}"')


def _init(options: argparse.Namespace) -> "Course":
    from checker.authoring.assignments import assignment_sources, package
    from checker.grading.setup.creation import describe_course, init_course

    course = init_course(options.course, options.lang, assignment_sources(), package)
    set_language(course.language)
    print(describe_course(course), flush=True)
    return course


def _add(options: argparse.Namespace) -> None:
    from checker.authoring.supervision import tried_package
    from checker.grading.setup.creation import add_assignment

    print(add_assignment(_course(options), options.source.expanduser(), tried_package))


def _grade(options: argparse.Namespace) -> None:
    collect_seldom()
    from checker.grading.batch import Options
    from checker.grading.pipeline import grade

    files = options.download, options.roster, options.worksheet
    how = Options(
        confined=not options.unconfined,
        jobs=options.jobs,
        regrade=options.regrade,
        run=options.run_all,
    )
    print(grade(_course(options), options.name, *files, how).summary())


def _late(options: argparse.Namespace) -> None:
    from checker.grading.gradebook import late_rules as late

    course, name = _course(options), options.name
    given = {key: text for key in late.SETTINGS if (text := getattr(options, key)) is not None}
    if given:
        late.set_late_rules(course, name, **given)
    for student_id, extension in options.extend:
        late.set_extension(course, name, student_id, extension)
    for student_id, time in options.handed_in:
        late.set_hand_in_time(course, name, student_id, time)
    print(late.late_rules(course, name).describe())


def _desk(options: argparse.Namespace) -> None:
    from checker.desk.server import open_desk

    open_desk(_course(options), options.port, not options.no_browser, options.unconfined)


def _term(options: argparse.Namespace) -> None:
    from checker.grading.term import close_term

    print(close_term(_course(options)))


def _demo(options: argparse.Namespace) -> None:
    from checker.authoring.assignments import assignment_sources, package
    from checker.desk.server import open_desk
    from checker.grading.setup import demo
    from checker.grading.setup.creation import init_course

    demo.claim_folder(options.course)
    sources = demo.demo_sources(assignment_sources())
    course = init_course(options.course, options.lang, sources, package)
    set_language(course.language)
    print(demo.describe(course, demo.simulate_term(course)), flush=True)
    is_asked = sys.stdin.isatty() and sys.stdout.isatty()
    if is_asked and input(tr("Open the desk now? [Y/n] ")).strip().lower() in (
        "",
        "y",
        "yes",
        "ｙ",
    ):
        open_desk(course)


def _course(options: argparse.Namespace) -> "Course":
    from checker.grading.course import Course

    course = Course.open(options.course, options.lang)
    set_language(course.language)
    return course


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="workbook", description=tr("The Interaction Workbook"))
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, run: object, summary: str) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        added.set_defaults(run=run)
        added.add_argument("--lang", choices=LANGUAGES, help=tr("English or Japanese"))
        return added

    start = command(
        "start", _start, tr("copy the notebooks to your own folder and open JupyterLab")
    )
    start.add_argument("folder", nargs="?", type=Path, default=Path("~/my-workbook"), metavar="DIR")
    start.add_argument("--solutions", action="store_true", help=tr("add the solved notebooks"))
    start.add_argument("--no-lab", action="store_true", help=tr("only copy the notebooks"))
    start.epilog = tr("Other options, such as --no-browser and --port=8890, go to JupyterLab.")

    init = command("init", _init, tr("make an nbgrader course with the workbook's assignments"))
    init.add_argument("course", type=Path, metavar="COURSE")

    add = command("add", _add, tr("add an assignment of your own to a course, or update it"))
    add.add_argument("course", type=Path, metavar="COURSE")
    add.add_argument(
        "source", type=Path, metavar="NAME.md", help=tr("or NAME.ipynb, with its solutions")
    )

    grade = command(
        "grade", _grade, tr("grade an assignment; write the marks, feedback and a report")
    )
    grade.add_argument("course", type=Path, metavar="COURSE")
    grade.add_argument("name", metavar="NAME", help=tr("the assignment, such as loglinear"))
    grade.add_argument(
        "download", nargs="?", type=Path, metavar="ZIP_OR_FOLDER", help=tr("default: submitted/")
    )
    grade.add_argument(
        "--roster", type=Path, metavar="FILE", help=tr("the class list, CSV or xlsx")
    )
    grade.add_argument(
        "--worksheet",
        type=Path,
        metavar="FILE",
        help=tr("the LMS's grade sheet, to fill in"),
    )
    grade.add_argument(
        "--jobs", type=int, metavar="N", help=tr("notebooks at once; default: one a core")
    )
    grade.add_argument(
        "--run",
        action="store_true",
        dest="run_all",
        help=tr(
            "also run every notebook, and queue those whose run disagrees with what they recorded"
        ),
    )
    grade.add_argument(
        "--regrade",
        action="store_true",
        help=tr("mark unchanged work again by this version's rules, and list the marks that move"),
    )
    grade.add_argument(
        "--unconfined", action="store_true", help=tr("run students' code with all your own rights")
    )

    late = command("late", _late, tr("show or set due dates, late penalties and extensions"))
    late.add_argument("course", type=Path, metavar="COURSE")
    late.add_argument("name", nargs="?", metavar="NAME", help=tr("default: every assignment"))
    late.add_argument("--due", metavar="TIME", help='"2027-01-10 23:59"')
    late.add_argument("--grace", metavar="LENGTH", help='"15 min"')
    late.add_argument("--per-day", metavar="PENALTY", help='"10%%", "2 points"')
    late.add_argument("--zone", metavar="ZONE", help="Asia/Tokyo")
    for option, what in (("--extend", "LENGTH_OR_TIME"), ("--handed-in", "TIME")):
        late.add_argument(option, nargs=2, action="append", default=[], metavar=("ID", what))
    late.epilog = tr('An empty value, "", removes a setting. The next run of grade applies them.')

    desk = command("desk", _desk, tr("open the instructor's pages: review, mark and return"))
    desk.add_argument("course", type=Path, metavar="COURSE")
    desk.add_argument("--port", type=int, default=0, metavar="N", help=tr("default: a free one"))
    desk.add_argument("--no-browser", action="store_true", help=tr("only print the address"))
    desk.add_argument(
        "--unconfined", action="store_true", help=tr("run students' code with all your own rights")
    )

    term = command("term", _term, tr("write the term's totals and letters for the registrar"))
    term.add_argument("course", type=Path, metavar="COURSE")

    demo = command("demo", _demo, tr("make a course with a simulated term, to try the desk on"))
    demo.add_argument("course", nargs="?", type=Path, default=Path("workbook-demo"), metavar="DIR")

    build = command("build", _build, tr("regenerate chapters/ from solutions/"))
    build.add_argument("names", nargs="*", metavar="NAME", help=tr("only sources that start so"))
    build.add_argument("--check", action="store_true", help=tr("fail if anything is stale"))

    book = command("book", _book, tr("build both editions as a static web site"))
    book.add_argument("folder", nargs="?", type=Path, default=Path("book"), metavar="DIR")

    site = command("site", _site, tr("build the book and an edition that runs in the browser"))
    site.add_argument("folder", nargs="?", type=Path, default=Path("site"), metavar="DIR")
    site.add_argument("--course", type=Path, help=tr("add this course's released assignments"))
    site.add_argument(
        "--pyodide", type=Path, metavar="DIR", help=tr("serve this copy of Pyodide, made quicker")
    )
    site.add_argument("--url", help=tr("the site's address, to write into the Colab copies"))
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    # The language is read first, because the help is in it.
    early = argparse.ArgumentParser(prog="workbook", add_help=False, allow_abbrev=False)
    early.add_argument("--lang", choices=LANGUAGES)
    if language := early.parse_known_args(arguments)[0].lang:
        set_language(language)
    parser = _parser()
    options, unknown = parser.parse_known_args(arguments)
    options.lab_options = unknown
    if unknown and options.run is not _start:
        parser.error(f"unrecognized arguments: {' '.join(unknown)}")
    if options.run in (_init, _add, _grade, _desk, _term, _demo):
        skip_slow_import()
    try:
        options.run(options)
    except (ValueError, OSError) as error:
        print(f"workbook: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0
