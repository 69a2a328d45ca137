"""A pinhole or an orthographic camera, with the axes of OpenCV."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from .._case import Array
from .shapes import unit


@dataclass(frozen=True)
class Camera:
    """Pixel (i, j) covers [i, i + 1) to the right and [j, j + 1) down."""

    # Its rows point right, down and ahead.
    basis: Array
    eye: Array
    width: int
    height: int
    # In pixels; without perspective, pixels per metre.
    focal: float
    # Where the axis meets the picture.
    center: tuple[float, float]
    perspective: bool

    def enlarged(self, factor: int) -> Self:
        return replace(
            self,
            width=self.width * factor,
            height=self.height * factor,
            focal=self.focal * factor,
            center=(self.center[0] * factor, self.center[1] * factor),
        )

    def local(self, points: Array) -> Array:
        """[3, ..., N] in the camera's axes, of world points [N, ..., 3]."""
        moved = (points - self.eye).T
        return np.asarray(np.tensordot(self.basis, moved, 1), dtype=np.float32)

    def scale(self, depth: Array) -> Array:
        """Pixels per metre."""
        return np.asarray(self.focal / depth if self.perspective else self.focal + 0 * depth)

    def pixels(self, local: Array) -> tuple[Array, Array]:
        scale = self.scale(local[2])
        return local[0] * scale + self.center[0], local[1] * scale + self.center[1]

    def slopes(self, column: Array, row: Array) -> tuple[Array, Array]:
        """The local x and y of the middles of pixels; with perspective, at a depth of 1."""
        u = (column.astype(np.float32) + (0.5 - self.center[0])) / self.focal
        return u, (row.astype(np.float32) + (0.5 - self.center[1])) / self.focal

    def unproject(self, pixel: Array, depth: Array) -> Array:
        """[3, N] local points, of pixels that are counted row by row."""
        row, column = np.divmod(pixel, self.width)
        u, v = self.slopes(column, row)
        return np.stack([u * depth, v * depth, depth] if self.perspective else [u, v, depth])


def basis_along(ahead: Array) -> Array:
    """Some basis that looks along a direction."""
    right = unit(np.cross(ahead, np.eye(3)[np.abs(ahead).argmin()]))
    return np.array([right, np.cross(unit(ahead), right), unit(ahead)])


def orthographic(basis: Array, low: Array, high: Array, width: int) -> Camera:
    """Sees the box from `low` to `high` along the basis."""
    size = high - low
    focal = float(width / size[0])
    eye = np.array([low[0], low[1], low[2] - size.max()]) @ basis
    return Camera(basis, eye, width, max(round(size[1] * focal), 1), focal, (0.0, 0.0), False)
