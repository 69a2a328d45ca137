"""A particle fluid, its walls and its tank; and a rope of particles."""

import numpy as np

from ..._case import Array, Case
from ..._sets import ElementSet
from ..colors import SPEEDS, Quantity, grey, magnitudes, stored
from ..shapes import Shape, balls, in_space, tubes
from ..solids import BOX_EDGES, box_corners
from .layer import LEAST_RADIUS, Layer, Setting

TANK = -1


def speed_of(case: Case) -> Quantity:
    """Where the velocity was not written, the mean speed since the frame before."""
    position, time = case.fields["particles/position"], case.time

    def read(frame: int) -> Array:
        if len(position) == 1:
            return np.zeros(len(position[0]))
        frame = max(frame, 1)
        moved = position[frame].astype(float) - position[frame - 1]
        if "domain/min" in case.constants:
            size = case.constants["domain/max"] - case.constants["domain/min"]
            moved -= case.constants["domain/periodic"] * size * np.round(moved / size)
        return np.asarray(magnitudes(moved) / (time[frame] - time[frame - 1]))

    written = stored(case, "particles/velocity", "speed", SPEEDS)
    return written or Quantity("speed [m/s]", read, SPEEDS)


def _radius(case: Case, is_flat: bool) -> float:
    """In space the balls overlap, so that one does not see through the fluid."""
    return float(case.constants["domain/spacing"][0]) * (0.56 if is_flat else 0.66)


class Tank(Layer):
    """The edges of its inner faces."""

    def __init__(self, case: Case, is_flat: bool) -> None:
        self._case = case
        self._is_flat = is_flat
        self._ends = in_space(
            np.stack([case.constants["domain/min"], case.constants["domain/max"]])
        )
        self._moving = case.constants.get("moving_walls/body", np.zeros(0)) == TANK

    def points(self, frame: int) -> Array:
        case, corners = self._case, box_corners(*self._ends)
        if self._moving.any() and "moving_walls/position" in case.fields:
            walls = case.fields["moving_walls/position"]
            # Along a periodic axis the particles wrap, and the box stays.
            axes = np.flatnonzero(case.constants["domain/periodic"] == 0)
            first, now = (walls[t][self._moving][:, axes].astype(float) for t in (0, frame))
            turn = np.linalg.lstsq(first - first.mean(0), now - now.mean(0), rcond=None)[0]
            corners[:, axes] = (corners - self._ends.mean(axis=0))[:, axes] @ turn + now.mean(0)
        return corners

    def shapes(self, frame: int, setting: Setting) -> list[Shape]:
        if self._is_flat:
            return []
        edges = self.points(frame)[BOX_EDGES]
        return [tubes(edges, 0.0012 * setting.size, grey(0.6), casts_shadow=False)]


class Fluid(Layer):
    sets = colorable = ("particles",)

    def __init__(self, case: Case, tank: Tank | None, is_flat: bool) -> None:
        self._position = case.fields["particles/position"]
        self.thickness = self._radius = _radius(case, is_flat)
        self._tank = tank
        self.quantity = speed_of(case)

    def points(self, frame: int) -> Array:
        """Drops that fly far from a tank do not widen its picture."""
        points = in_space(self._position[frame])
        if self._tank is None:
            return points
        corners = self._tank.points(frame)
        reach = np.maximum(0.5 * np.ptp(corners, axis=0), 8 * self._radius)
        near = (points > corners.min(axis=0) - reach) & (points < corners.max(axis=0) + reach)
        return np.asarray(points[near.all(axis=1)])

    def shapes(self, frame: int, setting: Setting) -> list[Shape]:
        return [balls(in_space(self._position[frame]), self._radius, self.paint(frame, grey(1)))]


class Walls(Layer):
    """In space, without the tank's particles, which would hide the fluid."""

    def __init__(self, case: Case, elements: ElementSet, is_flat: bool) -> None:
        self.sets = (elements.name,)
        self._elements = elements
        self.thickness = self._radius = _radius(case, is_flat)
        self._shown: slice | Array = slice(None)
        if not is_flat and "body" in elements.values:
            self._shown = np.asarray(elements.values["body"]) != TANK

    def points(self, frame: int) -> Array:
        return self._elements.cells(frame)[self._shown, 0]

    def shapes(self, frame: int, setting: Setting) -> list[Shape]:
        color = grey(0.55 if self._elements.moves else 0.82)
        return [balls(self.points(frame), self._radius, color)]


class Rope(Layer):
    sets = ("particles", "segments")
    colorable = ("particles",)

    def __init__(self, case: Case) -> None:
        self._position = case.fields["particles/position"]
        self._links = case.constants["segments/connectivity"]
        self._pinned = np.flatnonzero(case.constants.get("particles/pinned", np.zeros(0)))
        self._spacing = float(case.constants["domain/spacing"][0])
        self.quantity = speed_of(case)

    def points(self, frame: int) -> Array:
        return in_space(self._position[frame])

    def shapes(self, frame: int, setting: Setting) -> list[Shape]:
        points, colors = self.points(frame), self.paint(frame, grey(1))
        radius = max(min(0.18 * self._spacing, 0.01 * setting.size), LEAST_RADIUS * setting.size)
        return [
            tubes(points[self._links], radius, colors[self._links]),
            balls(points, 1.6 * radius, colors),
            balls(points[self._pinned], 2.6 * radius, grey(0.35)),
        ]
