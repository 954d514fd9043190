"""Who wins each problem. Variants are ranked by time, and only on the same problem and device.

The benchmark's overview ranks by the same rules: tests/rankings.json holds both to them.
"""

import statistics
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from stencils.reports.grouping import grouped
from stencils.reports.problem import Problem
from stencils.reports.records import Case, Run

# Closer than this, the order of two variants can change from one run to the next.
TIE_FRACTION, TIE_US = 0.03, 0.2
# `auto` picks among the kernels of these variants, and may differ from them by this much.
AUTO = "auto"
AUTO_STRATEGIES = {
    "box_mean": ("registers", "sweep", "bands", "tiles", "stacks", "panels", "rings")
}
AUTO_FRACTION, AUTO_US = 0.05, 0.5


@dataclass(frozen=True)
class Contest:
    """The timed variants of one problem on one device, each at its best block shape."""

    entries: tuple[Case, ...]  # fastest first; CPU variants only where no GPU variant ran
    cpu: Case | None  # the fastest CPU variant, beside GPU entries
    winner: Case
    tied: tuple[Case, ...]  # with the winner
    without_shared_memory: Case | None
    robust: Case | None

    @property
    def problem(self) -> Problem:
        return self.winner.problem

    @property
    def device(self) -> str:
        return self.winner.device

    @property
    def everyone(self) -> tuple[Case, ...]:
        return (*self.entries, self.cpu) if self.cpu else self.entries

    @property
    def baseline(self) -> Case | None:
        return next((case for case in self.entries if case.variant == case.baseline), None)

    @property
    def best_peer(self) -> Case | None:
        return next((case for case in self.entries if case.peer), None)

    @property
    def copy_us(self) -> float | None:
        """Peers that were timed from Python bring a copy of their own, which comes second."""
        copies = [(case.peer, case.copy_us) for case in self.entries if case.copy_us]
        own = [time for peer, time in copies if not peer] or [time for _, time in copies]
        return statistics.median(own) if own else None

    @property
    def bytes(self) -> float | None:
        """Of the arrays that are read and written. A record counts them once for each step."""
        case = self.winner
        moved = case.bytes or (case.gb_per_s and case.gb_per_s * case.time * 1e3)
        return moved and moved / (self.problem.number("steps") or 1)

    def gain_over(self, other: Case | None) -> float | None:
        return other.time / self.winner.time if other else None


def _close(case: Case, best: Case, fraction: float, us: float) -> bool:
    return case.time - best.time <= max(fraction * best.time, us)


def _leaders(entries: Sequence[Case]) -> list[Case]:
    """The fastest and those that tie with it. `auto` yields to a strategy that it matches."""
    if not entries:
        return []
    leaders = [case for case in entries if _close(case, entries[0], TIE_FRACTION, TIE_US)]
    auto = next((case for case in leaders if case.variant == AUTO), None)
    strategies = AUTO_STRATEGIES.get(entries[0].problem.workload, ())
    strategy = next((case for case in entries if case.variant in strategies), None)
    if auto and strategy and _close(strategy, auto, AUTO_FRACTION, AUTO_US):
        others = _leaders([case for case in entries if case is not auto])
        # Otherwise a third variant would seem to win alone, although `auto` ties with it.
        if any(case is strategy for case in others):
            return others
    return leaders


def _contest(
    entries: list[Case], cpu: Case | None, leads: Mapping[str, tuple[int, int]]
) -> Contest:
    def pick(field: list[Case]) -> Case | None:
        # A tie goes to the variant that leads most often, which keeps neighbours in step.
        return max(
            _leaders(field),
            key=lambda c: (not c.fragile, leads[c.variant], c.variant),
            default=None,
        )

    winner = pick(entries)
    assert winner

    def best(field: list[Case]) -> Case | None:
        return winner if any(case is winner for case in field) else pick(field)

    return Contest(
        entries=tuple(entries),
        cpu=cpu,
        winner=winner,
        tied=tuple(case for case in _leaders(entries) if case is not winner),
        # What a peer does inside is not ours to vouch for.
        without_shared_memory=best(
            [c for c in entries if c.shared_memory is False and not c.peer and not c.on_cpu]
        ),
        robust=best([case for case in entries if not case.fragile]),
    )


def _fastest_per_variant(cases: Iterable[Case]) -> list[Case]:
    ordered = sorted(cases, key=lambda case: case.time)
    return [blocks[0] for blocks in grouped(ordered, lambda case: case.variant).values()]


def _contests_of_type(cases: list[Case], on_cpu: bool) -> list[Contest]:
    fields = []
    for own in grouped(cases, lambda case: case.problem).values():
        ranked = _fastest_per_variant(own)
        if entries := [case for case in ranked if case.on_cpu == on_cpu]:
            fields.append((entries, next((c for c in ranked if c.on_cpu != on_cpu), None)))
    leaders = [case for entries, _ in fields for case in _leaders(entries)]
    at_any_size = Counter((case.variant, case.problem.options) for case in leaders)
    overall = Counter(case.variant for case in leaders)

    def leads(entries: list[Case]) -> dict[str, tuple[int, int]]:
        options = entries[0].problem.options
        return {c.variant: (at_any_size[c.variant, options], overall[c.variant]) for c in entries}

    return [_contest(entries, cpu, leads(entries)) for entries, cpu in fields]


def contests(run: Run) -> list[Contest]:
    """In the order of their problems."""
    timed = sorted((case for case in run.cases if case.timed), key=lambda c: c.problem.order())
    found = []
    for cases in grouped(timed, lambda case: case.problem.workload).values():
        on_cpu = all(case.on_cpu for case in cases)
        for of_type in grouped(cases, lambda case: case.problem.type).values():
            found += _contests_of_type(of_type, on_cpu)
    return found
