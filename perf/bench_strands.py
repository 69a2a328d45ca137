"""Times the fit and the inverse statics of strands, and a whole run at up to 10,000 of them."""

import json
import resource
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from bench_runner import LISSOM, REPEATS, show

GROOM = """
kind: strand
time: {dt: 0.01, steps: 0}
gravity: [0, 0, -9.81]
rods:
  - curve: {random: {length: 0.3, waves: 2.5}}
    elements: 10
    radius: 5.0e-5
    material: {youngs_modulus: 5.0e+9, poisson_ratio: 0.48, density: 1300}
    rest_shape: balanced
"""


@dataclass(frozen=True)
class Timing:
    """Milliseconds for each strand."""

    whole: float
    """The CPU time of the command, which also starts up, draws the curves and writes them."""
    fit: float
    balance: float


def run(strands: int, *overrides: str) -> Timing:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "groom.yaml").write_text(GROOM)
        command = [str(LISSOM), "run", "groom.yaml", f"rods.0.curve.random.count={strands}"]
        command += [*overrides, "-o", "out", "--threads", "1", "--quiet"]
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run(command, check=True, cwd=folder, stderr=subprocess.DEVNULL)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        phases = json.loads((folder / "out" / "counters.json").read_text())["phases"]
    seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    parts = [seconds, phases["strand.fit"]["seconds"], phases["strand.balance"]["seconds"]]
    return Timing(*(1000 * part / strands for part in parts))


def fastest(strands: int, *overrides: str) -> Timing:
    timings = [run(strands, *overrides) for _ in range(REPEATS)]
    return min(timings, key=lambda timing: timing.fit + timing.balance)


if __name__ == "__main__":
    few = fastest(1000)
    show("Strand of 10 elements, least squares", f"{few.fit:.3f} ms", "none")
    floating = fastest(1000, "rods.0.fit.method=floating_tangents")
    show("Strand of 10 elements, floating tangents", f"{floating.fit:.3f} ms", "none")
    show("Its inverse statics and stability", f"{few.balance:.3f} ms", "none")
    show("Whole run, CPU time for each of 1,000", f"{few.whole:.3f} ms", "<= 5")
    ratio = run(10_000).whole / few.whole
    show("The same for each of 10,000, against that", f"{ratio:.2f}", "<= 1.1")
