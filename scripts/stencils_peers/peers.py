"""The box filters that are timed, each with the problems that it takes."""

from collections.abc import Callable
from dataclasses import dataclass

from stencils_peers.problem import Array, Problem

Filter = Callable[[Array], Array]

SCIPY_MODES = {
    "replicate": "nearest",
    "reflect": "reflect",
    "mirror": "mirror",
    "wrap": "wrap",
    "zero": "constant",
}


@dataclass(frozen=True)
class Peer:
    name: str
    library: str
    # Two passes, with an image of f32 values between them.
    separable: bool
    # Why it does not take a problem; empty when it does.
    refuses: Callable[[Problem], str]
    prepare: Callable[[Problem], Filter]

    def taps(self, problem: Problem) -> int:
        """The values that it adds for one pixel."""
        rows, columns = problem.window
        return rows + columns if self.separable else rows * columns


def torch_refuses(problem: Problem) -> str:
    if problem.type != "f32":
        return "PyTorch pools no integers on a GPU"
    if problem.border not in ("valid", "zero"):
        return "PyTorch's pooling has only the borders valid and zero"
    return ""


def pooling(radius_x: int, radius_y: int, border: str) -> Filter:
    from torch.nn.functional import avg_pool2d

    window = (2 * radius_y + 1, 2 * radius_x + 1)
    padding = (radius_y, radius_x)
    counted = border == "zero"
    return lambda image: avg_pool2d(image[None], window, 1, padding, count_include_pad=counted)[0]


def torch_eager(problem: Problem) -> Filter:
    return pooling(problem.radius_x, problem.radius_y, problem.border)


def torch_compiled(problem: Problem) -> Filter:
    import torch

    # After a few recompilations of one function PyTorch would run it uncompiled.
    torch.compiler.reset()
    compiled: Filter = torch.compile(torch_eager(problem), dynamic=False, fullgraph=True)
    return compiled


def torch_separable(problem: Problem) -> Filter:
    across = pooling(problem.radius_x, 0, problem.border)
    down = pooling(0, problem.radius_y, problem.border)
    return lambda image: down(across(image))


def cupy_refuses(problem: Problem) -> str:
    if problem.type != "f32":
        return "CuPy truncates integers after each of its two passes, so its means are too low"
    if problem.border not in SCIPY_MODES:
        return f"CuPy has no border {problem.border}"
    return ""


def cupy_uniform(problem: Problem) -> Filter:
    from cupyx.scipy.ndimage import uniform_filter

    return lambda image: uniform_filter(image, problem.window, mode=SCIPY_MODES[problem.border])


PEERS = {
    peer.name: peer
    for peer in (
        Peer("torch", "PyTorch", False, torch_refuses, torch_eager),
        Peer("torch_compiled", "PyTorch", False, torch_refuses, torch_compiled),
        Peer("torch_separable", "PyTorch", True, torch_refuses, torch_separable),
        Peer("cupy", "CuPy", True, cupy_refuses, cupy_uniform),
    )
}
