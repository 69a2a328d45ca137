"""The floor, rigid bodies and a drone's obstacles."""

from dataclasses import replace

import numpy as np

from ..._case import Array, Case
from .. import solids
from ..colors import grey
from ..shapes import Shape, in_space, surface, tubes
from .layer import Layer, Setting

MOST_TILES = 60


def round_length(about: float) -> float:
    """The greatest of 1, 2 and 5 times a power of ten that is no longer."""
    power = 10.0 ** np.floor(np.log10(about))
    return float(max(step * power for step in (1, 2, 5) if step * power <= about * (1 + 1e-9)))


class Floor(Layer):
    """Square tiles under all that is framed; in a plane, a strip."""

    def __init__(self, case: Case, is_flat: bool) -> None:
        self._height = float(case.constants["floor/height"][0])
        self._is_flat = is_flat

    def shapes(self, frame: int, setting: Setting) -> list[Shape]:
        margin = (0.08 if self._is_flat else 0.45) * setting.size
        low, high = setting.low[:2] - margin, setting.high[:2] + margin
        plain = grey(0.3 if setting.is_dark else 0.98)
        if self._is_flat:
            size = np.array([high[0] - low[0], 0.02 * setting.size, 0])
            center = np.array([(low[0] + high[0]) / 2, self._height - size[1] / 2, -margin])
            return [surface(*solids.box(center, size), 0.75 * plain)]
        tile = round_length(max(setting.size / 8, (high - low).max() / MOST_TILES))
        first, last = np.floor(low / tile), np.ceil(high / tile)
        x, y = np.meshgrid(*(np.arange(a, b + 1) for a, b in zip(first, last, strict=True)))
        vertices = np.stack([tile * x, tile * y, np.full_like(x, self._height)], -1).reshape(-1, 3)
        is_odd = np.repeat((x + y)[:-1, :-1].ravel() % 2, 2)
        colors = np.outer(1 - 0.04 * is_odd, plain)
        faces = solids.lattice(*x.shape)
        outside = np.maximum(np.maximum(setting.low - vertices, vertices - setting.high), 0)
        fading = np.clip(1.3 * (1 - np.hypot(*outside.T[:2]) / margin), 0, 1)
        return [replace(surface(vertices, faces, colors), fading=fading[faces])]


class Bodies(Layer):
    is_subject = False

    def __init__(self, case: Case, sets: tuple[str, ...]) -> None:
        self.sets = sets
        self._vertices = case.constants["bodies/vertices"]
        self._faces = case.constants["bodies/faces"]
        self._owners = case.constants["bodies/vertex_body"]
        self._poses = None
        if "body_position" in case.series:
            self._poses = case.series["body_position"], case.series["body_rotation"]
        freedom = case.constants.get("bodies/freedom", np.zeros(self._owners.max(initial=0) + 1))
        is_free = freedom[self._owners[self._faces[:, 0]], None] == 2
        self._colors = np.where(is_free, [0.74, 0.66, 0.86], grey(0.8))

    def points(self, frame: int) -> Array:
        if self._poses is None:
            return self._vertices
        position, turn = (series[frame][self._owners] for series in self._poses)
        return np.asarray(solids.rotated(self._vertices, turn) + position)

    def shapes(self, frame: int, setting: Setting) -> list[Shape]:
        return [surface(self.points(frame), self._faces, self._colors)]


class Obstacles(Layer):
    """Of glass, since a wall would hide the drone."""

    sets = ("obstacles",)
    is_subject = False

    def __init__(self, case: Case) -> None:
        def rows(form: str, *names: str) -> list[tuple[Array, ...]]:
            columns = [case.constants.get(f"obstacles/{form}_{name}", ()) for name in names]
            return list(zip(*columns, strict=True))

        boxes = [solids.box(*map(in_space, row)) for row in rows("box", "center", "size")]
        spheres = [
            solids.sphere(in_space(center), float(radius))
            for center, radius in rows("sphere", "center", "radius")
        ]
        cylinders = [
            solids.cylinder(in_space(center), in_space(axis), float(radius), float(height))
            for center, axis, radius, height in rows(
                "cylinder", "center", "axis", "radius", "height"
            )
        ]
        self._mesh = solids.joined([*boxes, *spheres, *cylinders])
        self._edges = np.reshape([corners[solids.BOX_EDGES] for corners, _ in boxes], (-1, 2, 3))

    def points(self, frame: int) -> Array:
        return self._mesh[0]

    def shapes(self, frame: int, setting: Setting) -> list[Shape]:
        return [
            surface(*self._mesh, [0.55, 0.62, 0.7], opacity=0.25),
            tubes(self._edges, 0.001 * setting.size, grey(0.6), casts_shadow=False),
        ]
