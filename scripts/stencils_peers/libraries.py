"""What the timer needs from a GPU library, for PyTorch and for CuPy."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from stencils_peers.problem import Array, Upload

Call = Callable[[], Array]


class UnavailableError(Exception):
    """A library is not installed, or has no GPU to run on."""


@dataclass(frozen=True)
class Gpu:
    name: str
    compute_capability: str
    multiprocessors: int
    l2_bytes: int
    memory_bytes: int


@dataclass(frozen=True)
class Library:
    version: str
    gpu: Gpu
    upload: Upload
    # (shape, seed): f32 values from 0 to 1 that are multiples of 2^-24.
    random: Callable[[tuple[int, ...], int], Array]
    # Keeps the stream busy for a number of clock cycles.
    spin: Callable[[int], None]
    # An event has record() and synchronize().
    event: Callable[[], Any]
    has_happened: Callable[[Any], bool]
    milliseconds: Callable[[Any, Any], float]
    # (to, from): ways to move an array's bytes, of which the fastest is the yardstick.
    copies: Callable[[Array, Array], list[Call]]
    out_of_memory: type[Exception]


def load_torch(device: int) -> Library:
    import torch

    if device >= torch.cuda.device_count():
        raise UnavailableError(f"it finds no GPU {device}")
    torch.cuda.set_device(device)
    gpu = torch.cuda.get_device_properties(device)

    def random(shape: tuple[int, ...], seed: int) -> Array:
        generator = torch.Generator("cuda").manual_seed(seed)
        values = torch.randint(2**24, shape, generator=generator, device="cuda", dtype=torch.int32)
        return values.float() / 2**24

    return Library(
        version=str(torch.__version__),
        gpu=Gpu(
            gpu.name,
            f"{gpu.major}.{gpu.minor}",
            gpu.multi_processor_count,
            gpu.L2_cache_size,
            gpu.total_memory,
        ),
        upload=lambda array: torch.from_numpy(array).cuda(),
        random=random,
        spin=torch.cuda._sleep,
        event=lambda: torch.cuda.Event(enable_timing=True),
        has_happened=lambda event: event.query(),
        milliseconds=lambda start, stop: start.elapsed_time(stop),
        copies=lambda to, source: [lambda: to.copy_(source), lambda: torch.neg(source, out=to)],
        out_of_memory=torch.cuda.OutOfMemoryError,
    )


SPIN_SOURCE = """
extern "C" __global__ void spin(long long cycles) {
  for (const long long start = clock64(); clock64() - start < cycles;) {}
}
"""


def load_cupy(device: int) -> Library:
    import cupy

    try:
        cupy.cuda.Device(device).use()
        gpu = cupy.cuda.runtime.getDeviceProperties(device)
    except cupy.cuda.runtime.CUDARuntimeError as error:
        raise UnavailableError(f"it finds no GPU {device}: {error}") from error
    spin = cupy.RawKernel(SPIN_SOURCE, "spin")

    def random(shape: tuple[int, ...], seed: int) -> Array:
        values = cupy.random.RandomState(seed).randint(2**24, size=shape, dtype=cupy.int32)
        return values.astype(cupy.float32) / 2**24

    return Library(
        version=cupy.__version__,
        gpu=Gpu(
            gpu["name"].decode(),
            f"{gpu['major']}.{gpu['minor']}",
            gpu["multiProcessorCount"],
            gpu["l2CacheSize"],
            gpu["totalGlobalMem"],
        ),
        upload=cupy.asarray,
        random=random,
        spin=lambda cycles: spin((1,), (1,), (cupy.int64(cycles),)),
        event=cupy.cuda.Event,
        has_happened=lambda event: event.done,
        milliseconds=cupy.cuda.get_elapsed_time,
        copies=lambda to, source: [lambda: cupy.copyto(to, source)],
        out_of_memory=cupy.cuda.memory.OutOfMemoryError,
    )


def load(name: str, device: int) -> Library:
    try:
        return {"PyTorch": load_torch, "CuPy": load_cupy}[name](device)
    except ImportError as error:
        cause = str(error).strip().partition("\n")[0]
        raise UnavailableError(f"it cannot be imported: {cause}") from error
