"""Each variant's colour and marker, the same in every figure and every report."""

import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from stencils.reports.ranking import AUTO
from stencils.reports.records import Case
from stencils.reports.text import FRAGILE_MARK, shortened

INK, MUTED, RULE, WASH = "#1b1f24", "#59626c", "#dde1e6", "#eef0f3"

# From Okabe and Ito's and Paul Tol's palettes for colour-blind readers. No palette has twenty
# such colours, so the marker tells apart those that are alike, and lines carry their names.
_BLUE, _VERMILION, _GREEN, _ORANGE = "#0072b2", "#d55e00", "#009e73", "#e69f00"
_SKY, _PINK, _INDIGO, _WINE = "#56b4e9", "#cc79a7", "#332288", "#882255"
_OLIVE, _TEAL, _PURPLE, _GREY = "#999933", "#44aa99", "#aa4499", "#777777"


@dataclass(frozen=True)
class Look:
    colour: str
    marker: str


KNOWN = {
    AUTO: Look(INK, "o"),
    "registers": Look(_BLUE, "s"),
    "sweep": Look(_VERMILION, "D"),
    "bands": Look(_WINE, "H"),
    "tiles": Look(_SKY, "s"),
    "stacks": Look(_ORANGE, "D"),
    "panels": Look(_TEAL, "^"),
    "rings": Look(_PURPLE, "o"),
    "running_sum": Look(_GREEN, "^"),
    "separable": Look(_PINK, "v"),
    "shared_tile": Look(_ORANGE, "P"),
    "summed_area": Look(_OLIVE, "X"),
    "branchy": Look(_PURPLE, "*"),
    "radius_loop": Look(_INDIGO, ">"),
    "grid_stride": Look(_SKY, "<"),
    "ldg": Look(_TEAL, "d"),
    "texture": Look(_WINE, "p"),
    "cpu": Look(_GREY, "h"),
    "npp": Look(_GREEN, "o"),
    "npp_advanced": Look(_OLIVE, "s"),
    "cudnn": Look(_TEAL, "P"),
    "torch": Look(_WINE, "^"),
    "torch_compiled": Look(_ORANGE, "*"),
    "torch_separable": Look(_PURPLE, "X"),
    "cupy": Look(_SKY, "D"),
    "streaming": Look(_GREEN, "D"),
    "temporal": Look(_VERMILION, "^"),
    "temporal_tile": Look(_OLIVE, "v"),
    "grid_nd": Look(_PINK, "s"),
    "thrust": Look(_ORANGE, "v"),
    "vectorized": Look(_BLUE, "^"),
    "cub": Look(_GREEN, "p"),
}
# Users' kernels get colours that no built-in variant has.
_SPARE = [
    Look(colour, marker)
    for marker in "*XPv^Ds<>pd"
    for colour in ("#ee3377", "#663300", "#225555", "#cc3311", "#6699cc")
]


class Looks:
    """A name's look follows from the name, unless another of these cases has taken it."""

    def __init__(self, cases: Iterable[Case]) -> None:
        self._looks = dict(KNOWN)
        for name in sorted({case.variant for case in cases} - KNOWN.keys()):
            start = zlib.crc32(name.encode()) % len(_SPARE)
            order = _SPARE[start:] + _SPARE[:start]
            taken = set(self._looks.values())
            self._looks[name] = next((look for look in order if look not in taken), order[0])

    def __getitem__(self, case: Case) -> Look:
        return self._looks[case.variant]

    def marker(self, case: Case) -> dict[str, Any]:
        """Keywords for a Line2D. A variant that is not robust is hollow."""
        look = self[case]
        return {
            "color": look.colour,
            "marker": look.marker,
            "markersize": {"*": 8.0, "D": 4.6, "s": 4.8, "o": 5.0}.get(look.marker, 6.0),
            "markerfacecolor": "white" if case.fragile else look.colour,
            "markeredgewidth": 1.1 if case.fragile else 0.3,
        }


def label(case: Case) -> str:
    return shortened(case.variant, 24) + (f" {FRAGILE_MARK}" if case.fragile else "")
