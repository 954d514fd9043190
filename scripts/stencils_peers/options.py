"""The command line of time_peers.py, whose flags mean what those of bench_stencils do."""

import argparse
import os
import re
from collections.abc import Callable, Collection
from pathlib import Path
from typing import NoReturn, TypeVar

from stencils_peers.peers import PEERS
from stencils_peers.problem import ELEMENT_BYTES, PAD_MODES

T = TypeVar("T")

# Six digits reach beyond any image that fits a GPU, and beyond any radius that a peer finishes.
NUMBER = "([0-9]{1,6})"


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}\n")


def list_of(parse: Callable[[str], list[T]]) -> Callable[[str], list[T]]:
    return lambda text: list(dict.fromkeys(v for item in text.split(",") for v in parse(item)))


def names(known: Collection[str]) -> Callable[[str], list[str]]:
    def parse(item: str) -> list[str]:
        if item not in known:
            raise argparse.ArgumentTypeError(f"'{item}' is not one of {', '.join(known)}")
        return [item]

    return list_of(parse)


def pair(item: str) -> tuple[int, int] | None:
    match = re.fullmatch(f"{NUMBER}(?:x{NUMBER})?", item)
    return (int(match[1]), int(match[2] or match[1])) if match else None


def sizes(item: str) -> list[tuple[int, int]]:
    size = pair(item)
    if size is None or 0 in size:
        raise argparse.ArgumentTypeError(f"'{item}' is not N or WxH with sides from 1 to 999999")
    return [size]


def radii(item: str) -> list[tuple[int, int]]:
    if radius := pair(item):
        return [radius]
    match = re.fullmatch(rf"{NUMBER}\.\.{NUMBER}", item)
    if not match or int(match[1]) > int(match[2]):
        raise argparse.ArgumentTypeError(f"'{item}' is not R, XxY or FIRST..LAST, from 0 to 999999")
    return [(radius, radius) for radius in range(int(match[1]), int(match[2]) + 1)]


def whole_number(text: str) -> int:
    if not re.fullmatch("[0-9]{1,18}", text):
        raise argparse.ArgumentTypeError(f"'{text}' is not a whole number of up to 18 digits")
    return int(text)


def seconds(text: str) -> float:
    if not float(text) > 0:
        raise argparse.ArgumentTypeError(f"'{text}' is not a positive number of seconds")
    return float(text)


def writable(text: str) -> Path:
    path = Path(text)
    folder = path.resolve().parent
    in_place = path.exists() and not path.is_file()
    usable = (
        os.access(path, os.W_OK) if in_place else folder.is_dir() and os.access(folder, os.W_OK)
    )
    if path.is_dir() or not usable:
        raise argparse.ArgumentTypeError(f"cannot write {path}")
    return path


def parse(description: str | None) -> argparse.Namespace:
    parser = Parser(description=description, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    add = parser.add_argument
    add("--variant", type=names(PEERS), default=",".join(PEERS), help="the peers to time")
    add("--type", type=names(ELEMENT_BYTES), default="f32", help="only f32 has exact peers")
    add("--size", type=list_of(sizes), default="1920x1080,8192", help="N or WxH")
    add("--radius", type=list_of(radii), default="1,2,4,8,16,32", help="R, XxY or FIRST..LAST")
    add("--border", type=names(PAD_MODES), default="valid,replicate", help=", ".join(PAD_MODES))
    add("--cache", type=names(("cold", "warm")), default="cold", help="cold, warm")
    add("--budget", type=seconds, default=1.0, help="seconds a case, apart from compiling")
    add("--device", type=whole_number, default=0, help="the GPU")
    add("--seed", type=whole_number, default=1, help="of the input")
    add("--json", type=writable, metavar="FILE", help="write the records as JSON")
    add("--csv", type=writable, metavar="FILE", help="write the records as CSV")
    return parser.parse_args()
