"""One damped cantilever under its own weight, run by Lissom and by MuJoCo's flex."""

import json
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import h5py
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

CELL = 0.025
MODULUS, POISSON, DENSITY = 1e6, 0.3, 1000.0
DAMPING = 1e-4
DT = 1e-4
GRAVITY = [0, 0, -9.81]


@dataclass(frozen=True)
class Beam:
    """Six tetrahedra to a cell. The face x = 0 is clamped."""

    cells: tuple[int, int, int]
    steps: int

    @property
    def tets(self) -> int:
        return 6 * int(np.prod(self.cells))


@dataclass(frozen=True)
class Result:
    # Tet-steps a second, over all cases.
    rate: float
    # Of the first case, in the first and the last frame.
    positions: Array
    connectivity: Array
    peak_bytes: int = 0

    @property
    def sag(self) -> float:
        """How far the tip face has sunk [m]."""
        first, last = self.positions
        return float((first - last)[first[:, 0] == first[:, 0].max(), 2].mean())


def lissom(program: Path, beam: Beam, precision: str, cases: int = 1, ranks: int = 1) -> Result:
    config: dict[str, Any] = {
        "kind": "fem",
        "precision": precision,
        "time": {"dt": DT, "steps": beam.steps},
        "output": {"every": beam.steps, "fields": ["nodes/position"]},
        "gravity": GRAVITY,
        "body": {
            "box": {"min": [0, 0, 0], "max": [CELL * n for n in beam.cells], "cells": beam.cells}
        },
        "material": {
            "youngs_modulus": MODULUS,
            "poisson_ratio": POISSON,
            "density": DENSITY,
            "damping": DAMPING,
        },
        "fixed": [{"min": [-1, -1, -1], "max": [CELL / 2, 1e3, 1e3]}],
    }
    if cases > 1:
        moduli = np.linspace(MODULUS, MODULUS / 2, cases).tolist()
        config["sweep"] = {"grid": {"material.youngs_modulus": moduli}}
    launcher = ["mpirun", "--allow-run-as-root", "-n", str(ranks)] if ranks > 1 else []
    options = ["-o", "out", "--threads", "1", "--device", "cpu", "--quiet"]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "beam.yaml").write_text(json.dumps(config))
        command = [*launcher, str(program.resolve()), "run", "beam.yaml", *options]
        subprocess.run(command, cwd=folder, check=True)
        counters = json.loads((folder / "out" / "counters.json").read_text())
        with h5py.File(folder / "out" / ("dataset.h5" if cases > 1 else "trajectory.vtkhdf")) as f:
            case = f["cases/000000"] if cases > 1 else f
            positions = case["fields/nodes/position"][()].astype(np.float64)
            connectivity = case["constants/elements/connectivity"][()]
    phases = counters["phases"]
    seconds = sum(phases[name]["seconds"] for name in phases if name.startswith(("fem.", "comm.")))
    rate = cases * beam.tets * beam.steps / seconds
    return Result(rate, positions, connectivity, counters["peak_rss_bytes"])


def mujoco(beam: Beam, nodes: Array, connectivity: Array) -> Result:
    """On Lissom's mesh. Contacts, constraints, sensors and all else that the beam lacks are off."""
    import mujoco as mj  # type: ignore[import-not-found]

    def words(values: Any) -> str:
        return " ".join(map(str, np.ravel(values).tolist()))

    unused = "constraint contact equality limit frictionloss actuation sensor eulerdamp island"
    flags = " ".join(f'{name}="disable"' for name in unused.split())
    mass = DENSITY * CELL**3 * beam.tets / 6
    model = mj.MjModel.from_xml_string(f"""
        <mujoco>
          <option timestep="{DT}" gravity="{words(GRAVITY)}" integrator="Euler" solver="CG"
                  jacobian="sparse"><flag {flags}/></option>
          <worldbody>
            <flexcomp name="beam" type="direct" dim="3" mass="{mass}" radius="0.001"
                      point="{words(nodes)}" element="{words(connectivity)}">
              <elasticity young="{MODULUS}" poisson="{POISSON}" damping="{DAMPING}"/>
              <contact contype="0" conaffinity="0" selfcollide="none"/>
              <pin id="{words(np.flatnonzero(nodes[:, 0] == 0))}"/>
            </flexcomp>
          </worldbody>
        </mujoco>""")
    data = mj.MjData(model)
    start = time.process_time()
    mj.mj_step(model, data, beam.steps)
    seconds = time.process_time() - start
    if data.warning.number.any():
        raise RuntimeError("MuJoCo's beam diverged")
    mj.mj_forward(model, data)
    positions = np.stack([nodes, data.flexvert_xpos])
    return Result(beam.tets * beam.steps / seconds, positions, connectivity)
