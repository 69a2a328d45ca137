"""Times the Python package: opening a large dataset, a frame of smoke, and a film's memory.

Times are of the processor, in a process that has imported its libraries. Name some benchmarks to
run those alone: open, smoke, memory.
"""

import io
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import h5py
import numpy as np
from bench_runner import EXAMPLES, LISSOM, TINY_CASES
from matplotlib.figure import Figure

import lissom
from lissom.__main__ import main as view

CASES = 100_000
TRACERS = 1_000_000
# Prints the most memory that the command held, in KiB. That of ffmpeg is not in it.
MEASURED = """
import re, sys
from pathlib import Path
from lissom.__main__ import main
assert main(sys.argv[1:]) == 0
print(re.search(r"VmHWM:\\s*(\\d+)", Path("/proc/self/status").read_text())[1])
"""


def seconds(work: Callable[[], object], repeats: int = 3) -> float:
    def once() -> float:
        start = time.process_time()
        work()
        return time.process_time() - start

    return min(once() for _ in range(repeats))


def simulate(folder: Path, config: str, *overrides: str) -> Path:
    if not folder.exists():
        command = [LISSOM, "run", EXAMPLES / config, *overrides, "-o", folder, "--quiet"]
        subprocess.run([str(word) for word in [*command, "--device", "cpu"]], check=True)
    return folder


def smoke(folder: Path, tracers: int, frames: int) -> Path:
    regions = ", ".join(
        f"{{region: {{torus: {{radius: {radius}, tube_radius: 0.2}}}}, count: {tracers // 2}, "
        f"group: {group}}}"
        for group, radius in enumerate([1.0, 0.6])
    )
    settings = ["precision=single", f"time.steps={frames - 1}", "output.every=1"]
    settings += ["rings.0.segments=8", "rings.1.segments=8", f"tracers=[{regions}]"]
    return simulate(folder / f"smoke-{tracers}", "leapfrog.yaml", *settings)


def bench_open(scratch: Path) -> None:
    # Each sample has two points of the grid.
    folder = simulate(scratch / "cases", *TINY_CASES, f"sweep.samples={CASES // 2}")

    def with_h5py() -> object:
        with h5py.File(folder / "dataset.h5") as file:
            return file[f"cases/{CASES - 1:06d}/fields/segments/start"][-1]

    ours = seconds(lambda: lissom.open_run(folder)[-1].fields["segments/start"][-1])
    plain = seconds(with_h5py)
    print(f"Opening {len(lissom.open_run(folder)):,} cases, and reading a frame of the last:")
    print(f"  {1000 * ours:.1f} ms, which is {ours / plain:.1f} times plain h5py's")
    windows = seconds(lambda: lissom.FrameWindows(folder, length=1)[0])
    results = seconds(lambda: lissom.open_run(folder).results)
    print(f"  a first training window: {1000 * windows:.0f} ms; all results: {results:.2f} s")
    page = scratch / "report.html"
    report = seconds(lambda: view(["report", str(folder), "-o", str(page)]))
    print(
        f"  its report: {report:.2f} s, {report / results:.1f} times reading the results;", end=" "
    )
    print(f"{page.stat().st_size / 1000:.0f} kB")


def bench_smoke(scratch: Path) -> None:
    case = lissom.open_run(smoke(scratch, TRACERS, 2))[0]

    def with_matplotlib() -> None:
        figure = Figure(figsize=(10, 8), dpi=100)
        points, groups = (case.fields[f"tracers/{name}"][1] for name in ("position", "group"))
        figure.add_subplot(projection="3d").scatter(*np.transpose(points), c=groups, s=1, lw=0)
        figure.savefig(io.BytesIO(), format="png")

    ours = seconds(lambda: lissom.contact_sheet(case, [1], width=1000))
    print(f"A frame of {TRACERS:,} tracers, from the file to a PNG 1,000 pixels wide:")
    print(f"  {ours:.2f} s", end="", flush=True)
    print(f", {seconds(with_matplotlib, 1) / ours:.0f} times as fast as Matplotlib's 3D scatter")


def bench_memory(scratch: Path) -> None:
    frames = 40
    folder = smoke(scratch, TRACERS // 5, frames)

    def megabytes(output: str, *options: str) -> float:
        command = [sys.executable, "-c", MEASURED, "render", str(folder), *options]
        environment = os.environ | {"PYTHONPATH": str(Path(lissom.__file__).parents[1])}
        said = subprocess.check_output([*command, "-o", str(scratch / output)], env=environment)
        return int(said.split()[-1]) * 1024 / 1e6

    size = (folder / "trajectory.vtkhdf").stat().st_size / 1e6
    one = megabytes("one.png", "--frames", "-1", "--width", "720")
    print(f"Peak memory for {TRACERS // 5:,} tracers, whose {frames} frames take {size:.0f} MB:")
    print(f"  one frame: {one:.0f} MB")
    for film in ("gif", "mp4"):
        whole = megabytes(f"film.{film}")
        print(f"  all, as {film.upper()}: {whole:.0f} MB, {whole / one:.2f} times that")


def main() -> None:
    benchmarks = {"open": bench_open, "smoke": bench_smoke, "memory": bench_memory}
    with tempfile.TemporaryDirectory() as scratch:
        for name in sys.argv[1:] or benchmarks:
            benchmarks[name](Path(scratch))


if __name__ == "__main__":
    main()
