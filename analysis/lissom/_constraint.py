"""A learned constraint, as a case stores it."""

from dataclasses import dataclass
from typing import Any

import h5py
import numpy as np
from numpy.typing import ArrayLike, NDArray


@dataclass(frozen=True, eq=False, repr=False)
class Constraint:
    """Get it as `case.constraint`."""

    model: str
    # radial, one_layer, two_layer or rope.
    structure: str
    # What it was trained at: "dimensions", "spacing", "dt", "iterations", ...
    settings: dict[str, float]
    # The control points of each cubic B-spline: "kernel", "repulsion", "length", ...
    tables: dict[str, NDArray[Any]]
    # The weights and biases of a graph network; empty for other models.
    node: dict[str, NDArray[Any]]

    def evaluate(self, table: str, x: ArrayLike) -> NDArray[Any]:
        """A table at x, as the solvers read it. For a fluid, x is distance over kernel radius."""
        points = self.tables[table]
        pieces = len(points) - 3
        place = np.asarray(x, dtype=float) * pieces
        within = np.clip(place, 0, pieces)
        piece = np.minimum(within.astype(int), pieces - 1)
        t = within - piece
        a, b, c, d = (points[piece + k] for k in range(4))
        linear, square, cube = (c - a) / 2, (a - 2 * b + c) / 2, (d - a) / 6 + (b - c) / 2
        value = (a + 4 * b + c) / 6 + t * (linear + t * (square + t * cube))
        return np.asarray(value + (linear + t * (2 * square + 3 * t * cube)) * (place - within))

    def __repr__(self) -> str:
        return f"<Constraint {self.model}: {', '.join(self.tables)}>"


def read_constraint(group: h5py.Group) -> Constraint:
    def arrays(name: str) -> dict[str, NDArray[Any]]:
        return {key: array[()] for key, array in group.get(name, {}).items()}

    numbers = group.keys() - {"model", "structure", "tables", "node"}
    return Constraint(
        model=bytes(group["model"][()]).decode(),
        structure=bytes(group["structure"][()]).decode(),
        settings={name: group[name][()].item() for name in sorted(numbers)},
        tables=arrays("tables"),
        node=arrays("node"),
    )
