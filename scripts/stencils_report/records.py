"""What a result file holds, whichever format it came in."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

STATUSES = ("ok", "wrong", "failed", "skipped")


class Options(NamedTuple):
    """The axes of a problem other than its type, size and radius. Empty where one has no say."""

    border: str = ""
    channels: int = 1
    rounding: str = ""
    operands: int = 0
    cache: str = ""

    def words(self) -> list[str]:
        """The options as a reader would name them, less the defaults that go without saying."""
        words = [
            f"{self.border} border" if self.border else "",
            f"{self.channels} channels" if self.channels != 1 else "",
            f"rounding {self.rounding}" if self.rounding not in ("", "truncate") else "",
            f"{self.operands} operands" if self.operands else "",
            f"{self.cache} cache" if self.cache not in ("", "cold") else "",
        ]
        return [word for word in words if word]

    @property
    def departures(self) -> int:
        """How many of the options differ from the benchmark's defaults."""
        return len(self._replace(operands=0).words()) - (self.border == "valid")


class Problem(NamedTuple):
    """Everything that must be equal for two times on one device to be comparable."""

    workload: str
    type: str
    shape: tuple[int, ...]
    radius: tuple[int, ...]  # (x, y), or () in a workload that has none
    options: Options

    @property
    def elements(self) -> int:
        return math.prod(self.shape)

    @property
    def is_float(self) -> bool:
        return self.type.startswith(("f", "bf"))

    @property
    def shape_text(self) -> str:
        return "x".join(map(str, self.shape))

    @property
    def radius_text(self) -> str:
        return "x".join(map(str, dict.fromkeys(self.radius)))

    @property
    def square_radius(self) -> int | None:
        return self.radius[0] if len(set(self.radius)) == 1 else None

    def order(self) -> tuple[object, ...]:
        options = (self.options.departures, self.options)
        return (self.workload, self.type, options, self.elements, self.shape, self.radius)


@dataclass(frozen=True, slots=True)
class Case:
    """One variant on one problem. The times are None unless it was verified and timed."""

    name: str
    problem: Problem
    variant: str
    block: str
    status: str
    reason: str
    median_us: float | None
    q1_us: float | None
    q3_us: float | None
    samples: int | None
    samples_us: tuple[float, ...]
    noise_percent: float | None
    gb_per_s: float | None
    percent_of_copy: float | None
    copy_us: float | None
    max_error: float | None
    bytes: int | None
    scratch_bytes: int | None
    on_cpu: bool
    peer: bool
    shared_memory: bool | None
    robust: bool | None
    disturbed: str
    device: str
    l2_bytes: int | None

    @property
    def key(self) -> tuple[Problem, str, str]:
        return (self.problem, self.variant, self.block)

    @property
    def chosen_block(self) -> str:
        """The block shape, unless it is the variant's default: only then does the name omit it."""
        return self.block if f"/block{self.block}/" in self.name else ""

    @property
    def timed(self) -> bool:
        return self.median_us is not None

    @property
    def broken(self) -> bool:
        return self.status in ("wrong", "failed")

    @property
    def time(self) -> float:
        """The median of a timed case."""
        assert self.median_us is not None
        return self.median_us

    @property
    def quartiles(self) -> tuple[float, float]:
        """Of a timed case; estimated from the noise where the file lacks them."""
        half = self.time * min((self.noise_percent or 0) / 200, 0.9)
        low, high = self.q1_us or self.time - half, self.q3_us or self.time + half
        return min(low, self.time), max(high, self.time)

    @property
    def fragile(self) -> bool:
        """Not robust, on a type that can hold a NaN or lose a small value beside a large one."""
        return self.robust is False and self.problem.is_float


@dataclass(frozen=True)
class Source:
    """A result file. A CSV has no context."""

    name: str
    context: Mapping[str, object] = field(default_factory=dict)


@dataclass(frozen=True)
class Run:
    """The cases of one device, from one file or several."""

    device: str
    cases: tuple[Case, ...]
    sources: tuple[Source, ...]
    warnings: tuple[str, ...] = ()
    repeated: int = 0  # cases that came more than once
