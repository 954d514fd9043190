"""A box-mean problem, its true values, and the check of a result against them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

# An array of NumPy, PyTorch or CuPy. The code here uses only what the three have in common.
Array = Any
Upload = Callable[[NDArray[Any]], Array]

# Our borders as numpy.pad names them.
PAD_MODES: dict[str, Any] = {
    "valid": "constant",
    "replicate": "edge",
    "reflect": "symmetric",
    "mirror": "reflect",
    "wrap": "wrap",
    "zero": "constant",
}
ELEMENT_BYTES = {"u8": 1, "u16": 2, "f32": 4}
FLOAT_ROUNDING = 2.0**-24


@dataclass(frozen=True)
class Problem:
    type: str
    width: int
    height: int
    radius_x: int
    radius_y: int
    border: str

    @property
    def window(self) -> tuple[int, int]:
        """Rows, then columns."""
        return 2 * self.radius_y + 1, 2 * self.radius_x + 1

    @property
    def shape(self) -> str:
        return f"{self.width}x{self.height}"

    @property
    def radius(self) -> int | str:
        same = self.radius_x == self.radius_y
        return self.radius_x if same else f"{self.radius_x}x{self.radius_y}"

    @property
    def bytes(self) -> int:
        """The input read once and the output written once."""
        return 2 * self.width * self.height * ELEMENT_BYTES[self.type]


def true_mean(image: Array, problem: Problem, upload: Upload) -> Array:
    """In double precision. The running sums are exact for multiples of 2^-24 below 1."""

    def column_sums(values: Array, radius: int) -> tuple[Array, NDArray[np.float64]]:
        size = values.shape[0]
        # Rows count from 1, so that 0 stands for none; one more row in front starts the sums.
        rows = np.pad(np.arange(1, size + 1), (radius + 1, radius), PAD_MODES[problem.border])
        present = (rows > 0).astype(np.float64)
        sums = (values[upload(np.maximum(rows - 1, 0))] * upload(present[:, None])).cumsum(0)
        counts = (present if problem.border == "valid" else np.ones_like(present)).cumsum()
        window = 2 * radius + 1
        return sums[window:] - sums[:-window], counts[window:] - counts[:-window]

    down, heights = column_sums(image, problem.radius_y)
    across, widths = column_sums(down.T, problem.radius_x)
    return across.T / (upload(heights[:, None]) * upload(widths[None, :]))


@dataclass(frozen=True)
class Verdict:
    max_error: float
    # Empty when the result is right.
    fault: str


def judge(result: Array, truth: Array, tolerance: float) -> Verdict:
    """For an input with no negative values, so that a window's mean is its mean magnitude."""
    if tuple(result.shape) != tuple(truth.shape):
        return Verdict(float("inf"), f"the result has the shape {tuple(result.shape)}")
    errors = abs(result - truth) / (truth + float(np.finfo(np.float32).tiny))
    wrong = ~(errors <= tolerance)
    count = int(wrong.sum())
    if count == 0:
        return Verdict(float(errors.max()), "")
    y, x = divmod(int((wrong * 1).argmax()), truth.shape[1])
    return Verdict(
        float(errors.max()),
        f"{count} pixels are wrong, the first at x={x}, y={y}: "
        f"got {float(result[y, x]):.9g}, expected {float(truth[y, x]):.9g}",
    )
