"""Turns the fields of one record, JSON values or CSV cells, into a checked case."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass

from stencils_report.errors import UsageError
from stencils_report.records import STATUSES, Case, Options, Problem
from stencils_report.text import printable, shortened

REQUIRED = ("workload", "variant", "type", "shape", "radius", "border", "cache", "status")
MEASUREMENTS = (
    *("median_us", "q1_us", "q3_us", "copy_us"),
    *("noise_percent", "gb_per_s", "percent_of_copy", "max_error"),
)

# Spreadsheets write booleans in the user's language.
_TRUE = "true 1 yes y wahr vrai verdadero vero verdadeiro waar sant prawda истина"
_FALSE = "false 0 no n falsch faux falso onwaar falskt fałsz ложь"
_BOOLEANS = dict.fromkeys(_TRUE.split(), True) | dict.fromkeys(_FALSE.split(), False)
_ABSENT = ("", "-", "na", "n/a", "#n/a", "null", "none")
_GROUPED = re.compile(r"[1-9]\d{0,2}([.,'\u2019 ])\d{3}(\1\d{3})*(?!\d)")
# No measurement lies outside this range, and figures can take the logarithm of all of it.
_SMALLEST, _LARGEST = 1e-9, 1e20


def _ungrouped(text: str, decimal_mark: str) -> str:
    match = _GROUPED.match(text)
    if not match or match[1] == decimal_mark:
        return text
    return match[0].replace(match[1], "") + text[match.end() :]


@dataclass(frozen=True)
class Fields:
    values: Mapping[str, object]
    where: str
    decimal_mark: str = "."

    def refuse(self, column: str, expected: str) -> UsageError:
        value = shortened(self.text(column), 40)
        found = f"is '{value}'" if value else "is missing"
        return UsageError(f"{self.where}: {column} {found}, but must be {expected}")

    def text(self, column: str) -> str:
        value = self.values.get(column)
        return "" if value is None else printable(str(value))

    def keyword(self, column: str) -> str:
        word = self.text(column).lower()
        return "" if word in _ABSENT else word

    def number(self, column: str) -> float | None:
        text = self.keyword(column)
        if not text:
            return None
        # A number with an exponent has no thousands, and a spreadsheet may have left it as text.
        mark = "," if "e" in text else self.decimal_mark
        try:
            value = float((text if "e" in text else _ungrouped(text, mark)).replace(mark, "."))
        except ValueError:
            raise self.refuse(column, "a number") from None
        if value < 0:
            raise self.refuse(column, "zero or more")
        return value if math.isfinite(value) else None

    def positive(self, column: str) -> float | None:
        value = self.number(column)
        return value if value and _SMALLEST <= value <= _LARGEST else None

    def count(self, column: str) -> int | None:
        if (text := self.keyword(column)).isdecimal() and len(text) <= 20:
            return int(text)
        value = self.number(column)
        if value is not None and not (value.is_integer() and value <= _LARGEST):
            raise self.refuse(column, "a whole number")
        return None if value is None else int(value)

    def extents(self, column: str) -> tuple[int, ...]:
        text = self.keyword(column).replace("×", "x").replace(" ", "")
        if "x" not in text:
            return () if (count := self.count(column)) is None else (count,)
        if not re.fullmatch(r"\d{1,20}(x\d{1,20})+", text):
            raise self.refuse(column, "whole numbers joined by x")
        return tuple(map(int, text.split("x")))

    def flag(self, column: str) -> bool | None:
        word = self.keyword(column)
        if word and word not in _BOOLEANS:
            raise self.refuse(column, "true or false")
        return _BOOLEANS.get(word)

    def times(self, column: str) -> tuple[float, ...]:
        times = self.values.get(column) or []
        if not isinstance(times, list) or not all(
            isinstance(time, int | float) and 0 <= time <= _LARGEST for time in times
        ):
            raise self.refuse(column, "a list of times")
        return tuple(times)


def _problem(fields: Fields) -> Problem:
    shape, radius = fields.extents("shape"), fields.extents("radius")
    if not 0 < math.prod(shape) < 10**100 or not shape:
        raise fields.refuse("shape", "a size such as 1920x1080")
    if len(radius) > 2:
        raise fields.refuse("radius", "a number, or two such as 3x1")
    options = Options(
        border=fields.keyword("border"),
        channels=fields.count("channels") or 1,
        operands=fields.count("operands") or 0,
        cache=fields.keyword("cache"),
    )
    radius = radius * 2 if len(radius) == 1 else radius
    problem = Problem(fields.keyword("workload"), fields.keyword("type"), shape, radius, options)
    # Writers may leave the default out, or name a rounding where it changes nothing.
    if radius and not problem.is_float:
        options = options._replace(rounding=fields.keyword("rounding") or "truncate")
    return problem._replace(options=options)


def to_case(fields: Fields, *, device: str = "", l2_bytes: int | None = None) -> Case:
    """`device` and `l2_bytes` stand in where the record itself does not say."""
    for column in ("workload", "variant", "type"):
        if not fields.text(column):
            raise fields.refuse(column, "a name")
    status = fields.keyword("status")
    if status not in STATUSES:
        raise fields.refuse("status", "one of " + ", ".join(STATUSES))
    problem, variant = _problem(fields), fields.text("variant")

    # Only a verified result has a speed, whatever the record claims.
    timed = status == "ok" and any(map(fields.keyword, ("median_us", "gb_per_s")))
    timing = fields if timed else Fields({}, fields.where)
    median, share = timing.positive("median_us"), timing.positive("percent_of_copy")
    if timed and median is None:
        raise fields.refuse("median_us", "a time above zero")
    radius = f"r{problem.radius_text}" if problem.radius else ""
    name = (problem.workload, variant, problem.type, problem.shape_text, radius)
    return Case(
        name=fields.text("name") or "/".join(filter(None, name)),
        problem=problem,
        variant=variant,
        block=fields.keyword("block"),
        status=status,
        reason=fields.text("reason"),
        median_us=median,
        q1_us=timing.positive("q1_us"),
        q3_us=timing.positive("q3_us"),
        samples=timing.count("samples"),
        samples_us=timing.times("samples_us"),
        noise_percent=timing.number("noise_percent"),
        gb_per_s=timing.positive("gb_per_s"),
        percent_of_copy=share,
        copy_us=timing.positive("copy_us") or (median * share / 100 if median and share else None),
        max_error=fields.number("max_error"),
        bytes=fields.count("bytes"),
        scratch_bytes=fields.count("scratch_bytes"),
        on_cpu=(fields.keyword("processor") or variant) == "cpu",
        peer=bool(fields.flag("peer")),
        shared_memory=fields.flag("shared_memory"),
        robust=fields.flag("robust"),
        disturbed=fields.text("disturbed"),
        device=fields.text("device") or device,
        l2_bytes=fields.count("l2_bytes") or l2_bytes,
    )
