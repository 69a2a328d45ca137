"""Velocities of vortex segments from Lissom, FMM3D and cfsem, each called as its manual advises."""

import json
import subprocess
import tempfile
import time
from dataclasses import dataclass, replace
from pathlib import Path

import cfsem  # type: ignore[import-not-found]
import fmm3dpy  # type: ignore[import-not-found]
import h5py
import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


@dataclass(frozen=True)
class Scene:
    """Points are rows."""

    start: Array
    along: Array
    circulation: Array
    targets: Array
    core: float

    def first_targets(self, count: int) -> "Scene":
        return replace(self, targets=self.targets[:count])


@dataclass(frozen=True)
class Result:
    velocities: Array
    # From arrays to arrays, with all set-up.
    seconds: float
    # For Lissom: the whole process, which also reads tables and writes a trajectory.
    process_seconds: float = 0
    peak_bytes: int = 0


def cube(count: int, length: float = 0.003, core: float = 0.001) -> Scene:
    """Random segments and targets in a unit cube."""
    random = np.random.default_rng(1)
    along = random.normal(size=(count, 3))
    along *= length / np.linalg.norm(along, axis=1, keepdims=True)
    start, targets = random.random((2, count, 3))
    return Scene(start, along, random.normal(size=count), targets, core)


def ring(count: int) -> Scene:
    """Segments along a unit ring with a Gaussian section of width 0.02, and targets within it."""
    random = np.random.default_rng(2)
    angles = 2 * np.pi * random.random((2, count))
    circle = np.stack([np.cos(angles), np.sin(angles), 0 * angles], axis=-1)
    start, targets = circle + 0.02 * random.normal(size=circle.shape)
    return Scene(start, 0.003 * np.cross([0, 0, 1], circle[0]), np.ones(count), targets, 0.001)


def filament(count: int) -> Scene:
    """A unit ring of joined segments, seen from its vertices in random order."""
    angles = 2 * np.pi * np.arange(count) / count
    start = np.stack([np.cos(angles), np.sin(angles), 0 * angles], axis=-1)
    targets = np.random.default_rng(3).permutation(start)
    return Scene(start, np.roll(start, -1, axis=0) - start, np.ones(count), targets, 0.001)


def relative_error(velocities: Array, exact: Array) -> float:
    """Over the first targets, as many as `exact` has."""
    return float(np.linalg.norm(velocities[: len(exact)] - exact) / np.linalg.norm(exact))


class Lissom:
    """Runs the program on one scene, whose tables it writes once."""

    def __init__(self, program: Path, scene: Scene) -> None:
        self._program = program.resolve()
        self._core = scene.core
        self._folder = tempfile.TemporaryDirectory()
        self._path = Path(self._folder.name)
        segments = np.column_stack([scene.start, scene.start + scene.along, scene.circulation])
        self._write("segments.csv", "x0,y0,z0,x1,y1,z1,circulation", segments)
        self._write("probes.csv", "x,y,z", scene.targets)

    def _write(self, name: str, heading: str, rows: Array) -> None:
        np.savetxt(self._path / name, rows, "%.17g", ",", header=heading, comments="")

    def exact(self, targets: Array) -> Array:
        self._write("some.csv", "x,y,z", targets)
        return self._run({"method": "direct"}, "some.csv").velocities

    def tree(self, tolerance: float) -> Result:
        return self._run({"method": "tree", "tolerance": tolerance}, "probes.csv")

    def _run(self, summation: dict[str, str | float], probes: str) -> Result:
        config = {
            "kind": "vortex",
            "time": {"steps": 0},
            "core_radius": self._core,
            "summation": summation,
            "segments": {"file": "segments.csv"},
            "probes": {"file": probes},
        }
        (self._path / "sum.yaml").write_text(json.dumps(config))
        options = ["-o", "out", "--overwrite", "--threads", "1", "--device", "cpu"]
        began = time.perf_counter()
        run = subprocess.run(
            [str(self._program), "run", "sum.yaml", *options],
            cwd=self._path,
            capture_output=True,
            text=True,
            check=False,
        )
        process_seconds = time.perf_counter() - began
        if run.returncode != 0:
            raise RuntimeError(run.stderr)
        counters = json.loads((self._path / "out" / "counters.json").read_text())
        phases = counters["phases"]
        seconds = sum(phases[name]["seconds"] for name in phases if name.startswith("vortex."))
        with h5py.File(self._path / "out" / "trajectory.vtkhdf") as file:
            velocities = file["fields/probes/velocity"][0]
        return Result(velocities, seconds, process_seconds, counters["peak_rss_bytes"])


def fmm3d(scene: Scene, eps: float | None) -> Result:
    """The curl of three Laplace potentials, with no core, and each segment as a point.

    With no eps, the sum is direct.
    """
    arguments = {
        "sources": np.asfortranarray((scene.start + scene.along / 2).T),
        "charges": np.asfortranarray(scene.circulation * scene.along.T),
        "targets": np.asfortranarray(scene.targets.T),
        "pgt": 2,
        "nd": 3,
    }
    began = time.perf_counter()
    result = fmm3dpy.l3ddir(**arguments) if eps is None else fmm3dpy.lfmm3d(eps=eps, **arguments)
    seconds = time.perf_counter() - began
    g = result.gradtarg
    curl = np.column_stack([g[2, 1] - g[1, 2], g[0, 2] - g[2, 0], g[1, 0] - g[0, 1]])
    return Result(curl, seconds)


def filaments(scene: Scene, theta: float | None) -> Result:
    """cfsem's magnetic field of round wires as wide as the core. With no theta, it is direct."""
    points = (scene.targets, scene.start, scene.along)
    arguments = [
        *(tuple(np.ascontiguousarray(rows.T)) for rows in points),
        scene.circulation,
        np.full_like(scene.circulation, scene.core),
    ]
    began = time.perf_counter()
    if theta is None:
        field = cfsem.flux_density_linear_filament(*arguments, par=False)
    else:
        solve = cfsem.flux_density_linear_filament_hierarchical
        field = solve(*arguments, theta=theta, par=False).field
    seconds = time.perf_counter() - began
    return Result(np.column_stack(field) / cfsem.MU_0, seconds)
