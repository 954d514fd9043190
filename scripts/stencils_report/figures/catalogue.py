"""Every figure by its name."""

from collections.abc import Callable
from dataclasses import dataclass

from matplotlib.figure import Figure

from stencils_report.figures import accuracy, gpus, radius, size, speedup, winners
from stencils_report.figures.sheet import Request, encode, house_style


@dataclass(frozen=True)
class Kind:
    title: str
    draw: Callable[[Request], Figure]

    def render(self, request: Request, file_format: str, dpi: float) -> bytes:
        with house_style():
            return encode(self.draw(request), file_format, dpi)


FIGURES = {
    "radius": Kind("Time against radius", radius.draw),
    "size": Kind("Percent of copy against size", size.draw),
    "winners": Kind("Map of winners", winners.draw),
    "speedup": Kind("Speed-up", speedup.draw),
    "accuracy": Kind("Accuracy against speed", accuracy.draw),
    "gpus": Kind("Devices side by side", gpus.draw),
}
