"""The `onequestion-teach` command. Each part is imported when used, so that help is instant."""

import argparse
import atexit
import gc
import os
import sys
from collections.abc import Sequence
from concurrent.futures import BrokenExecutor
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path

from .errors import UsageError
from .times import to_utc


def _init(args: argparse.Namespace) -> None:
    from .classroom.folder import init

    init(args.class_dir)
    print(f"Made {args.class_dir}. The notebooks to hand out are in {args.class_dir / 'release'}.")


def _grade(args: argparse.Namespace) -> None:
    from .grading.command import TIME_LIMIT, grade

    grade(
        args.class_dir,
        args.lesson,
        args.source,
        args.roster,
        confine=args.confine,
        column=args.column,
        due=args.due,
        seconds=args.time_limit or TIME_LIMIT,
        marks=args.marks,
    )


def _mark(args: argparse.Namespace) -> None:
    from .by_hand.server import mark

    mark(args.class_dir, args.lesson, args.port, args.browser)


def _extend(args: argparse.Namespace) -> None:
    from .classroom.folder import Classroom
    from .grading.command import refresh
    from .term.extending import extend

    classroom = Classroom(args.class_dir)
    lesson = classroom.lesson_named(args.lesson)
    if extend(classroom, lesson, args.student, args.until or args.days):
        print(refresh(args.class_dir, lesson))


def _handout(args: argparse.Namespace) -> None:
    from .handout.command import handout

    print(*handout(args.class_dir, args.folder, args.url, args.hub), sep="\n")


def _gradescope(args: argparse.Namespace) -> None:
    from .gradescope.command import gradescope

    print(*gradescope(args.class_dir, args.lesson), sep="\n")


def _demo(args: argparse.Namespace) -> None:
    from .classroom.folder import init
    from .grading.command import grade
    from .synthetic.demo import LESSON, make_demo

    init(args.class_dir, [LESSON])
    demo = make_demo(args.class_dir)
    grade(args.class_dir, demo.lesson, demo.download, demo.roster, confine=args.confine)
    print("Every student here is synthetic. Open report.html first.")
    print(f"Each student's feedback page is in {args.class_dir / 'feedback'}.")


def _build(args: argparse.Namespace) -> None:
    from onequestion.paths import COURSE, SOLUTIONS

    from .build import build

    stale = build(SOLUTIONS, COURSE, args.lesson, write=not args.check)
    names = ", ".join(path.name for path in stale)
    if stale and args.check:
        raise UsageError(f"Out of date in {COURSE}: {names}. Run `onequestion-teach build`.")
    print(f"Rebuilt {names}." if stale else "Up to date.")


def _due_date(text: str) -> datetime:
    try:
        return to_utc(text, zone_required=True)
    except ValueError as error:
        raise argparse.ArgumentTypeError(f"cannot use {text!r}: {error}") from error


def _seconds(text: str) -> float:
    with suppress(ValueError):
        if 0 < float(text) <= 3600:
            return float(text)
    raise argparse.ArgumentTypeError("give a number of seconds above 0, and at most 3600")


def _days(text: str) -> timedelta:
    with suppress(ValueError):
        if 0 <= float(text) <= 1000:
            return timedelta(days=float(text))
    raise argparse.ArgumentTypeError("give a number of days from 0 to 1000")


def _port(text: str) -> int:
    if text.isdecimal() and int(text) < 2**16:
        return int(text)
    raise argparse.ArgumentTypeError("give a number from 0 to 65535")


def _arguments(argv: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="onequestion-teach", description="Set up and grade a class that takes the course."
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    init = commands.add_parser("init", help="make a class folder, with every lesson generated")
    init.add_argument("class_dir", metavar="CLASS", type=Path, help="a new or empty folder")
    init.set_defaults(run=_init)

    grade = commands.add_parser("grade", help="mark submissions; write feedback and a report")
    add = grade.add_argument
    add("class_dir", metavar="CLASS", type=Path, help="a folder made by init")
    add("lesson", metavar="LESSON", nargs="?", help="name or number; default: all with submissions")
    add("--from", dest="source", metavar="ZIP_OR_FOLDER", type=Path, help="work to collect first")
    add("--roster", metavar="CSV", type=Path, help="the LMS's gradebook export, or a list of ids")
    add("--column", metavar="TITLE_OR_ID", help="the LMS assignment that receives the marks")
    add("--due", metavar="TIME", type=_due_date, help="as in '2027-03-01 17:00 Europe/London'")
    add("--marks", metavar="CSV", type=Path, help="a written.csv with its points filled in")
    add("--time-limit", metavar="SECONDS", type=_seconds, help="for each step of a student's code")
    grade.set_defaults(run=_grade)

    mark = commands.add_parser("mark", help="open the page for marking answers by hand")
    add = mark.add_argument
    add("class_dir", metavar="CLASS", type=Path, help="a folder made by init")
    add("lesson", metavar="LESSON", nargs="?", help="name or number; default: all that are graded")
    add("--no-browser", dest="browser", action="store_false", help="only print the address")
    add("--port", type=_port, default=0, help="default: any free one")
    mark.set_defaults(run=_mark)

    extend = commands.add_parser("extend", help="give one student more time for a lesson")
    extend.add_argument("class_dir", metavar="CLASS", type=Path, help="a folder made by init")
    extend.add_argument("lesson", metavar="LESSON", help="name or number")
    extend.add_argument("student", metavar="STUDENT", help="their id, as in grades.csv")
    add = extend.add_mutually_exclusive_group(required=True).add_argument
    add("--days", type=_days, help="after the deadline; 0 withdraws an extension")
    add("--until", metavar="TIME", type=_due_date, help="as in '2027-03-08 17:00 Europe/London'")
    extend.set_defaults(run=_extend)

    handout = commands.add_parser("handout", help="make or update the folder that students get")
    add = handout.add_argument
    add("class_dir", metavar="CLASS", type=Path, help="a folder made by init")
    add("folder", metavar="DIR", type=Path, help="a new or empty folder, or an earlier handout")
    add("--url", help="the Git repository that you will push it to; remembered")
    add("--hub", metavar="URL", help="your JupyterHub, for the link to it; remembered")
    handout.set_defaults(run=_handout)

    gradescope = commands.add_parser("gradescope", help="write a lesson's autograder zip")
    gradescope.add_argument("class_dir", metavar="CLASS", type=Path, help="a folder made by init")
    gradescope.add_argument("lesson", metavar="LESSON", help="name or number")
    gradescope.set_defaults(run=_gradescope)

    demo = commands.add_parser("demo", help="make and grade a class of synthetic submissions")
    demo.add_argument("class_dir", metavar="DIR", type=Path, nargs="?", default=Path("demo-class"))
    demo.set_defaults(run=_demo)

    for command in grade, demo:
        command.add_argument(
            "--no-sandbox",
            dest="confine",
            action="store_false",
            help="run students' code unconfined, with access to all that you have",
        )

    build = commands.add_parser("build", help="regenerate course/ from solutions/")
    build.add_argument("lesson", metavar="LESSON", nargs="?", help="default: every notebook")
    build.add_argument("--check", action="store_true", help="write nothing; fail if out of date")
    build.set_defaults(run=_build)
    if argv and argv[0] in commands.choices:  # so that an option may stand before LESSON
        return commands.choices[argv[0]].parse_intermixed_args(argv[1:])
    return parser.parse_args(argv)


def main(argv: Sequence[str] | None = None) -> None:
    args = _arguments(sys.argv[1:] if argv is None else argv)
    # Optional format checkers of jsonschema's. Nothing here uses them, and they are slow to import.
    for unused in "rfc3987_syntax", "isoduration":
        sys.modules.setdefault(unused, None)  # type: ignore[arg-type]
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # or NumPy's idle threads spin on each core
    # Libraries are most of the heap, and sifting them for garbage frees nothing.
    gc.set_threshold(400_000)
    atexit.register(gc.freeze)
    try:
        args.run(args)
    except (UsageError, OSError) as error:
        sys.exit(f"onequestion-teach: {error}")
    except BrokenExecutor:
        sys.exit("onequestion-teach: a marking process was killed. Run this again to finish.")
    except KeyboardInterrupt:
        sys.exit("onequestion-teach: interrupted.")
