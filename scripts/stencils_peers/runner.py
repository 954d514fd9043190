"""Checks and times one case."""

from stencils_peers.libraries import Library
from stencils_peers.peers import Filter, Peer
from stencils_peers.problem import FLOAT_ROUNDING, Array, Problem, Verdict, judge, true_mean
from stencils_peers.records import Record, new_record, with_timing
from stencils_peers.timer import FEWEST_SAMPLES, Timer

# Three checks, a warm-up and the samples.
FEWEST_RUNS = 4 + FEWEST_SAMPLES
# A case of fewer additions than this is run without asking how long it takes.
ALWAYS_AFFORDABLE = 1e10
PILOT_SIDE = 2048
PILOT_RADIUS = 16


class Runner:
    def __init__(self, library: Library, seed: int, budget_seconds: float) -> None:
        self._library = library
        self._seed = seed
        self._budget_seconds = budget_seconds
        self._timer = Timer(library)
        self._seconds_per_tap: dict[str, float] = {}
        self._copy_us: dict[tuple[int, str], float] = {}

    def run(self, peer: Peer, problem: Problem, cache: str) -> Record:
        record = new_record(peer, problem, cache, self._library.gpu)
        try:
            if refusal := peer.refuses(problem) or self._over_budget(peer, problem):
                return record | {"status": "skipped", "reason": refusal}
            return self._check_and_time(record, peer, problem, cache)
        except self._library.out_of_memory:
            reason = "the image and its true values do not fit the GPU's memory"
            return record | {"status": "skipped", "reason": reason}
        except Exception as error:  # noqa: BLE001 - whatever a peer raises, the others still run
            cause = str(error).strip().partition("\n")[0]
            return record | {"status": "failed", "reason": f"{type(error).__name__}: {cause}"}

    def _check_and_time(self, record: Record, peer: Peer, problem: Problem, cache: str) -> Record:
        blur = peer.prepare(problem)
        image = self._image(problem, self._seed)
        verdict = self._check(blur, image, problem, peer.taps(problem))
        record = record | {"max_error": verdict.max_error}
        if verdict.fault:
            return record | {"status": "wrong", "reason": verdict.fault}

        timing = self._timer.measure(lambda: blur(image), cache, self._budget_seconds)

        # A wide mean of noise is nearly constant, and a wrong window would pass the bound above.
        # Zeros and ones have exact sums, so only a first pass's means are rounded.
        bits = self._image(problem, self._seed + 1).round()
        exact = not peer.separable and peer.taps(problem) <= 2**24
        if fault := self._check(blur, bits, problem, 0 if exact else peer.taps(problem)).fault:
            return record | {"status": "wrong", "reason": f"on zeros and ones, {fault}"}
        record["robust"] = self._keeps_nan_local(blur, bits, problem)
        return with_timing(record, timing, self._time_copy(image, problem, cache))

    def _image(self, problem: Problem, seed: int) -> Array:
        return self._library.random((problem.height, problem.width), seed)

    def _check(self, blur: Filter, image: Array, problem: Problem, roundings: int) -> Verdict:
        truth = true_mean(image, problem, self._library.upload)
        # A division, or a reciprocal and a multiplication, in each of two passes.
        return judge(blur(image), truth, (roundings + 4) * FLOAT_ROUNDING)

    def _keeps_nan_local(self, blur: Filter, image: Array, problem: Problem) -> bool:
        """Overwrites the image."""
        spot = (problem.height // 3, problem.width // 3)
        image *= 0
        image[spot] = 1
        holds_spot = true_mean(image, problem, self._library.upload) > 0
        image[spot] = float("nan")
        is_nan = ~(blur(image) <= float("inf"))
        return bool((is_nan == holds_spot).all())

    def _time_copy(self, image: Array, problem: Problem, cache: str) -> float:
        key = (problem.bytes, cache)
        if key not in self._copy_us:
            self._copy_us[key] = min(
                self._timer.measure(copy, cache, self._budget_seconds).median_us
                for copy in self._library.copies(image * 0, image)
            )
        return self._copy_us[key]

    def _over_budget(self, peer: Peer, problem: Problem) -> str:
        taps = problem.width * problem.height * peer.taps(problem)
        if taps < ALWAYS_AFFORDABLE:
            return ""
        if peer.name not in self._seconds_per_tap:
            pilot = Problem("f32", PILOT_SIDE, PILOT_SIDE, PILOT_RADIUS, PILOT_RADIUS, "zero")
            blur, image = peer.prepare(pilot), self._image(pilot, self._seed)
            seconds = self._timer.measure(lambda: blur(image), "warm", 0).median_us / 1e6
            self._seconds_per_tap[peer.name] = seconds / (PILOT_SIDE**2 * peer.taps(pilot))
        seconds = FEWEST_RUNS * taps * self._seconds_per_tap[peer.name]
        if seconds <= self._budget_seconds:
            return ""
        return f"it would take about {seconds:.3g} s; raise --budget"
