"""plot: one figure, for papers and slides."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from stencils_report.commands.common import Parser, run_command, selected_runs, tell
from stencils_report.errors import UsageError
from stencils_report.figures.catalogue import FIGURES
from stencils_report.figures.looks import Looks
from stencils_report.figures.sheet import FORMATS, NothingToDrawError, Request
from stencils_report.filters import AXES
from stencils_report.grouping import grouped
from stencils_report.output import check_output, write_files
from stencils_report.ranking import contests
from stencils_report.text import printable

_DPI = range(20, 601)


def _plot(flags: argparse.Namespace) -> int:
    output: Path = flags.output
    check_output(output, [f".{name}" for name in FORMATS], flags.files)
    if flags.dpi not in _DPI:
        raise UsageError(f"--dpi must be from {_DPI[0]} to {_DPI[-1]}")
    runs = selected_runs(flags)
    for warning in (warning for run in runs for warning in run.warnings):
        tell("warning", warning)
    workloads = grouped((c for run in runs for c in contests(run)), lambda c: c.problem.workload)
    if not workloads:
        raise UsageError("none of the selected cases has a time")
    workload, *others = sorted(workloads)
    request = Request(
        workloads[workload],
        Looks(case for run in runs for case in run.cases),
        chosen=frozenset(axis for axis in AXES if getattr(flags, axis)),
        title=flags.title and printable(flags.title),
    )
    try:
        content = FIGURES[flags.figure].render(request, output.suffix[1:].lower(), flags.dpi)
    except NothingToDrawError as lack:
        raise UsageError(f"the {flags.figure} figure of {workload} needs {lack}") from None
    write_files({output: content})
    if others and flags.figure != "radius":
        tell("note", f"this shows {workload}; --workload {others[0]} draws the other")
    print(f"Wrote {output}")
    return 0


def main(arguments: Sequence[str]) -> int:
    parser = Parser(
        "Write one figure from the result files of bench_stencils.",
        "figures:\n" + "\n".join(f"  {name:<10}{kind.title}" for name, kind in FIGURES.items()),
    )
    parser.add_result_files()
    parser.add_argument("--figure", choices=FIGURES, default="radius", help="default: %(default)s")
    parser.add_argument(
        "-o", "--output", type=Path, required=True, metavar="FILE", help="a .png, .svg or .pdf"
    )
    parser.add_argument("--title", help="in place of the figure's own; '' for none")
    parser.add_argument("--dpi", type=int, default=150, help="of a PNG (default: %(default)s)")
    return run_command(parser, arguments, _plot)
