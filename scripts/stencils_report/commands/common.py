"""What the three commands share: one-line errors and exit codes."""

import argparse
import io
import os
import signal
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NoReturn

from stencils_report.errors import UsageError
from stencils_report.filters import add_filter_flags, apply_filters
from stencils_report.reading.loader import load_runs
from stencils_report.records import Run
from stencils_report.text import printable


class Parser(argparse.ArgumentParser):
    def __init__(self, description: str, epilog: str) -> None:
        super().__init__(
            description=description,
            epilog=epilog,
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,
        )
        add_filter_flags(self)

    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message} (see --help)")

    def add_result_files(self) -> None:
        self.add_argument(
            "files",
            nargs="+",
            type=Path,
            metavar="RUN",
            help="JSON or CSV from bench_stencils; files from one device merge into one run",
        )


def selected_runs(flags: argparse.Namespace) -> list[Run]:
    return [run for run in apply_filters(load_runs(flags.files), flags) if run.cases]


def tell(kind: str, message: str) -> None:
    print(f"{Path(sys.argv[0]).name}: {kind}: {printable(message)}", file=sys.stderr)


def run_command(
    parser: Parser, arguments: Sequence[str], command: Callable[[argparse.Namespace], int]
) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        # Intermixed parsing lets flags stand between files, but mistakes what follows `--`.
        parse = parser.parse_args if "--" in arguments else parser.parse_intermixed_args
        return command(parse(arguments))
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 128 + signal.SIGPIPE
    except (UsageError, OSError) as error:
        tell("error", str(error))
        return 2
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
