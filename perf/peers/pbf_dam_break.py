"""One 3D dam break, run by Lissom and by SPlisHSPlasH's position based fluids."""

import ctypes
import json
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import h5py
import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree  # type: ignore[import-untyped]

Array = NDArray[np.float64]

SPACING = 0.01
SUPPORT = 2 * SPACING
DT = 0.001
GRAVITY = [0, 0, -9.81]
VISCOSITY = 0.01
# Particles along x and z. The count sets the width, so every count has the same flow.
LENGTH, HEIGHT = 40, 50
# The peer's walls are particles: its density and volume maps are no faster, and throw the fluid
# about. They lie this many spacings outside the tank, where they do not compress it at the start.
WALL_OFFSET = 0.7


@dataclass(frozen=True)
class Scene:
    count: int
    steps: int
    iterations: int

    @property
    def lattice(self) -> tuple[int, int, int]:
        return LENGTH, self.count // (LENGTH * HEIGHT), HEIGHT

    @property
    def column(self) -> Array:
        return SPACING * np.array(self.lattice, dtype=np.float64)

    @property
    def tank(self) -> Array:
        return np.asarray(self.column * [3, 1, 1.2])


@dataclass(frozen=True)
class Result:
    positions: Array
    step_seconds: float
    # The mean of max(density / rest - 1, 0) at the end, by the program's own densities.
    reported_error: float
    # For Lissom: of the largest rank.
    peak_bytes: int = 0


def poly6(q: Array) -> Array:
    return 315 / (64 * np.pi) * (1 - q**2) ** 3


def cubic(q: Array) -> Array:
    return 8 / np.pi * np.where(q < 0.5, 1 - 6 * q**2 * (1 - q), 2 * (1 - q) ** 3)


# Of distance over support, with an integral of 1.
KERNELS = {"poly6": poly6, "cubic": cubic}
# The peer's names for a kernel and for the gradient that goes with it.
PEER_KERNELS = {"poly6": ("POLY6", "SPIKY"), "cubic": ("PRECOMPUTED_CUBIC", "PRECOMPUTED_CUBIC")}


def densities(points: Array, kernel: str) -> Array:
    """In particles per cube of the spacing."""
    weight = KERNELS[kernel]
    pairs = KDTree(points).query_pairs(SUPPORT, output_type="ndarray")
    distances = np.linalg.norm(points[pairs[:, 0]] - points[pairs[:, 1]], axis=1)
    others = np.bincount(pairs.ravel(), np.repeat(weight(distances / SUPPORT), 2), len(points))
    return (SPACING / SUPPORT) ** 3 * (weight(np.zeros(1)) + others)


def rest_density(kernel: str) -> float:
    lattice = SPACING * np.indices((5, 5, 5), dtype=np.float64).reshape(3, -1).T
    return float(densities(lattice, kernel).max())


def density_error(scene: Scene, positions: Array, kernel: str) -> float:
    """The mean of max(density / rest - 1, 0) beyond the reach of walls, whose models differ."""
    inner = np.all((positions > SUPPORT) & (positions < scene.tank - SUPPORT), axis=1)
    excess = densities(positions, kernel)[inner] / rest_density(kernel) - 1
    return float(np.maximum(excess, 0).mean())


def lissom(program: Path, scene: Scene, ranks: int = 1) -> Result:
    config = {
        "kind": "pbf",
        "precision": "single",
        "time": {"dt": DT, "steps": scene.steps},
        "output": {"every": scene.steps},
        "gravity": GRAVITY,
        "spacing": SPACING,
        "iterations": scene.iterations,
        "viscosity": VISCOSITY,
        "tank": {"min": [0, 0, 0], "max": scene.tank.tolist()},
        "blocks": [{"min": [0, 0, 0], "max": scene.column.tolist()}],
    }
    launcher = ["mpirun", "--allow-run-as-root", "-n", str(ranks)] if ranks > 1 else []
    options = ["-o", "out", "--threads", "1", "--device", "cpu", "--quiet"]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "dam.yaml").write_text(json.dumps(config))
        command = [*launcher, str(program.resolve()), "run", "dam.yaml", *options]
        subprocess.run(command, cwd=folder, check=True)
        counters = json.loads((folder / "out" / "counters.json").read_text())
        with h5py.File(folder / "out" / "trajectory.vtkhdf") as file:
            positions = file["fields/particles/position"][-1].astype(np.float64)
            error = float(file["series/density_error"][-1])
    if len(positions) != scene.count:
        raise RuntimeError(f"Lissom made {len(positions)} particles; expected {scene.count}")
    phases = counters["phases"]
    seconds = sum(phases[name]["seconds"] for name in phases if name.startswith(("pbf.", "comm.")))
    return Result(positions, seconds / scene.steps, error, counters["peak_rss_bytes"])


def splishsplash(scene: Scene, kernel: str) -> Result:
    """In a process of its own, since it keeps global state and logs to standard output."""
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(1) as pool:
        return pool.submit(_run_peer, scene, kernel, Path(folder)).result()


def _peer_scene(scene: Scene, kernel: str) -> dict[str, Any]:
    # Its particles have the volume (2 * radius)^3, which this puts at rest on the lattice.
    radius = SPACING / 2 / rest_density(kernel) ** (1 / 3)
    walls = scene.tank + 2 * WALL_OFFSET * SPACING
    return {
        "Configuration": {
            "simulationMethod": 2,
            "particleRadius": radius,
            "gravitation": GRAVITY,
            "timeStepSize": DT,
            "cflMethod": 0,
            "enableZSort": True,
            "boundaryHandlingMethod": 0,
            "PBF": {"minIterations": scene.iterations, "maxIterations": scene.iterations},
        },
        "Materials": [{"id": "Fluid", "density0": 1000, "viscosityMethod": 0}],
        "RigidBodies": [
            {
                "geometryFile": f"{sys.prefix}/bin/data/models/UnitBox.obj",
                "translation": (scene.tank / 2).tolist(),
                "scale": walls.tolist(),
                "isDynamic": False,
                "samplingMode": 1,
            }
        ],
        "FluidBlocks": [
            {"start": [0, 0, 0], "end": [2 * radius * (count + 1) for count in scene.lattice]}
        ],
    }


def _run_peer(scene: Scene, kernel: str, folder: Path) -> Result:
    # The wheel has a part of OpenGL, and crashes unless the system's has been loaded before it.
    ctypes.CDLL("libGL.so.1")
    import pysplishsplash as sph  # type: ignore[import-not-found]

    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    (folder / "dam.json").write_text(json.dumps(_peer_scene(scene, kernel)))
    base = sph.Exec.SimulatorBase()
    base.init(
        sceneFile=str(folder / "dam.json"),
        outputDir=str(folder),
        useCache=False,
        useGui=False,
        initialPause=False,
        stopAt=(scene.steps - 0.5) * DT,
    )
    base.initSimulation()
    simulation = sph.Simulation.getCurrent()
    # This changes the support, and leaves the volume.
    simulation.setParticleRadius(SUPPORT / 4)
    simulation.getNeighborhoodSearch().setSearchRadius(SUPPORT)
    weight, gradient = PEER_KERNELS[kernel]
    simulation.setKernel(getattr(sph.Simulation, f"ENUM_KERNEL_{weight}"))
    simulation.setGradKernel(getattr(sph.Simulation, f"ENUM_GRADKERNEL_{gradient}"))
    fluid = simulation.getFluidModel(0)
    fluid.getXSPH().setValueFloat(sph.XSPH.FLUID_COEFFICIENT, VISCOSITY)

    def field(name: str) -> NDArray[np.float32]:
        return np.asarray(fluid.getFieldBuffer(name))[: fluid.numActiveParticles()]

    field("position")[:] = SPACING * (np.indices(scene.lattice).reshape(3, -1).T + 0.5)
    # From the end of the first step, which comes with the set-up of the walls.
    ends: list[float] = []
    base.setTimeStepCB(lambda: ends.append(time.perf_counter()))
    base.runSimulation()

    done = (len(ends), simulation.getTimeStep().getNumIterations())
    if done != (scene.steps, scene.iterations):
        raise RuntimeError(f"SPlisHSPlasH took {done[0]} steps of {done[1]} iterations")
    error = np.maximum(field("density") / fluid.getDensity0() - 1, 0).mean()
    seconds = (ends[-1] - ends[0]) / (scene.steps - 1)
    return Result(field("position").astype(np.float64), seconds, float(error))
