"""Times the training of each learned constraint, at its default settings, on one thread."""

import csv
import tempfile
from pathlib import Path

from bench_drones import cpu_seconds_of
from bench_runner import ROOT, show

EXAMPLES = ROOT / "configs" / "examples"
RADIAL = ["kernel", "kernel_correction", "abstract", "viscosity"]
TEACHERS = {"kernel": "blob_poly6_dataset", "rope": "pbd_rope_dataset"}


def measure(model: str, folder: Path) -> None:
    teacher = TEACHERS.get(model, "blob_dataset")
    cpu_seconds_of(EXAMPLES / f"{teacher}.yaml", "time.steps=100", "-o", folder / teacher)
    settings = [f"data={folder / teacher / 'dataset.h5'}", f"model={model}"]
    settings += ["iterations=20"] if model == "rope" else []
    seconds = cpu_seconds_of(EXAMPLES / "learned_blob.yaml", *settings, "-o", folder / model)
    with (folder / model / "results.csv").open() as file:
        error = float(next(csv.DictReader(file))["error"])
    target = "<= 20 s" if model in RADIAL else ""
    show(f"Training {model}", f"{seconds:.1f} CPU s, error {error:.3f}", target)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for name in [*RADIAL, "gnn_linear", "gnn_two_layer", "rope"]:
            measure(name, Path(scratch))
