"""The commands that measure some cases again."""

import math
import re
import shlex
from collections.abc import Sequence

from stencils_report.filters import AXES
from stencils_report.grouping import grouped
from stencils_report.records import Case

_PYTHON_PEERS = ("torch", "torch_compiled", "torch_separable", "cupy")
_DEFAULTS = {"channels": ["1"], "rounding": ["truncate"], "cache": ["cold"]}
_MOST_NAMES = 20  # more would make a filter that nobody can read; a few extra cases do no harm


def _flags(cases: Sequence[Case]) -> tuple[list[str], bool]:
    """Flags that select these cases, and whether they select others too."""
    axes = AXES | {"block": lambda case: case.chosen_block}
    lists = {axis: list(dict.fromkeys(filter(None, map(axes[axis], cases)))) for axis in axes}
    flags = [
        word
        for axis, values in lists.items()
        if values and values != _DEFAULTS.get(axis)
        for word in (f"--{axis}", ",".join(values))
    ]
    return flags, math.prod(len(values) or 1 for values in lists.values()) > len(cases)


def rerun_commands(cases: Sequence[Case]) -> list[str]:
    groups = grouped(
        cases, lambda c: (c.variant in _PYTHON_PEERS, c.problem.workload, bool(c.chosen_block))
    )
    commands = []
    for number, ((from_python, _, _), own) in enumerate(groups.items(), start=1):
        flags, too_many = _flags(own)
        if from_python:
            del flags[:2]  # it has one workload, and no flag for it
        else:
            if too_many and len(own) <= _MOST_NAMES:
                names = (re.sub(r"[][\\.^$*+?(){}|]", r"\\\g<0>", case.name) for case in own)
                flags += ["--benchmark_filter", f"^({'|'.join(names)})$"]
            flags.append("--benchmark_repetitions=5")
        program = "scripts/time_peers.py" if from_python else "bench_stencils"
        output = f"rerun{number if len(groups) > 1 else ''}.json"
        commands.append(shlex.join([program, *flags, "--json", output]))
    return commands
