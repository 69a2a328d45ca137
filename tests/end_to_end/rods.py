"""A plain rod that tests change by overrides, and ways to read what became of it."""

import itertools

import numpy as np
from programs import lissom, results, trajectory, write

ROD = """
kind: rod
time: {dt: auto, duration: 0.1}
output: {interval: 0.02}
rods:
  - curve: {from: [0, 0, 0], to: [1, 0, 0]}
    elements: 10
    radius: 0.01
    material: {youngs_modulus: 1.0e+6, poisson_ratio: 0.25, density: 1000}
"""
STATIC = ["mode=static", "time=null"]
AREA = np.pi * 0.01**2
MASS = 1000 * AREA
STRETCH = 1e6 * AREA
BEND = STRETCH * 0.01**2 / 4
TWIST = 0.8 * BEND

_numbers = itertools.count()


def run(*overrides, config=None, **options):
    """Every array of the case by its path, every metric by its name, and "stderr"."""
    folder = f"run{next(_numbers)}"
    arguments = ["run", config or write("rod.yaml", ROD), *overrides, "-o", folder, "--threads", 1]
    found = {"stderr": lissom(*arguments, **options).stderr}
    with trajectory(folder) as file:
        paths = []
        file.visit(paths.append)
        for path in paths:
            if not path.startswith("VTKHDF") and hasattr(file[path], "shape"):
                found[path.removeprefix("fields/").removeprefix("constants/")] = file[path][()]
        found |= file["metrics"].attrs
    return found | {"message": results(folder)[0]["message"]}
