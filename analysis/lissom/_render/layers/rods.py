"""Rods, strands and beams as tubes, with their holds, grippers and soft bodies."""

from dataclasses import replace

import numpy as np

from ..._case import Array, Case
from ..colors import GROUPS, STRESSES, TENSIONS, grey, group_colors, stored
from ..shapes import Shape, balls, in_space, path, tubes
from .layer import LEAST_RADIUS, Layer, Setting
from .solid import so_far

MOST_DRAWN = 40


class Rods(Layer):
    sets = colorable = ("edges", "vertices")

    def __init__(self, case: Case) -> None:
        self._position = case.fields["vertices/position"]
        self._ends = case.constants["edges/connectivity"]
        self._radii = case.constants["edges/radius"]
        self.thickness = 1.5 * float(self._radii.max(initial=0))
        self._owners = case.constants["vertices/rod"][self._ends[:, 0]]
        self._held = case.constants.get("holds/vertex", np.zeros(0, int))
        self.quantity = stored(case, "edges/tension", "tension", TENSIONS, from_zero=False)
        if stress := stored(case, "vertices/von_mises", "von Mises stress", STRESSES):
            self.quantity, self.colored = stress, "vertices"

    def points(self, frame: int) -> Array:
        return in_space(self._position[frame])

    def radii(self, setting: Setting) -> Array:
        """The true ones, if they can be seen. The more rods, the thinner they may be."""
        crowd = float(np.clip(6 / np.sqrt(self._owners.max(initial=0) + 1), 0.25, 1))
        return np.maximum(self._radii, crowd * LEAST_RADIUS * setting.size)

    def vertex_radii(self, setting: Setting) -> Array:
        radii = np.zeros(self._ends.max(initial=0) + 1)
        radii[self._ends] = self.radii(setting)[:, None]
        return radii

    def shapes(self, frame: int, setting: Setting) -> list[Shape]:
        points = self.points(frame)
        colors = self.paint(frame, group_colors(self._owners))
        if self.quantity and self.colored == "vertices":
            colors = colors[self._ends]
        held = 1.5 * self.vertex_radii(setting)[self._held]
        return [
            tubes(points[self._ends], self.radii(setting), colors),
            balls(points[self._held], held, grey(0.45)),
        ]


class DrawnCurves(Layer):
    """Dots along the curves that strands were fitted to. Of a groom, along some."""

    sets = ("drawn",)

    def __init__(self, case: Case, rods: Rods) -> None:
        owners, ends = case.constants["vertices/rod"], case.constants["edges/connectivity"]
        shown = owners[ends[:, 0]] % (owners.max(initial=0) // MOST_DRAWN + 1) == 0
        self._cells = case.constants["vertices/drawn_position"][ends[shown]]
        self._rods = rods

    def points(self, frame: int) -> Array:
        return np.reshape(self._cells, (-1, 3))

    def shapes(self, frame: int, setting: Setting) -> list[Shape]:
        thickest = float(self._rods.radii(setting).max())
        radius = min(thickest, 0.005 * setting.size)
        starts, chords = self._cells[:, 0], self._cells[:, 1] - self._cells[:, 0]
        lengths = np.linalg.norm(chords, axis=1)
        reached = np.cumsum(lengths)
        arcs = np.arange(0, reached[-1], 5 * radius)
        edge = np.searchsorted(reached, arcs, side="right")
        dots = starts[edge] + chords[edge] * (1 - (reached[edge] - arcs) / lengths[edge])[:, None]
        [color] = self.legend(setting).values()
        return [replace(balls(dots, radius, color), casts_shadow=False, lift=1.5 * thickest)]

    def legend(self, setting: Setting) -> dict[str, Array]:
        return {"drawn curve": grey(0.9 if setting.is_dark else 0.2)}


class Tracker(Layer):
    """With its spring, while that is clipped to a beam."""

    sets = ("tracker",)

    def __init__(self, case: Case, rods: Rods) -> None:
        self._position = np.asarray(case.fields["tracker/position"])[:, 0]
        self._vertex = case.constants["tracker/vertex"]
        self._is_clipped = case.series["tracker_clipped"]
        self._rods = rods

    def points(self, frame: int) -> Array:
        return in_space(self._position[frame : frame + 1])

    def shapes(self, frame: int, setting: Setting) -> list[Shape]:
        at, color = self.points(frame), GROUPS[4]
        spring = np.stack([at, self._rods.points(frame)[self._vertex]], axis=1)
        return [
            balls(at, 0.016 * setting.size, color),
            tubes(spring[: int(self._is_clipped[frame] > 0)], 0.003 * setting.size, color),
            path(so_far(self._position, frame), 0.0012 * setting.size, grey(0.6)),
        ]

    def legend(self, setting: Setting) -> dict[str, Array]:
        return {"tracker": GROUPS[4]}


class Grippers(Layer):
    """Each a dark ball, with the path that it has taken."""

    sets = ("grippers",)

    def __init__(self, case: Case, rods: Rods) -> None:
        self._position = np.asarray(case.fields["grippers/position"])
        self._rods = rods

    def points(self, frame: int) -> Array:
        return in_space(self._position[frame])

    def shapes(self, frame: int, setting: Setting) -> list[Shape]:
        radius = max(1.8 * self._rods.radii(setting).max(), 0.012 * setting.size)
        return [
            balls(self.points(frame), radius, grey(0.3)),
            path(so_far(self._position, frame), 0.0012 * setting.size, grey(0.5)),
        ]

    def legend(self, setting: Setting) -> dict[str, Array]:
        return {"gripper": grey(0.3)} if self._position.size else {}


class Matter(Layer):
    """The particles of soft bodies."""

    sets = colorable = ("particles",)

    def __init__(self, case: Case) -> None:
        self._position = case.fields["particles/position"]
        self._radii = 0.75 * np.cbrt(case.constants["particles/volume"])
        self._colors = group_colors(case.constants["particles/body"] + 3)
        self.quantity = stored(case, "particles/von_mises", "von Mises stress", STRESSES)

    def points(self, frame: int) -> Array:
        return in_space(self._position[frame])

    def shapes(self, frame: int, setting: Setting) -> list[Shape]:
        radii = np.maximum(self._radii, LEAST_RADIUS * setting.size)
        return [balls(self.points(frame), radii, self.paint(frame, self._colors))]
