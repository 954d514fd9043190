"""The benchmark's selection flags, applied to cases that have already run."""

import argparse
import re
from collections.abc import Callable
from dataclasses import replace

from stencils_report.errors import UsageError
from stencils_report.records import Case, Run
from stencils_report.text import shortened

# A case's value on each axis; empty where the axis does not apply, and then no filter drops it.
AXES: dict[str, Callable[[Case], str]] = {
    "workload": lambda case: case.problem.workload,
    "variant": lambda case: case.variant,
    "type": lambda case: case.problem.type,
    "size": lambda case: case.problem.shape_text + ("x1" if len(case.problem.shape) == 1 else ""),
    "radius": lambda case: case.problem.radius_text,
    "border": lambda case: case.problem.options.border,
    "channels": lambda case: str(case.problem.options.channels) if case.problem.radius else "",
    "rounding": lambda case: case.problem.options.rounding,
    "operands": lambda case: str(case.problem.options.operands or ""),
    "block": lambda case: case.block,
    "cache": lambda case: case.problem.options.cache,
}
# As in the benchmark, a flag that belongs to one workload implies that workload.
_OWN_AXES = {"radius", "border", "channels", "rounding", "operands"}
_EXAMPLES = {"size": "1024,1920x1080", "radius": "1..4,16,3x1", "block": "16x16,32x8"}


def add_filter_flags(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("filters", "Comma-separated lists, as in bench_stencils.")
    for axis in AXES:
        example = f"such as {_EXAMPLES[axis]}" if axis in _EXAMPLES else None
        group.add_argument(f"--{axis}", action="append", metavar="LIST", help=example)
    group.add_argument(
        "--benchmark_filter",
        metavar="REGEX",
        help="cases whose name matches; with a leading -, those whose name does not",
    )


def _matcher(axis: str, item: str) -> Callable[[str], bool]:
    if axis in ("radius", "channels", "operands") and (
        span := re.fullmatch(r"(\d{1,20})\.\.(\d{1,20})", item)
    ):
        return lambda value: value.isdecimal() and int(span[1]) <= int(value) <= int(span[2])
    if axis in _EXAMPLES:
        if not re.fullmatch(r"\d{1,20}(x\d{1,20})*", item):
            raise UsageError(f"--{axis} '{item}' is malformed; write it as in {_EXAMPLES[axis]}")
        parts = [str(int(part)) for part in item.split("x")]
        if axis == "size" and len(parts) == 1:
            parts *= 2
        item = "x".join(dict.fromkeys(parts) if axis == "radius" else parts)
    return lambda value: value == item


def _accepted(axis: str, lists: list[str], cases: list[Case]) -> set[str]:
    present = [value for value in dict.fromkeys(map(AXES[axis], cases)) if value]
    accepted = {""}
    for text in lists:
        # A user's kernel may have a comma in its name.
        for item in [text] if text in present else text.split(","):
            matches = set(filter(_matcher(axis, item.strip()), present))
            if not matches:
                have = shortened(", ".join(present), 300) or "none"
                raise UsageError(f"--{axis} '{item}' matches no case; the files have: {have}")
            accepted |= matches
    return accepted


def _name_test(pattern: str | None) -> Callable[[str], bool]:
    if not pattern or pattern == "all":
        return lambda _: True
    try:
        regex = re.compile(pattern.removeprefix("-"))
    except re.error as error:
        raise UsageError(f"--benchmark_filter '{pattern}' is malformed: {error}") from None
    return lambda name: bool(regex.search(name)) != pattern.startswith("-")


def apply_filters(runs: list[Run], flags: argparse.Namespace) -> list[Run]:
    """Each run with its selected cases alone, which for some may be none."""
    cases = [case for run in runs for case in run.cases]
    accepted = {
        axis: _accepted(axis, lists, cases) for axis in AXES if (lists := getattr(flags, axis))
    }
    if "workload" not in accepted and (own := _OWN_AXES & accepted.keys()):
        accepted["workload"] = {c.problem.workload for c in cases if any(AXES[a](c) for a in own)}
    name_passes = _name_test(flags.benchmark_filter)

    def selected(case: Case) -> bool:
        return name_passes(case.name) and all(AXES[a](case) in accepted[a] for a in accepted)

    filtered = [replace(run, cases=tuple(filter(selected, run.cases))) for run in runs]
    if not any(run.cases for run in filtered):
        raise UsageError("no case passes all the filters")
    return filtered
