"""Times the drones from design to flight, and their control steps, on one thread."""

import csv
import json
import resource
import subprocess
import tempfile
from pathlib import Path

from bench_runner import LISSOM, ROOT, show

PIPELINES = {"beam": ("fly_2d.yaml", 120), "Flower": ("fly_3d.yaml", 1200)}


def cpu_seconds_of(*arguments: str | Path) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    command = [LISSOM, "run", *arguments, "--device", "cpu", "--threads", "1", "--quiet"]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def measure(name: str, folder: Path) -> None:
    pipeline, target = PIPELINES[name]
    seconds = cpu_seconds_of(ROOT / "configs" / "drones" / pipeline, "-o", folder / "all")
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


if __name__ == "__main__":
    for design in PIPELINES:
        with tempfile.TemporaryDirectory() as scratch:
            measure(design, Path(scratch))
