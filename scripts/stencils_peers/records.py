"""The records of bench_stencils (docs/results.md), and its JSON and CSV."""

import csv
import io
import json
import math
import os
import platform
import shlex
import sys
from datetime import datetime
from pathlib import Path
from typing import Any

from stencils_peers.libraries import Gpu, Library
from stencils_peers.peers import Peer
from stencils_peers.problem import Problem
from stencils_peers.timer import Timing

Record = dict[str, Any]

COLUMNS = (
    *("name", "workload", "variant", "type", "shape", "radius", "border", "cache", "status"),
    *("reason", "samples", "median_us", "noise_percent", "gb_per_s", "percent_of_copy"),
    *("max_error", "channels", "rounding", "operands", "block", "q1_us", "q3_us", "copy_us"),
    *("bytes", "scratch_bytes", "processor", "peer", "shared_memory", "robust", "disturbed"),
    *("device", "l2_bytes"),
)


def new_record(peer: Peer, problem: Problem, cache: str, gpu: Gpu) -> Record:
    """The columns that are known before the case runs."""
    parts = (peer.name, problem.type, problem.shape, f"r{problem.radius}", problem.border, cache)
    return dict.fromkeys(COLUMNS) | {
        "name": "/".join(("box_mean", *parts)),
        "workload": "box_mean",
        "variant": peer.name,
        "type": problem.type,
        "shape": problem.shape,
        "radius": problem.radius,
        "border": problem.border,
        "cache": cache,
        "channels": 1,
        "rounding": None if problem.type == "f32" else "truncate",
        "bytes": problem.bytes,
        "scratch_bytes": problem.bytes // 2 if peer.separable else 0,
        "processor": "gpu",
        "peer": True,
        "device": gpu.name,
        "l2_bytes": gpu.l2_bytes,
    }


def with_timing(record: Record, timing: Timing, copy_us: float) -> Record:
    q1, median, q3 = timing.quartiles
    return record | {
        "status": "ok",
        "samples": len(timing.samples_us),
        "median_us": median,
        "noise_percent": 100 * (q3 - q1) / median,
        "gb_per_s": record["bytes"] / median / 1e3,
        "percent_of_copy": 100 * copy_us / median,
        "q1_us": q1,
        "q3_us": q3,
        "copy_us": copy_us,
        "disturbed": timing.disturbed or None,
        "samples_us": timing.samples_us,
    }


def run_context(libraries: dict[str, Library], seed: int, interrupted: bool) -> dict[str, Any]:
    gpu = next(iter(libraries.values())).gpu
    unknown = ("driver", "toolkit", "stencils_version", "commit", "build_type")
    return dict.fromkeys(unknown) | {
        "date": datetime.now().astimezone().isoformat(timespec="seconds"),
        "host_name": platform.node(),
        "executable": sys.argv[0],
        "num_cpus": os.cpu_count(),
        "cpu": platform.machine(),
        "gpu": gpu.name,
        "compute_capability": gpu.compute_capability,
        "multiprocessors": gpu.multiprocessors,
        "l2_bytes": gpu.l2_bytes,
        "device_memory_bytes": gpu.memory_bytes,
        "libraries": {name: library.version for name, library in libraries.items()},
        "seed": seed,
        "command_line": shlex.join(sys.argv),
        "interrupted": interrupted,
    }


def finite(value: Any) -> Any:
    return None if isinstance(value, float) and not math.isfinite(value) else value


def as_json(records: list[Record], context: dict[str, Any]) -> str:
    entries = [{key: finite(value) for key, value in record.items()} for record in records]
    benchmarks = [
        entry
        | {
            "run_name": entry["name"],
            "run_type": "iteration",
            "repetitions": 1,
            "repetition_index": 0,
            "threads": 1,
            "iterations": entry["samples"],
            "real_time": entry["median_us"],
            "cpu_time": entry["median_us"],
            "time_unit": "us",
        }
        for entry in entries
        if entry["status"] == "ok"
    ]
    untimed = [entry for entry in entries if entry["status"] != "ok"]
    run = {"schema_version": 1, "context": context, "benchmarks": benchmarks, "untimed": untimed}
    return json.dumps(run, allow_nan=False) + "\n"


def as_csv(records: list[Record]) -> str:
    def cell(value: Any) -> Any:
        if isinstance(value, bool):
            return "true" if value else "false"
        # A spreadsheet would take these for the start of a formula.
        if isinstance(value, str) and value.startswith(tuple("=+-@\t\r'")):
            return "'" + value
        return finite(value)

    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(COLUMNS)
    writer.writerows([cell(record[column]) for column in COLUMNS] for record in records)
    return text.getvalue()


def replace_file(path: Path, text: str) -> None:
    """Leaves either the old file or the whole new one. A device or a pipe is written in place."""
    if path.exists() and not path.is_file():
        path.write_bytes(text.encode())
        return
    target = path.resolve()
    temporary = target.with_name(f".{target.name}.{os.getpid()}.tmp")
    try:
        temporary.write_bytes(text.encode())
        temporary.replace(target)
    finally:
        temporary.unlink(missing_ok=True)
