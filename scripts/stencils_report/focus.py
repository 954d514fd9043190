"""Which of many problems a reader sees first. The choice never looks at who won."""

from collections.abc import Sequence

from stencils_report.grouping import grouped
from stencils_report.ranking import Contest

Series = list[Contest]


def families(contests: Sequence[Contest]) -> list[Series]:
    """Contests that differ only in size and radius, those with the default options first."""
    groups = grouped(contests, lambda c: (c.device, c.problem._replace(shape=(), radius=())))
    return sorted(
        groups.values(),
        key=lambda f: (f[0].problem.options.departures, f[0].problem.options.border),
    )


def main_families(contests: Sequence[Contest]) -> list[Series]:
    """For each device and type, the families whose options are nearest to the defaults."""
    by_type = grouped(families(contests), lambda f: (f[0].device, f[0].problem.type))
    return [
        family
        for own in by_type.values()
        for family in own
        if family[0].problem.options.departures == own[0][0].problem.options.departures
    ]


def _peers(series: Series) -> set[str]:
    return {case.variant for contest in series for case in contest.entries if case.peer}


def leading_families(contests: Sequence[Contest]) -> list[Series]:
    """The main families, then any that has a peer which those lack: NPP only replicates."""
    chosen = main_families(contests)
    for family in families(contests):
        kind = (family[0].device, family[0].problem.type)
        shown = [c for f in chosen for c in f if (c.device, c.problem.type) == kind]
        if _peers(family) - _peers(shown):
            chosen.append(family)
    return chosen


def by_size(family: Series) -> list[Series]:
    return list(grouped(family, lambda contest: contest.problem.shape).values())


def at_headline_size(family: Series) -> Series:
    """Among the sizes with many radii: beyond the L2, with the most peers, then the largest."""
    sizes = by_size(family)
    most = max(map(len, sizes))

    def merit(series: Series) -> tuple[bool, int, int]:
        first = series[0]
        beyond_l2 = (first.bytes or 0) > (first.winner.l2_bytes or float("inf"))
        return (beyond_l2, len(_peers(series)) if beyond_l2 else 0, first.problem.elements)

    return max((series for series in sizes if 2 * len(series) > most), key=merit)


def small_and_large_radius(series: Series) -> Series:
    """The two ends of the radii at which most of the field ran, the plain loop if possible."""
    series = [contest for contest in series if contest.plain_loop] or series
    series = [contest for contest in series if contest.problem.square_radius] or series
    most = max(len(contest.entries) for contest in series)
    full = [contest for contest in series if 3 * len(contest.entries) >= 2 * most]
    return [full[0], full[-1]] if len(full) > 1 else full
