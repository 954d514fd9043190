#!/usr/bin/env python3
"""Check the values of bench_stencils, at each border, against SciPy, OpenCV and PyTorch.

Run it with a Python that has NumPy and any of those three.
"""

import argparse
import importlib
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

try:
    import numpy as np
    from numpy.typing import NDArray
except ModuleNotFoundError:
    print("check_conventions.py: needs numpy, and SciPy, OpenCV or PyTorch", file=sys.stderr)
    sys.exit(2)

# Height, width, channels.
Image = NDArray[Any]

BORDERS = ("valid", "replicate", "reflect", "mirror", "wrap", "zero")
F32_TOLERANCE = 1e-5


@dataclass(frozen=True)
class Case:
    dtype: str
    shape: tuple[int, int, int]
    radius_x: int
    radius_y: int
    rounding: str = "truncate"

    def image(self) -> Image:
        noise = np.random.default_rng(1).random(self.shape)
        top = 1 if self.dtype == "float32" else np.iinfo(self.dtype).max + 1
        return (noise * top).astype(self.dtype)


CASES = (
    Case("float32", (23, 37, 1), 1, 1),
    Case("float32", (23, 37, 3), 5, 2),
    Case("float32", (4, 5, 1), 11, 9),  # the window is larger than the image
    Case("uint8", (23, 37, 4), 2, 2),
    Case("uint8", (23, 37, 1), 3, 3, "nearest"),
    Case("uint16", (23, 37, 2), 1, 4, "nearest"),
)


def scipy_mean(image: Image, x: int, y: int, mode: str) -> Image | None:
    from scipy.ndimage import uniform_filter

    mean: Image = uniform_filter(image, (2 * y + 1, 2 * x + 1, 1), mode=mode)
    return mean


def opencv_mean(image: Image, x: int, y: int, mode: str) -> Image | None:
    import cv2

    window, border = (2 * x + 1, 2 * y + 1), getattr(cv2, mode)
    if border != cv2.BORDER_WRAP:
        return np.reshape(cv2.blur(image, window, borderType=border), image.shape)
    # blur refuses this one border, which copyMakeBorder has.
    padded = cv2.blur(cv2.copyMakeBorder(image, y, y, x, x, border), window)
    return np.reshape(padded[y : y + image.shape[0], x : x + image.shape[1]], image.shape)


def torch_mean(image: Image, x: int, y: int, mode: str) -> Image | None:
    import torch
    from torch.nn.functional import avg_pool2d, pad

    planes = torch.from_numpy(image).permute(2, 0, 1)
    window = (2 * y + 1, 2 * x + 1)
    if mode.startswith("count_include_pad"):
        mean = avg_pool2d(planes, window, 1, (y, x), count_include_pad=mode.endswith("True"))
    elif mode == "replicate" or (y < image.shape[0] and x < image.shape[1]):
        mean = avg_pool2d(pad(planes, (x, x, y, y), mode), window, 1)
    else:
        return None  # pad reflects or wraps only once
    return np.asarray(mean.permute(1, 2, 0))


@dataclass(frozen=True)
class Library:
    name: str
    module: str
    # In double precision; None where the library cannot make it.
    mean: Callable[[Image, int, int, str], Image | None]
    # Its name for each of BORDERS; empty where it has none.
    modes: tuple[str, ...]


LIBRARIES = (
    Library("SciPy", "scipy", scipy_mean, ("", "nearest", "reflect", "mirror", "wrap", "constant")),
    Library(
        "OpenCV",
        "cv2",
        opencv_mean,
        ("", *(f"BORDER_{m}" for m in ("REPLICATE", "REFLECT", "REFLECT_101", "WRAP", "CONSTANT"))),
    ),
    Library(
        "PyTorch",
        "torch",
        torch_mean,
        (
            "count_include_pad=False",
            "replicate",
            "",
            "reflect",
            "circular",
            "count_include_pad=True",
        ),
    ),
)


class BenchError(Exception):
    """bench_stencils made no image."""


@cache
def our_mean(bench: str, variant: str, case: Case, border: str) -> Image:
    with tempfile.TemporaryDirectory() as folder:
        source, result = Path(folder, "in.npy"), Path(folder, "out.npy")
        np.save(source, case.image())
        command = [bench, "--variant", variant, "--input", str(source), "--output", str(result)]
        command += ["--radius", f"{case.radius_x}x{case.radius_y}", "--border", border]
        command += ["--rounding", case.rounding]
        run = subprocess.run(command, capture_output=True, text=True, check=False)
        if run.returncode != 0:
            raise BenchError((run.stderr + run.stdout).strip())
        return np.reshape(np.load(result), case.shape)


def agrees(ours: Image, theirs: Image, rounding: str) -> bool:
    if ours.dtype == np.float32:
        return bool(np.allclose(ours, theirs, rtol=F32_TOLERANCE, atol=0))
    # Their double may be a hair under a whole or half number; any other mean is much further off.
    bias = 1e-7 + (0.5 if rounding == "nearest" else 0)
    return bool(np.array_equal(ours, np.floor(theirs + bias)))


def compare(library: Library, border: str, mode: str, bench: str, variant: str) -> bool:
    """Prints a line, and returns whether all cases agree."""
    verdicts = {}
    for case in CASES:
        theirs = library.mean(case.image().astype(np.float64), case.radius_x, case.radius_y, mode)
        if theirs is not None:
            verdicts[case] = agrees(our_mean(bench, variant, case, border), theirs, case.rounding)
    print(f"  {border:<10} {mode:<24} {sum(verdicts.values())} of {len(verdicts)} cases agree")
    for case, verdict in verdicts.items():
        if not verdict:
            print(f"    differs: {case}")
    return all(verdicts.values())


def check(library: Library, bench: str, variant: str) -> list[bool]:
    try:
        print(library.name, importlib.import_module(library.module).__version__)
    except ImportError:
        print(f"{library.name}: skipped, as {library.module} cannot be imported")
        return []
    verdicts = []
    for border, mode in zip(BORDERS, library.modes, strict=True):
        if mode:
            verdicts.append(compare(library, border, mode, bench, variant))
        else:
            print(f"  {border:<10} it has no such border")
    return verdicts


def main() -> int:
    built = Path(__file__).resolve().parents[1] / "build" / "bench_stencils"
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bench", default=str(built), help="the program (default: %(default)s)")
    parser.add_argument("--variant", default="cpu", help="cpu (default), auto or radius_loop")
    arguments = parser.parse_args()
    try:
        if shutil.which(arguments.bench) is None:
            raise BenchError(f"cannot run {arguments.bench}; build it, or name it with --bench")
        verdicts = [v for it in LIBRARIES for v in check(it, arguments.bench, arguments.variant)]
    except BenchError as error:
        print(f"check_conventions.py: {error}", file=sys.stderr)
        return 2
    if not verdicts:
        print("check_conventions.py: none of the three libraries is installed", file=sys.stderr)
        return 2
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
