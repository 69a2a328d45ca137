"""Rods of one length and material, run by Lissom and by PyElastica."""

import json
import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import h5py
import numpy as np
from numpy.typing import NDArray

LENGTH, RADIUS = 1.0, 0.01
DENSITY, POISSON = 1000.0, 0.25
GRAVITY = [0, 0, -9.81]
SPIN = [0, 1.0, 2.0]


@dataclass(frozen=True)
class Rods:
    """Along x from the origin.

    free: they tumble, and nothing acts on them. cantilever: clamped, and let go under gravity.
    contact: PyElastica's tumble and may touch themselves. Lissom's may too, and a gripper also
    drags each along a path of its own over a floor and round a post, all with friction.
    """

    scene: str
    modulus: float
    duration: float
    # Lissom chooses its own if there is none.
    dt: float | None = None
    edges: int = 50
    count: int = 64


@dataclass(frozen=True)
class Result:
    seconds: float
    vertex_steps: float
    # Of the first rod, at the end.
    tip: NDArray[np.float64]

    @property
    def rate(self) -> float:
        return self.vertex_steps / self.seconds


def config_of(rods: Rods, elliptical: bool) -> dict[str, Any]:
    material = {"youngs_modulus": rods.modulus, "poisson_ratio": POISSON, "density": DENSITY}
    rod: dict[str, Any] = {
        "curve": {"from": [0, 0, 0], "to": [LENGTH, 0, 0]},
        "elements": rods.edges,
        "material": material,
    }
    ellipse = {"semi_axis_1": RADIUS, "semi_axis_2": 0.8 * RADIUS}
    rod |= {"ellipse": ellipse} if elliptical else {"radius": RADIUS}
    config: dict[str, Any] = {
        "kind": "rod",
        "time": {"dt": rods.dt or "auto", "duration": rods.duration},
        "output": {"interval": rods.duration, "fields": ["vertices/position"]},
        "rods": [rod],
        "contact": {"between_rods": rods.scene == "contact"},
    }
    if rods.scene == "free":
        rod["initial"] = {"spin": SPIN}
    else:
        config["gravity"] = GRAVITY
    if rods.scene == "cantilever":
        rod["root"] = "clamped"
    if rods.scene == "contact":
        material["friction"] = 0.3
        post = {"center": [0.3, 0.08, 0], "radius": 0.04, "height": 0.2}
        walk = {"speed": 0.4, "hold": 0.4, "axes": [1, 1, 0]}
        config["floor"] = {"height": -RADIUS, "friction": 0.3}
        config["bodies"] = [{"shape": {"cylinder": post}, "friction": 0.5}]
        config["grippers"] = [{"at": 0, "motion": {"random_walk": walk}}]
    if rods.count > 1:
        config["sweep"] = {"grid": {"seed": list(range(rods.count))}}
    return config


def lissom(program: Path, rods: Rods, precision: str, elliptical: bool = False) -> Result:
    """Each rod is a case of a sweep."""
    config = config_of(rods, elliptical) | {"precision": precision}
    options = ["-o", "out", "--threads", "1", "--device", "cpu", "--quiet"]
    with tempfile.TemporaryDirectory() as name:
        out = Path(name, "out")
        Path(name, "rods.yaml").write_text(json.dumps(config))
        subprocess.run([program.resolve(), "run", "rods.yaml", *options], cwd=name, check=True)
        steps = json.loads((out / "counters.json").read_text())["phases"]["rod.step"]
        with h5py.File(out / ("dataset.h5" if rods.count > 1 else "trajectory.vtkhdf")) as file:
            case = file["cases/000000"] if rods.count > 1 else file
            tip = case["fields/vertices/position"][-1, -1].astype(np.float64)
    return Result(steps["seconds"], steps["work"], tip)


def coiling(program: Path, precision: str) -> Result:
    """A generation of CMA-ES, by the CPU time of the whole command."""
    episodes = 400
    optimizer = {"name": "cmaes", "episodes": episodes, "population": episodes}
    config = {"kind": "manipulation", "task": "coiling", "precision": precision}
    options = ["-o", "out", "--threads", "1", "--device", "cpu", "--quiet"]
    with tempfile.TemporaryDirectory() as name:
        Path(name, "task.yaml").write_text(json.dumps(config | {"optimizer": optimizer}))
        before = os.times()
        subprocess.run([program.resolve(), "run", "task.yaml", *options], cwd=name, check=True)
        after = os.times()
        with h5py.File(Path(name, "out", "trajectory.vtkhdf")) as file:
            tip = file["fields/vertices/position"][-1, -1].astype(np.float64)
    seconds = after.children_user + after.children_system
    seconds -= before.children_user + before.children_system
    return Result(seconds, episodes * 60 * 10_000, tip)


def pyelastica(rods: Rods, clock: Callable[[], float] = time.perf_counter) -> Result:
    """All rods are in one block. Compiling is not timed."""
    import elastica as ea  # type: ignore[import-not-found]

    parts = (ea.BaseSystemCollection, ea.Constraints, ea.Forcing, ea.Contact)
    system = type("System", parts, {})()
    # Its clamp holds a whole element. With that element's middle at the origin it is second order.
    behind = LENGTH / (2 * rods.edges - 1) if rods.scene == "cantilever" else 0
    along, up = np.array([1.0, 0, 0]), np.array([0, 0, 1.0])
    moduli = {"youngs_modulus": rods.modulus, "shear_modulus": rods.modulus / (2 + 2 * POISSON)}
    for _ in range(rods.count):
        rod = ea.CosseratRod.straight_rod(
            rods.edges, -behind * along, along, up, LENGTH + behind, RADIUS, DENSITY, **moduli
        )
        system.append(rod)
        if rods.scene == "cantilever":
            system.constrain(rod).using(
                ea.OneEndFixedBC, constrained_position_idx=(0,), constrained_director_idx=(0,)
            )
            system.add_forcing_to(rod).using(ea.GravityForces, acc_gravity=np.array(GRAVITY))
            continue
        rod.velocity_collection[:] = np.cross(SPIN, rod.position_collection.T).T
        rod.omega_collection[:] = np.einsum("ijk,j->ik", rod.director_collection, SPIN)
        if rods.scene == "contact":
            system.detect_contact_between(rod, rod).using(ea.RodSelfContact, k=1e3, nu=0.1)
    system.finalize()

    assert rods.dt is not None
    stepper = ea.PositionVerlet()
    steps = round(rods.duration / rods.dt)
    now = stepper.step(system, 0.0, rods.dt)
    start = clock()
    for _ in range(steps - 1):
        now = stepper.step(system, now, rods.dt)
    seconds = clock() - start
    vertex_steps = rods.count * (rods.edges + 1) * (steps - 1)
    return Result(seconds, vertex_steps, rod.position_collection[:, -1].copy())
