"""Which problems get a panel: the user's choice on an axis, or else the figure's own."""

from collections.abc import Sequence

from stencils_report import focus
from stencils_report.figures.sheet import Request
from stencils_report.focus import Series
from stencils_report.ranking import Contest
from stencils_report.records import Options


def families(request: Request, contests: Sequence[Contest], *, peers: bool = False) -> list[Series]:
    if request.chosen & set(Options._fields):
        chosen = focus.families(contests)
    else:
        chosen = focus.leading_families(contests) if peers else focus.main_families(contests)
    return sorted(chosen, key=lambda family: family[0].problem.type)


def sizes(request: Request, family: Series) -> list[Series]:
    return focus.by_size(family) if "size" in request.chosen else [focus.at_headline_size(family)]


def radii(request: Request, series: Series) -> Series:
    return series if "radius" in request.chosen else focus.small_and_large_radius(series)


def single_problems(request: Request, contests: Sequence[Contest], *, peers: bool) -> Series:
    return [
        contest
        for family in families(request, contests, peers=peers)
        for series in sizes(request, family)
        for contest in radii(request, series)
    ]
