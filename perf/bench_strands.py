"""Times the fit and the inverse statics of up to 10,000 strands of 10 elements, on one core."""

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


@dataclass(frozen=True, order=True)
class Timing:
    milliseconds: float
    """Of CPU for each strand, in a command that also starts, draws the curves and writes them."""
    fit_share: float
    balance_share: float

    def __str__(self) -> str:
        shares = f"fit {self.fit_share:.0%}, statics {self.balance_share:.0%}"
        return f"{self.milliseconds:.2f} ms ({shares})"


def run(strands: int, *overrides: str) -> Timing:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "groom.yaml").write_text(GROOM)
        command = [str(LISSOM), "run", "groom.yaml", f"rods.0.curve.random.count={strands}"]
        command += [*overrides, "-o", "out", "--threads", "1", "--quiet"]
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run(command, check=True, cwd=folder, stderr=subprocess.DEVNULL)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        counters = json.loads((folder / "out" / "counters.json").read_text())
    seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    shares = [
        counters["phases"][phase]["seconds"] / counters["wall_seconds"]
        for phase in ["strand.fit", "strand.balance"]
    ]
    return Timing(1000 * seconds / strands, *shares)


def fastest(strands: int, *overrides: str) -> Timing:
    return min(run(strands, *overrides) for _ in range(REPEATS))


if __name__ == "__main__":
    few = fastest(1000)
    show("Each of 1,000 strands, least squares", str(few), "<= 5")
    floating = fastest(1000, "rods.0.fit.method=floating_tangents")
    show("Each of 1,000 strands, floating tangents", str(floating), "<= 5")
    many = run(10_000)
    show("Each of 10,000 strands, least squares", str(many), "<= 5")
    show("That against each of 1,000", f"{many.milliseconds / few.milliseconds:.2f}", "<= 1.1")
