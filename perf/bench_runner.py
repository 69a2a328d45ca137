"""Times whole runs of `lissom run`: the share of the sum, the runner's overhead, and speed-ups.

Each ratio comes from runs made in turns, and takes the fastest of each, since other load on the
machine only ever slows a run. Name some benchmarks to run those alone.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
LISSOM = ROOT / os.environ.get("LISSOM_BUILD_DIR", "build") / "lissom"
EXAMPLES = ROOT / "configs" / "examples"
REPEATS = 3

LARGE_RINGS = ["leapfrog.yaml", "rings.0.segments=4096", "rings.1.segments=4096", "time.dt=0.01"]
TINY_CASES = [
    "ring_dataset.yaml",
    "rings=[{segments: 4}, {segments: 4}]",
    "precision=double",
    "time.steps=1",
]


@dataclass(frozen=True)
class Timing:
    process_seconds: float
    """From outside, with the start of the program and of MPI."""
    run_seconds: float
    io_seconds: float
    sum_seconds: float
    peak_bytes: int


def run(arguments: Sequence[str], ranks: int = 1, threads: int = 1) -> Timing:
    launcher = ["mpirun", "--allow-run-as-root", "-n", str(ranks)] if ranks > 1 else []
    config, *overrides = arguments
    with tempfile.TemporaryDirectory() as folder:
        command = [*launcher, str(LISSOM), "run", str(EXAMPLES / config), *overrides]
        command += ["-o", folder, "--device", "cpu", "--threads", str(threads), "--quiet"]
        start = time.perf_counter()
        subprocess.run(command, check=True)
        seconds = time.perf_counter() - start
        counters = json.loads((Path(folder) / "counters.json").read_text())
    return Timing(
        seconds,
        counters["wall_seconds"],
        counters["io_seconds"],
        counters["phases"]["vortex.sum"]["seconds"],
        counters["peak_rss_bytes"],
    )


def fastest(*contenders: Callable[[], Timing], repeats: int = REPEATS) -> list[Timing]:
    rounds = [[contender() for contender in contenders] for _ in range(repeats)]
    return [min(timings, key=lambda t: t.run_seconds) for timings in zip(*rounds, strict=True)]


def show(name: str, value: str, target: str) -> None:
    print(f"{name:<52}{value:<40}target {target}", flush=True)


def show_speed_up(name: str, one: Timing, two: Timing) -> None:
    with_start = one.process_seconds / two.process_seconds
    show(
        name, f"{one.run_seconds / two.run_seconds:.2f} ({with_start:.2f} with start-up)", ">= 1.8"
    )


def large_case() -> None:
    scene = [*LARGE_RINGS, "time.steps=20", "summation.method=direct"]
    one, threads, ranks = fastest(
        lambda: run(scene), lambda: run(scene, threads=2), lambda: run(scene, ranks=2)
    )
    show(
        "8,192 segments: share of the sum", f"{one.sum_seconds / one.process_seconds:.1%}", ">= 90%"
    )
    show_speed_up("8,192 segments: two threads", one, threads)
    show_speed_up("8,192 segments: two ranks", one, ranks)


def ring_dataset() -> None:
    scene = ["ring_dataset.yaml"]
    one, two = fastest(lambda: run(scene), lambda: run(scene, ranks=2))
    show("ring dataset: share of output", f"{one.io_seconds / one.process_seconds:.1%}", "<= 10%")
    show_speed_up("ring dataset: two ranks", one, two)


def uneven_cases() -> None:
    # Dealing these in turn, or in two halves, would give one rank most of the work.
    steps = [200, 20] * 60 + [20] * 120
    scene = ["ring_dataset.yaml", "sweep.samples=1", "sweep.grid=null"]
    scene.append(f"sweep.cases={json.dumps([{'time.steps': count} for count in steps])}")
    one, two = fastest(lambda: run(scene), lambda: run(scene, ranks=2))
    show_speed_up("costs that differ tenfold: two ranks", one, two)


def tiny_cases() -> None:
    few, many = fastest(
        lambda: run([*TINY_CASES, "sweep.samples=5000"]),
        lambda: run([*TINY_CASES, "sweep.samples=50000"]),
        repeats=1,
    )
    show("10,000 tiny cases: time of each", f"{few.process_seconds / 10:.2f} ms", "<= 2 ms")
    show("100,000 tiny cases: time of each", f"{many.process_seconds / 100:.2f} ms", "<= 2 ms")
    show("ten times the cases: time", f"{many.process_seconds / few.process_seconds:.1f}", "<= 13")
    growth = (many.peak_bytes - few.peak_bytes) / 1e6
    show("ten times the cases: more memory", f"{growth:.0f} MB", "<= 50 MB")


if __name__ == "__main__":
    benchmarks = {b.__name__: b for b in (large_case, ring_dataset, uneven_cases, tiny_cases)}
    for chosen in sys.argv[1:] or benchmarks:
        benchmarks[chosen]()
