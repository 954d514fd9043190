"""The answer that opens a report: which strategy wins, when, and by how much."""

from collections.abc import Callable, Iterable, Sequence

from stencils_report import focus
from stencils_report.focus import Series
from stencils_report.grouping import grouped
from stencils_report.page.blocks import (
    Block,
    Bullets,
    Code,
    Column,
    Folded,
    Paragraph,
    Span,
    Strong,
    Table,
    Text,
)
from stencils_report.ranking import AUTO, TIE_FRACTION, TIE_US, Contest
from stencils_report.records import Case
from stencils_report.text import (
    FRAGILE_MARK,
    FRAGILE_NOTE,
    counted,
    duration,
    extent,
    factor,
    number_list,
    percent,
)

Pick = Callable[[Contest], Case | None]
_COLUMNS = (
    *(Column(title) for title in ("Type", "Size", "Options", "Radius", "Winner")),
    Column("Time", numeric=True),
    Column("Of copy", numeric=True),
    Column("Best with no shared memory"),
    Column("Best robust"),
    Column("Over the plain loop", numeric=True),
    Column("Over the best peer"),
    Column("Over the CPU", numeric=True),
)


def _joined(parts: Iterable[tuple[Span, ...]], separator: str) -> tuple[Span, ...]:
    return tuple(span for part in parts for span in (separator, *part))[1:]


def _name(case: Case) -> tuple[Span, ...]:
    return (
        Code(case.variant),
        *([f" in {case.block} blocks"] if case.chosen_block else []),
        *([f" {FRAGILE_MARK}"] if case.fragile else []),
    )


def _picked(series: Series, pick: Pick) -> list[list[Case]]:
    cases = (case for contest in series if (case := pick(contest)))
    return list(grouped(cases, lambda case: (case.variant, case.block)).values())


def _radii(cases: Sequence[Case]) -> str:
    problems = [case.problem for case in cases if case.problem.radius]
    square = number_list(p.square_radius for p in problems if p.square_radius is not None)
    oblong = [p.radius_text for p in problems if p.square_radius is None]
    return ", ".join(filter(None, [square, *oblong]))


def _share(cases: Sequence[Case]) -> str:
    return extent((case.percent_of_copy for case in cases), percent)


def _gain(series: Series, pick: Pick) -> str:
    return extent((contest.gain_over(pick(contest)) for contest in series), factor)


def _with_shares(series: Series, pick: Pick) -> tuple[Span, ...]:
    parts = ((*_name(own[0]), f" {_share(own)}") for own in _picked(series, pick))
    return _joined(parts, ", ")


def _over_peers(series: Series) -> tuple[Span, ...]:
    if series[0].winner.peer:
        return ("is a peer",)
    peers = _picked(series, lambda contest: contest.best_peer)
    names = _joined((_name(own[0]) for own in peers), ", ")
    return (f"{_gain(series, lambda contest: contest.best_peer)} ", *names) if peers else ()


def _ties(series: Series) -> tuple[Span, ...]:
    """The variants that tie with the winner throughout."""
    names = sorted(set.intersection(*({case.variant for case in c.tied} for c in series)))
    if len(names) > 2:
        return (f", tied with {len(names)} others",)
    return (", tied with ", *_joined(((Code(name),) for name in names), " and ")) if names else ()


def _row(series: Series) -> list[Text]:
    """For the radii that one variant wins at one size."""
    problem, winners = series[0].problem, [contest.winner for contest in series]
    return [
        problem.type,
        problem.shape_text,
        ", ".join(problem.options.words()),
        _radii(winners),
        (*_name(winners[0]), *_ties(series)),
        extent((case.time for case in winners), duration),
        _share(winners),
        _with_shares(series, lambda contest: contest.without_shared_memory),
        _with_shares(series, lambda contest: contest.robust) if winners[0].fragile else "",
        _gain(series, lambda contest: contest.plain_loop),
        _over_peers(series),
        _gain(series, lambda contest: contest.cpu),
    ]


def _table(sizes: Sequence[Series]) -> Table:
    by_winner = (grouped(s, lambda c: (c.winner.variant, c.winner.block)) for s in sizes)
    rows = [_row(series) for groups in by_winner for series in groups.values()]
    return Table(_COLUMNS, rows).without_empty_columns()


def _in_words(series: Series, pick: Pick) -> tuple[Span, ...]:
    def clause(own: list[Case]) -> tuple[Span, ...]:
        where = f" at radius {_radii(own)}" if own[0].problem.radius else ""
        copy = "a host copy" if own[0].on_cpu else "copy"
        speed = f"{_share(own)} of {copy}" if _share(own) else duration(own[0].time)
        won = [contest for contest in series if any(contest.winner is case for case in own)]
        return (*_name(own[0]), f"{where} ({speed}", *(_ties(won) if won else ()), ")")

    return _joined(map(clause, _picked(series, pick)), ", then ")


def _sentence(series: Series, for_its_peers: bool) -> Text:
    """A series that is shown for its peers' sake holds few strategies, so it says less."""
    problem = series[0].problem
    subject = ", ".join([problem.type, problem.shape_text, *problem.options.words()])
    alone = len({case.variant for contest in series for case in contest.entries}) == 1
    text: list[Span] = [
        Strong(f"{subject}:"),
        " one variant was timed, " if alone else " the winner is ",
    ]
    text += [*_in_words(series, lambda contest: contest.winner), "."]
    gains = [
        f"{gain} {rival}"
        for gain, rival in (
            (_gain(series, lambda contest: contest.plain_loop), "the plain loop"),
            (
                _gain([c for c in series if not c.winner.peer], lambda c: c.best_peer),
                "the best peer",
            ),
        )
        if gain and not alone
    ]
    if gains:
        text.append(f" Its speed is {' and '.join(gains)}.")
    if for_its_peers or not problem.radius:
        return tuple(text)
    if any(c.without_shared_memory not in (None, c.winner) for c in series):
        unshared = _in_words(series, lambda contest: contest.without_shared_memory)
        text += [" With no shared memory: ", *unshared, "."]
    elif all(contest.without_shared_memory for contest in series):
        text.append(" It needs no shared memory.")
    return tuple(text)


def answer(contests: Sequence[Contest]) -> list[Block]:
    """For one workload on one device."""
    leading = sorted(
        (focus.at_headline_size(family) for family in focus.leading_families(contests)),
        key=lambda series: series[0].problem.order(),
    )
    main = {contest.problem for family in focus.main_families(contests) for contest in family}
    sentences = [_sentence(series, series[0].problem not in main) for series in leading]
    blocks: list[Block] = [Bullets(sentences), _table(leading)]
    if contests[0].winner.on_cpu:
        blocks.insert(0, Paragraph("No GPU variant was timed, so these are times on the CPU."))
    everything = [series for family in focus.families(contests) for series in focus.by_size(family)]
    if len(everything) > len(leading):
        summary = f"Every size and option ({counted(len(contests), 'problem')})"
        blocks.append(Folded(summary, _table(everything)))
    return blocks


def reading_notes(contests: Sequence[Contest]) -> Block:
    notes: list[Span] = [
        "A range runs from the least to the greatest value over the radii at which both sides were "
        "timed. 100% of copy is the speed of a plain copy of the same bytes."
    ]
    if any(contest.tied for contest in contests):
        notes.append(
            f" Variants within {TIE_FRACTION:.0%} or {TIE_US} µs tie, and the one that leads most "
            "often is named."
        )
    if any(case.variant == AUTO for contest in contests for case in contest.entries):
        notes += [" ", Code(AUTO), " yields to a strategy that it runs, where that is as fast."]
    named = (case for c in contests for case in (c.winner, c.without_shared_memory, c.best_peer))
    if any(case and case.fragile for case in named):
        notes.append(f" {FRAGILE_NOTE}.")
    return Paragraph(tuple(notes), aside=True)
