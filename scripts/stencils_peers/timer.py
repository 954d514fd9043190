"""The timing method of bench_stencils (docs/timing.md), as far as Python allows."""

import math
import time
from dataclasses import dataclass

import numpy as np

from stencils_peers.libraries import Call, Library

# Python takes tens of microseconds to enqueue a call. The stream is held for a fixed time, which
# doubles until it is long enough.
FIRST_HOLD_CYCLES = 500_000
LONGEST_HOLD_CYCLES = 32_000_000

FEWEST_SAMPLES = 3
# A few samples can agree by chance, so a call is sampled this often, or else for this long.
ENOUGH_SAMPLES = 25
ENOUGH_SECONDS = 0.02
MOST_SAMPLES = 1000
PRECISION = 0.0025
EVENT_TICK_US = 0.032
SHARE_OF_BUDGET = 0.25


@dataclass(frozen=True)
class Timing:
    samples_us: list[float]
    disturbed: str = ""

    @property
    def quartiles(self) -> list[float]:
        return [float(value) for value in np.percentile(self.samples_us, [25, 50, 75])]

    @property
    def median_us(self) -> float:
        return self.quartiles[1]


def is_enough(samples_us: list[float], seconds: float, budget_seconds: float) -> bool:
    count = len(samples_us)
    if count < FEWEST_SAMPLES:
        return False
    if count >= MOST_SAMPLES or seconds >= SHARE_OF_BUDGET * budget_seconds:
        return True
    if count < ENOUGH_SAMPLES and sum(samples_us) / 1e6 < ENOUGH_SECONDS:
        return False
    q1, median, q3 = Timing(samples_us).quartiles
    return 1.58 * (q3 - q1) / math.sqrt(count) <= max(PRECISION * median, EVENT_TICK_US)


class Timer:
    def __init__(self, library: Library) -> None:
        self._library = library
        self._start = library.event()
        self._stop = library.event()
        # Twice the L2's size in floats. Reading it leaves no dirty lines for the timed call.
        self._flush = library.random((library.gpu.l2_bytes // 2,), 0)

    def measure(self, call: Call, cache: str, budget_seconds: float) -> Timing:
        hold = FIRST_HOLD_CYCLES
        self._sample(call, cache, hold)
        samples: list[float] = []
        disturbed = ""
        began = time.perf_counter()
        while not is_enough(samples, time.perf_counter() - began, budget_seconds):
            microseconds, held = self._sample(call, cache, hold)
            if not held and hold < LONGEST_HOLD_CYCLES:
                hold *= 2
                continue
            if not held:
                disturbed = "the call waits for the stream, so its launch delay is in the time"
            samples.append(round(microseconds, 3))
        return Timing(samples, disturbed)

    def _sample(self, call: Call, cache: str, hold_cycles: int) -> tuple[float, bool]:
        """A time in microseconds, and whether all was enqueued before the clock started."""
        if cache == "cold":
            self._flush.sum()
        self._library.spin(hold_cycles)
        self._start.record()
        call()
        self._stop.record()
        held = not self._library.has_happened(self._start)
        self._stop.synchronize()
        return self._library.milliseconds(self._start, self._stop) * 1e3, held
