"""Where a case's elements are, for drawing them."""

from dataclasses import dataclass

import numpy as np

from ._case import Array, Case, Field
from ._files import plain

MOST_FILAMENTS = 8
MOST_PATHS = 40


@dataclass(frozen=True)
class Shape:
    """A set of lines or of vertices. Each of a cell's points is a field or a constant."""

    name: str
    points: list[Field | Array]

    @property
    def is_lines(self) -> bool:
        return len(self.points) == 2

    @property
    def moves(self) -> bool:
        return isinstance(self.points[0], Field)

    def cells(self, frame: int) -> Array:
        """[N, points of a cell, 3]"""
        points = [p[frame] if isinstance(p, Field) else p for p in self.points]
        return np.stack(points, axis=1).astype(float)


def shapes_of(case: Case) -> list[Shape]:
    """The sets whose points were written out."""
    shapes = []
    for name, group in case._place.open().get("fields", {}).items():
        if plain(group.attrs.get("cell")) not in ("line", "vertex"):
            continue
        paths = [f"{name}/{point}" for point in plain(group.attrs["points"]).split(",")]
        found = [case.fields.get(path, case.constants.get(path)) for path in paths]
        if points := [point for point in found if point is not None]:
            shapes.append(Shape(name, points))
    return shapes


def side_axes(shape: Shape, last_frame: int) -> tuple[int, int]:
    """The coordinate along which a shape travels furthest, and its widest other one."""
    first, last = (shape.cells(frame).reshape(-1, 3) for frame in (0, last_frame))
    if not len(first) or not len(last):
        return 0, 2
    along = int(np.argmax(np.abs(last.mean(axis=0) - first.mean(axis=0))))
    widths = np.ptp(first, axis=0).round(6)
    widths[along] = -1
    return along, int(np.argmax(widths))


def filaments(cells: Array) -> list[Array]:
    """The numbers of the lines in each chain, where one line's end is the next one's start."""
    gaps = np.linalg.norm(cells[1:, 0] - cells[:-1, -1], axis=1)
    lengths = np.linalg.norm(cells[1:, -1] - cells[1:, 0], axis=1)
    return np.split(np.arange(len(cells)), np.flatnonzero(gaps > 1e-3 * lengths) + 1)


def paths(shape: Shape, across: int) -> list[Array]:
    """Paths [T, points, 3] worth following, in groups that belong together.

    Of a few filaments, these are each one's outermost points, so that a ring shows as its
    section. Of anything else they are an even sample. Ragged sets have no lasting elements.
    """
    field = shape.points[0]
    if not isinstance(field, Field) or field.ragged or not field.shape[1]:
        return []
    cells = shape.cells(0)
    chains = filaments(cells)
    if shape.is_lines and len(chains) <= MOST_FILAMENTS:
        heights = cells[:, 0, across]
        chosen = [chain[[heights[chain].argmin(), heights[chain].argmax()]] for chain in chains]
    else:
        chosen = [np.linspace(0, len(cells) - 1, MOST_PATHS).astype(int)]
    return [field[:, np.unique(numbers)] for numbers in chosen]
