"""Times the drones from design to flight and their control steps, and training on two ranks.

Name `flights` or `training` to run that alone. The speed-up needs two idle cores.
"""

import csv
import json
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

from bench_runner import LISSOM, REPEATS, ROOT, show

DRONES = ROOT / "configs" / "drones"
PIPELINES = {"beam": ("fly_2d.yaml", 120), "Flower": ("fly_3d.yaml", 1200)}


def cpu_seconds_of(*arguments: str | Path) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    command = [LISSOM, "run", *arguments, "--device", "cpu", "--threads", "1", "--quiet"]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def measure(name: str, folder: Path) -> None:
    pipeline, target = PIPELINES[name]
    seconds = cpu_seconds_of(DRONES / pipeline, "-o", folder / "all")
    flight = folder / "all" / "flight"
    with (flight / "results.csv").open() as file:
        error = float(next(csv.DictReader(file))["final_error"])
    show(f"{name}: design to flight", f"{seconds:.1f} CPU s, {error:.2g} m off", f"<= {target} s")
    for controller in ("trim", "relinearising"):
        out = folder / controller
        cpu_seconds_of(flight / "config.yaml", f"controller.type={controller}", "-o", out)
        phase = json.loads((out / "counters.json").read_text())["phases"]["drone.control"]
        step = 1e3 * phase["seconds"] / phase["work"]
        show(f"{name}: a control step, {controller}", f"{step:.4f} ms", "< 1 ms")


def flights() -> None:
    for design in PIPELINES:
        with tempfile.TemporaryDirectory() as scratch:
            measure(design, Path(scratch))


def training_seconds(folder: Path, batch: int, ranks: int) -> float:
    """Of as many rows at any batch, without the start of the program and of MPI."""
    command: list[str | Path] = ["mpirun", "--allow-run-as-root", "-n", str(ranks), LISSOM, "run"]
    command += [DRONES / "networks.yaml", f"data={folder}/data/dataset.h5"]
    command += [f"training.batch={batch}", f"training.updates={2**19 // batch}"]
    command += ["--device", "cpu", "--threads", "1", "--quiet", "--overwrite", "-o", folder / "fit"]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return float(json.loads((folder / "fit" / "counters.json").read_text())["wall_seconds"])


def training() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        episodes = ["sweep.samples=100", "output.fields=[]"]
        cpu_seconds_of(DRONES / "flower.yaml", *episodes, "-o", folder / "data")
        for batch in (128, 1024, 8192):
            rounds = [[training_seconds(folder, batch, n) for n in (1, 2)] for _ in range(REPEATS)]
            one, two = (min(seconds) for seconds in zip(*rounds, strict=True))
            figures = f"{one / two:.2f} ({one:.1f} s to {two:.1f} s)"
            show(f"Flower: training on two ranks, batch {batch}", figures, "none")


if __name__ == "__main__":
    benchmarks = {b.__name__: b for b in (flights, training)}
    for chosen in sys.argv[1:] or benchmarks:
        benchmarks[chosen]()
