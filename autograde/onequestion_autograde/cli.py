"""The `onequestion-teach` command. Each part is imported when used, so that help is instant."""

import argparse
import sys
from collections.abc import Sequence

from .errors import UsageError


def _build(args: argparse.Namespace) -> None:
    from onequestion.paths import COURSE, SOLUTIONS

    from .build import build

    stale = build(SOLUTIONS, COURSE, args.lesson, write=not args.check)
    names = ", ".join(path.name for path in stale)
    if stale and args.check:
        raise UsageError(f"Out of date in {COURSE}: {names}. Run `onequestion-teach build`.")
    print(f"Rebuilt {names}." if stale else "Up to date.")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="onequestion-teach", description="Set up and grade a class that takes the course."
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    build = commands.add_parser("build", help="regenerate course/ from solutions/")
    build.add_argument("lesson", metavar="LESSON", nargs="?", help="default: every notebook")
    build.add_argument("--check", action="store_true", help="write nothing; fail if out of date")
    build.set_defaults(run=_build)
    return parser


def main(argv: Sequence[str] | None = None) -> None:
    args = _parser().parse_args(argv)
    try:
        args.run(args)
    except (UsageError, OSError) as error:
        sys.exit(f"onequestion-teach: {error}")
