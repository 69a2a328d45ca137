"""A soft body's surface and springs, and a drone's rotors and course."""

import numpy as np

from ..._case import Array, Case
from .. import solids
from ..colors import GROUPS, STRESSES, THRUSTS, Quantity, grey, stored
from ..shapes import Shape, balls, face_normals, in_space, path, surface, tubes, unit
from .layer import LEAST_RADIUS, NO_POINTS, Layer, Setting

# Anticlockwise as seen from outside.
TET_FACES = [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]]
MOST_PATH_POINTS = 400


def surface_of(cells: Array) -> tuple[Array, Array]:
    """The triangles [F, 3] that can be seen, and the cell of each."""
    if cells.shape[1] == 3:
        return cells, np.arange(len(cells))
    faces = cells[:, TET_FACES].reshape(-1, 3)
    outer = _unshared(faces)
    return faces[outer], outer // len(TET_FACES)


def _unshared(sides: Array) -> Array:
    keys = np.sort(sides, axis=1)
    order = np.lexsort(keys.T)
    differs = np.r_[True, np.diff(keys[order], axis=0).any(axis=1), True]
    return np.asarray(order[differs[:-1] & differs[1:]])


def so_far(points: Array, frame: int) -> Array:
    """An even sample of a series of points, up to a frame."""
    chosen = np.linspace(0, frame, min(frame + 1, MOST_PATH_POINTS)).round().astype(int)
    return in_space(points[chosen])


class SoftBody(Layer):
    sets = ("elements",)
    colorable = ("elements", "nodes")

    def __init__(self, case: Case) -> None:
        self._position = case.fields["nodes/position"]
        self._faces, self._owners = surface_of(case.constants["elements/connectivity"])
        self.quantity = stored(case, "elements/von_mises", "von Mises stress", STRESSES)

    def points(self, frame: int) -> Array:
        return in_space(self._position[frame])

    def shapes(self, frame: int, setting: Setting) -> list[Shape]:
        colors = self.paint(frame, np.array([0.45, 0.76, 0.9]))
        if self.quantity:
            by_node = self.colored == "nodes"
            colors = colors[self._faces].mean(axis=1) if by_node else colors[self._owners]
        return [surface(self.points(frame), self._faces, colors, ink=0.25)]


class Springs(Layer):
    sets = ("springs",)

    def __init__(self, case: Case) -> None:
        self._position = case.fields["nodes/position"]
        self._ends = case.constants["springs/connectivity"]

    def points(self, frame: int) -> Array:
        return in_space(self._position[frame][self._ends.ravel()])

    def shapes(self, frame: int, setting: Setting) -> list[Shape]:
        cells = self.points(frame).reshape(-1, 2, 3)
        return [tubes(cells, LEAST_RADIUS * setting.size, GROUPS[3])]


class Rotors(Layer):
    """Each rides on the nearest side of the body, with an arrow as long as its thrust."""

    sets = ("rotors",)

    def __init__(self, case: Case) -> None:
        self._position = case.fields["nodes/position"]
        # A flight starts from the design at rest.
        rest = in_space(self._position[0])
        self._size = float(np.ptp(rest, axis=0).max())
        sides, _ = surface_of(case.constants["elements/connectivity"])
        if self._position.shape[-1] == 2:
            is_clockwise = face_normals(rest[sides])[:, 2:] < 0
            edges = np.where(is_clockwise, sides[:, ::-1], sides)[:, [[0, 1], [1, 2], [2, 0]]]
            sides = edges.reshape(-1, 2)[_unshared(edges.reshape(-1, 2))]
        self._sides, self._weights, self._patches = sides, [], []
        for at in in_space(case.constants["rotors/at"]):
            weights, distances = _nearest_points(rest[sides], at)
            self._weights.append((sides[distances.argmin()], weights[distances.argmin()]))
            self._patches.append(distances <= distances.min() + 1e-3 * self._size)
        self._thrust = case.series["action"]
        self._most = 1.0
        self.quantity = Quantity("thrust [N]", self._thrust.__getitem__, THRUSTS)

    def prepare(self, frames: list[int], setting: Setting) -> None:
        self._most = float(np.nan_to_num(np.abs(self._thrust[frames]), posinf=0).max()) or 1.0

    def arrows(self, frame: int) -> tuple[Array, Array, Array]:
        """Where each rotor is, the way it faces, and its arrow's length, which may be negative."""
        nodes = in_space(self._position[frame])
        corners = nodes[self._sides]
        if self._sides.shape[1] == 2:
            normals = np.cross(corners[:, 1] - corners[:, 0], [0, 0, 1])
        else:
            normals = face_normals(corners)
        places = np.array([weights @ nodes[side] for side, weights in self._weights])
        ways = unit(np.array([normals[patch].sum(axis=0) for patch in self._patches]))
        return places, ways, 0.26 * self._size * self._thrust[frame] / self._most

    def points(self, frame: int) -> Array:
        places, ways, _ = self.arrows(frame)
        return np.asarray(places + 0.26 * self._size * ways)

    def shapes(self, frame: int, setting: Setting) -> list[Shape]:
        shapes: list[Shape] = []
        radius = 0.008 * self._size
        for at, way, length, color in zip(
            *self.arrows(frame), self.paint(frame, grey(1)), strict=True
        ):
            shapes.append(surface(*solids.cylinder(at, way, 4 * radius, 2.4 * radius), grey(0.35)))
            arrow = solids.arrow(at, np.copysign(1, length) * way, abs(length), radius)
            shapes.append(surface(*arrow, color))
        return shapes


def _nearest_points(sides: Array, point: Array) -> tuple[Array, Array]:
    """For each line or triangle, the weights of its point near `point`, and the distance."""
    spans = np.swapaxes(sides[:, 1:] - sides[:, :1], 1, 2)
    shares = (np.linalg.pinv(spans) @ (point - sides[:, 0])[..., None])[..., 0]
    weights = np.maximum(np.column_stack([1 - shares.sum(axis=1), shares]), 0)
    weights /= weights.sum(axis=1, keepdims=True)
    return weights, np.linalg.norm(np.einsum("fc,fck->fk", weights, sides) - point, axis=1)


class Course(Layer):
    """The path that a drone has flown, and its goal."""

    sets = ("path",)
    is_subject = False

    def __init__(self, case: Case) -> None:
        self._flown = case.series["position"]
        self._goal = case.series.get("goal")

    def points(self, frame: int) -> Array:
        return np.concatenate([so_far(self._flown, frame), self._goal_at(frame)])

    def shapes(self, frame: int, setting: Setting) -> list[Shape]:
        return [
            path(so_far(self._flown, frame), 0.002 * setting.size, grey(0.55)),
            balls(self._goal_at(frame), 0.012 * setting.size, GROUPS[3]),
        ]

    def legend(self, setting: Setting) -> dict[str, Array]:
        return {"path": grey(0.55)} | ({} if self._goal is None else {"goal": GROUPS[3]})

    def _goal_at(self, frame: int) -> Array:
        return NO_POINTS if self._goal is None else in_space(self._goal[frame : frame + 1])
