"""The report from top to bottom: the answer, the figures, the cases, the machine."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from stencils_report.figures.catalogue import FIGURES
from stencils_report.figures.looks import Looks
from stencils_report.figures.sheet import NothingToDrawError, Request
from stencils_report.grouping import grouped
from stencils_report.page.answer import answer, reading_notes
from stencils_report.page.blocks import (
    Block,
    CaseList,
    Document,
    Heading,
    Paragraph,
    Picture,
    Warnings,
)
from stencils_report.page.cases import in_table_order, untimed_sections
from stencils_report.page.machine import machine_and_method
from stencils_report.ranking import Contest, contests
from stencils_report.records import Case, Run
from stencils_report.text import counted, shortened

_DPI = 130
_ACROSS_DEVICES = "gpus"


def _tally(cases: Sequence[Case]) -> str:
    def outcome(case: Case) -> str:
        if case.status != "ok":
            return case.status
        return "verified and timed" if case.timed else "verified"

    parts = (f"{count:,} {name}" for name, count in Counter(map(outcome, cases)).most_common())
    return f"{counted(len(cases), 'case')}: {', '.join(parts)}."


def _warnings(run: Run) -> Iterator[str]:
    if broken := [case for case in run.cases if case.broken]:
        names = shortened(", ".join(sorted({case.variant for case in broken})), 200)
        yield f"Wrong or failed, and so not ranked: {counted(len(broken), 'case')} of {names}."
    if disturbed := [case for case in run.cases if case.timed and case.disturbed]:
        count = counted(len(disturbed), "case")
        yield f"The samples of {count} are suspect; the first: {disturbed[0].disturbed}."
    yield from run.warnings


def _figures(
    title: str, request: Request, names: Sequence[str], file_format: str
) -> Iterator[Block]:
    slug = re.sub(r"[^a-z0-9_]+", "-", title.lower())[:80].strip("-")
    for name in names:
        kind = FIGURES[name]
        try:
            content = kind.render(request, file_format, _DPI)
        except NothingToDrawError:
            continue
        yield Heading(3, f"{kind.title}: {title}")
        yield Picture(f"{slug}-{name}", f"{kind.title}: {title}", content)


def contents(runs: Sequence[Run], figure_format: str) -> Document:
    cases = in_table_order([case for run in runs for case in run.cases])
    ranked = [contest for run in runs for contest in contests(run)]
    several = len(runs) > 1

    def section(contest: Contest) -> str:
        return contest.problem.workload + (f" on {contest.device}" if several else "")

    sections = grouped(ranked, section)
    blocks: list[Block] = [Paragraph(_tally(cases), aside=True)]
    if warnings := [f"{r.device}: {w}" if several else w for r in runs for w in _warnings(r)]:
        blocks.append(Warnings(warnings))

    blocks.append(Heading(2, "Which strategy, when"))
    for title, own in sections.items():
        blocks += [Heading(3, title), *answer(own)]
    if ranked:
        blocks += [reading_notes(ranked), Heading(2, "Figures")]
    else:
        blocks.append(Paragraph("No case was timed, so there is no winner."))

    looks = Looks(cases)
    of_one_device = [name for name in FIGURES if name != _ACROSS_DEVICES]
    for title, own in sections.items():
        blocks += _figures(title, Request(own, looks, title=""), of_one_device, figure_format)
    for title, own in grouped(ranked, lambda contest: contest.problem.workload).items():
        blocks += _figures(title, Request(own, looks, title=""), [_ACROSS_DEVICES], figure_format)

    blocks += [Heading(2, "Cases"), *untimed_sections(cases)]
    blocks += [Heading(3, "All cases"), CaseList(cases), *machine_and_method(runs)]
    return Document(f"Stencils on {' and '.join(run.device for run in runs)}", blocks)
