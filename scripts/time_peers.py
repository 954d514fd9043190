#!/usr/bin/env python3
"""Check and time the box filters of PyTorch and CuPy, and write the records of bench_stencils.

Run it with the Python that has those packages.
"""

import itertools
import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator

try:
    from stencils_peers import libraries, options, records
    from stencils_peers.peers import PEERS
    from stencils_peers.problem import Problem
    from stencils_peers.runner import Runner
except ModuleNotFoundError as missing:
    print(f"time_peers.py: needs {missing.name}, and PyTorch or CuPy", file=sys.stderr)
    sys.exit(2)


def notify(message: str) -> None:
    print(f"time_peers.py: {message}", file=sys.stderr)


def load_libraries(arguments: Namespace) -> dict[str, libraries.Library]:
    loaded = {}
    for name in dict.fromkeys(PEERS[variant].library for variant in arguments.variant):
        try:
            loaded[name] = libraries.load(name, arguments.device)
        except libraries.UnavailableError as error:
            notify(f"{name} is left out, as {error}")
    return loaded


def run_cases(
    arguments: Namespace, loaded: dict[str, libraries.Library]
) -> Iterator[records.Record]:
    runners = {name: Runner(it, arguments.seed, arguments.budget) for name, it in loaded.items()}
    peers = [PEERS[name] for name in arguments.variant if PEERS[name].library in loaded]
    for element_type, size, radius, border, cache, peer in itertools.product(
        arguments.type, arguments.size, arguments.radius, arguments.border, arguments.cache, peers
    ):
        problem = Problem(element_type, size[0], size[1], radius[0], radius[1], border)
        yield runners[peer.library].run(peer, problem, cache)


def show(record: records.Record) -> None:
    if record["status"] == "ok":
        result = f"{record['median_us']:12.1f} us {record['percent_of_copy']:6.1f}% of copy"
        print(f"{record['name']:<62}{result}", flush=True)
    elif record["status"] != "skipped":
        print(f"{record['name']:<62}{record['status']}: {record['reason']}", flush=True)


def main() -> int:
    arguments = options.parse(__doc__)
    loaded = load_libraries(arguments)
    if not loaded:
        notify("nothing selected can run here")
        return 2

    finished: list[records.Record] = []
    interrupted = False
    try:
        for record in run_cases(arguments, loaded):
            finished.append(record)
            show(record)
    except KeyboardInterrupt:
        interrupted = True
    skips = Counter(record["reason"] for record in finished if record["status"] == "skipped")
    for reason, count in skips.items():
        print(f"skipped {count}: {reason}")

    context = records.run_context(loaded, arguments.seed, interrupted)
    try:
        if arguments.json:
            records.replace_file(arguments.json, records.as_json(finished, context))
        if arguments.csv:
            records.replace_file(arguments.csv, records.as_csv(finished))
    except OSError as error:
        notify(f"cannot write the records: {error}")
        return 2
    statuses = {record["status"] for record in finished}
    if interrupted:
        return 130
    if statuses & {"wrong", "failed"}:
        return 1
    return 0 if "ok" in statuses else 2


if __name__ == "__main__":
    sys.exit(main())
