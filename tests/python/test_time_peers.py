"""The checks, timer and records of time_peers.py, with NumPy standing in for a GPU library."""

import itertools
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from stencils_peers import records
from stencils_peers.libraries import Gpu, Library
from stencils_peers.peers import Peer
from stencils_peers.problem import PAD_MODES, Problem, true_mean
from stencils_peers.runner import Runner

SCRIPTS = Path(__file__).resolve().parents[2] / "scripts"
PROBLEM = Problem("f32", 30, 20, 2, 1, "valid")

LIBRARY = Library(
    version="1",
    gpu=Gpu("=GPU", "9.0", 1, 64, 1 << 20),
    upload=np.asarray,
    random=lambda shape, seed: np.random.default_rng(seed).random(shape, np.float32),
    spin=lambda cycles: None,
    event=lambda: SimpleNamespace(record=lambda: None, synchronize=lambda: None),
    has_happened=lambda event: False,
    milliseconds=lambda start, stop: 0.004,
    copies=lambda to, source: [lambda: np.copyto(to, source)],
    out_of_memory=MemoryError,
)


def mean_by_definition(image, problem):
    def window_sums(values):
        widths = ((problem.radius_y,) * 2, (problem.radius_x,) * 2)
        padded = np.pad(values.astype(np.float64), widths, PAD_MODES[problem.border])
        return np.lib.stride_tricks.sliding_window_view(padded, problem.window).sum(axis=(2, 3))

    inside = window_sums(np.ones_like(image))
    return window_sums(image) / (inside if problem.border == "valid" else np.prod(problem.window))


def right(image):
    return mean_by_definition(image, PROBLEM).astype(np.float32)


def run(blur, library=LIBRARY):
    peer = Peer("numpy", "NumPy", False, lambda problem: "", lambda problem: blur)
    return Runner(library, 1, 100).run(peer, PROBLEM, "cold")


@pytest.mark.parametrize(("border", "radius"), list(itertools.product(PAD_MODES, (0, 2, 13))))
def test_the_truth_is_the_definition(border, radius):
    problem = Problem("f32", 7, 5, radius, radius // 2, border)
    image = LIBRARY.random((5, 7), 1)
    truth = true_mean(image, problem, np.asarray)
    np.testing.assert_allclose(truth, mean_by_definition(image, problem), rtol=1e-12)


def test_a_right_peer_is_timed():
    record = run(right)
    assert (record["status"], record["robust"], record["disturbed"]) == ("ok", True, None)
    assert record["name"] == "box_mean/numpy/f32/30x20/r2x1/valid/cold"
    assert (record["median_us"], record["gb_per_s"], record["percent_of_copy"]) == (4, 1.2, 100)


def test_a_wrong_peer_gets_no_time():
    record = run(lambda image: mean_by_definition(image, replace(PROBLEM, border="zero")))
    assert (record["status"], record["median_us"]) == ("wrong", None)
    assert "the first at x=0, y=0" in record["reason"]


def test_a_peer_that_remembers_its_answer_is_wrong():
    answer = right(LIBRARY.random((20, 30), 1))
    assert run(lambda image: answer)["reason"].startswith("on zeros and ones")


def test_a_running_sum_is_not_robust():
    record = run(lambda image: true_mean(image, PROBLEM, np.asarray))
    assert (record["status"], record["robust"]) == ("ok", False)


def test_a_peer_that_raises_has_failed():
    record = run(lambda image: image.no_such_method())
    assert record["status"] == "failed"
    assert "AttributeError" in record["reason"]


def test_a_call_that_outlasts_every_hold_is_flagged():
    record = run(right, replace(LIBRARY, has_happened=lambda event: True))
    assert "launch delay" in record["disturbed"]


@pytest.mark.parametrize("suffix", ["json", "csv"])
def test_the_report_reads_the_records(tmp_path, suffix):
    finished = [run(right), run(lambda image: image * np.nan) | {"name": "nan", "variant": "nan"}]
    context = records.run_context({"NumPy": LIBRARY}, 1, False)
    text = records.as_json(finished, context) if suffix == "json" else records.as_csv(finished)
    records.replace_file(tmp_path / f"run.{suffix}", text)
    command = [sys.executable, SCRIPTS / "report.py", f"run.{suffix}", "-o", "report.md"]
    subprocess.run(command, cwd=tmp_path, check=True)
    assert "600 pixels are wrong" in (tmp_path / "report.md").read_text()


@pytest.mark.parametrize(
    "flags",
    [
        ("--variant", "torchh"),
        ("--size", "0"),
        ("--size", "4x4x4"),
        ("--radius", "4..1"),
        ("--budget", "nan"),
        ("--json", "no/such/folder.json"),
    ],
)
def test_bad_usage_gets_one_line(tmp_path, flags):
    command = [sys.executable, SCRIPTS / "time_peers.py", *flags]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert result.returncode == 2
    assert result.stderr.count("\n") == 1
    assert flags[1] in result.stderr
