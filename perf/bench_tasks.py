"""Times a published generation of CMA-ES on Coiling: one core, and two ranks against one."""

import json
import resource
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from bench_runner import LISSOM, ROOT, show

TASKS = ROOT / "configs" / "tasks"
EPISODES = 400
VERTEX_STEPS = EPISODES * 60 * 10_000
# Near the solution the rope lies against the cone for most of an episode.
COILED = [f"optimizer.actions={TASKS / 'solutions' / 'coiling.csv'}", "optimizer.cmaes.sigma=0.01"]


@dataclass(frozen=True)
class Timing:
    cpu_seconds: float
    """Of the whole command, which also plays the best and the idle episode."""
    round_seconds: float


def run(precision: str, *overrides: str, ranks: int = 1) -> Timing:
    launcher = ["mpirun", "--allow-run-as-root", "-n", str(ranks)] if ranks > 1 else []
    with tempfile.TemporaryDirectory() as folder:
        command = [*launcher, str(LISSOM), "run", str(TASKS / "coiling.yaml"), *overrides]
        command += [f"optimizer.episodes={EPISODES}", f"optimizer.population={EPISODES}"]
        command += [f"precision={precision}", "-o", folder]
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run([*command, "--device", "cpu", "--threads", "1", "--quiet"], check=True)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        phases = json.loads((Path(folder) / "counters.json").read_text())["phases"]
    seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return Timing(seconds, phases["optimize.round"]["seconds_max"])


def show_rate(name: str, timing: Timing, target: str) -> None:
    show(f"Coiling, {name}", f"{VERTEX_STEPS / timing.cpu_seconds:.3g} vertex-steps/s", target)


if __name__ == "__main__":
    # Two ranks feel the host's other load, so the fastest of three turns counts.
    ones, twos = zip(*[(run("single"), run("single", ranks=2)) for _ in range(3)], strict=True)
    show_rate("first generation, single", ones[0], ">= 1.3e7")
    show_rate("near the solution, single", run("single", *COILED), ">= 1.3e7")
    show_rate("first generation, double", run("double"), "none")
    speed_up = min(one.round_seconds for one in ones) / min(two.round_seconds for two in twos)
    show("Coiling, two ranks against one", f"{speed_up:.2f}", ">= 1.8")
