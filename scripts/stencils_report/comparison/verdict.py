"""Whether a time changed: by more than a margin, and by more than its samples leave open."""

import math
import statistics
from dataclasses import dataclass
from enum import StrEnum

from stencils_report.records import Case

_Z = 2.576  # 99% for each median, since one comparison holds hundreds of cases
# The standard error of a median is 0.93 IQR / sqrt(n) for samples that are roughly normal.
_ERROR_PER_IQR = 0.93
# With fewer samples than this there is no spread to go by, so only a gross change counts.
_FEWEST_SAMPLES, _BLIND_FACTOR = 3, 1.25


class Verdict(StrEnum):
    BROKEN = "newly wrong or failed"
    SLOWER = "slower"
    UNCLEAR = "unclear"
    FASTER = "faster"
    SAME = "the same"
    STILL_BROKEN = "still wrong or failed"
    FIXED = "right again"
    NO_LONGER_TIMED = "no longer timed"
    NEWLY_TIMED = "newly timed"
    UNTIMED = "timed in neither"
    NEW = "new"
    GONE = "gone"


@dataclass(frozen=True)
class Margin:
    """A change counts when it exceeds both."""

    percent: float
    us: float


def median_interval(case: Case) -> tuple[float, float]:
    """Where the true median lies: from the samples' ranks, or from a CSV's quartiles."""
    count = len(case.samples_us) or case.samples or 0
    if count < _FEWEST_SAMPLES:
        return case.time / _BLIND_FACTOR, case.time * _BLIND_FACTOR
    if case.samples_us:
        ordered = sorted(case.samples_us)
        rank = max(math.floor((count - _Z * math.sqrt(count)) / 2), 0)
        shift = case.time - statistics.median(ordered)
        return ordered[rank] + shift, ordered[-1 - rank] + shift
    low, high = case.quartiles
    reach = _Z * _ERROR_PER_IQR * (high - low) / math.sqrt(count)
    return case.time - reach, case.time + reach


def _judge_times(old: Case, new: Case, margin: Margin, scatter: float) -> Verdict:
    if all(
        math.isclose(before, after, rel_tol=1e-8)
        for before, after in zip(
            (old.time, *old.quartiles), (new.time, *new.quartiles), strict=True
        )
    ):
        return Verdict.SAME  # one measurement in both files, however noisy
    (old_low, old_high), (new_low, new_high) = median_interval(old), median_interval(new)
    least, most = new_low - old_high, new_high - old_low
    allowed = max(old.time * margin.percent / 100, margin.us)
    # A disturbance only ever slows a case down, so it can explain one direction.
    if least > allowed + scatter * old.time:
        return Verdict.UNCLEAR if new.disturbed else Verdict.SLOWER
    if most < -allowed - scatter * new.time:
        return Verdict.UNCLEAR if old.disturbed else Verdict.FASTER
    return Verdict.SAME if -allowed <= least and most <= allowed else Verdict.UNCLEAR


def judge(old: Case | None, new: Case | None, margin: Margin, scatter: float) -> Verdict:
    """`scatter` is the fraction by which the machine alone may have moved the time."""
    if new is None:
        return Verdict.GONE
    if new.broken:
        return Verdict.STILL_BROKEN if old and old.broken else Verdict.BROKEN
    if old is None:
        return Verdict.NEW
    if old.broken and new.status == "ok":
        return Verdict.FIXED
    if old.timed and new.timed:
        return _judge_times(old, new, margin, scatter)
    if old.timed:
        return Verdict.NO_LONGER_TIMED
    return Verdict.NEWLY_TIMED if new.timed else Verdict.UNTIMED
