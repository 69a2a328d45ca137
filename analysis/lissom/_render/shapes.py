"""All that can be drawn. Lengths are in metres, and colours are RGB from 0 to 1."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from .._case import Array

# Beyond this a coordinate has diverged, and its square would overflow single precision.
FARTHEST = 1e12


@dataclass(frozen=True)
class Tubes:
    """Capsules round `points` [N, 2, 3], or balls round `points` [N, 1, 3]."""

    points: Array
    radii: Array
    # [N, 1 or 2, 3]: one colour, or one at each end.
    colors: Array
    casts_shadow: bool = True
    # It is drawn this much nearer to the eye, to show through what it lies in.
    lift: float = 0.0

    def finite(self) -> Self:
        kept = are_finite(self.points) & (self.radii > 0) & (self.radii < FARTHEST)
        if kept.all():
            return self
        return replace(
            self, points=self.points[kept], radii=self.radii[kept], colors=self.colors[kept]
        )


@dataclass(frozen=True)
class Surface:
    """Triangles `points` [F, 3, 3], each of one colour [F, 3]."""

    points: Array
    colors: Array
    # [F, 3, 3] at the corners.
    normals: Array
    # How much darker the edges are, from 0 to 1.
    ink: float = 0.0
    opacity: float = 1.0
    # Of a floor, [F, 3]: its opacity at the corners. It also fades at a picture's edges.
    fading: Array | None = None

    @property
    def casts_shadow(self) -> bool:
        return self.fading is None

    def finite(self) -> Self:
        kept = are_finite(self.points)
        fading = None if self.fading is None else self.fading[kept]
        normals = np.nan_to_num(self.normals[kept])
        return replace(
            self, points=self.points[kept], colors=self.colors[kept], normals=normals, fading=fading
        )


@dataclass(frozen=True)
class Smoke:
    """Specks `points` [N, 3] that each block `area` of the light, spread over about `radius`."""

    points: Array
    # [N], rows of `palette`.
    groups: Array
    palette: Array
    area: float
    radius: float

    def finite(self) -> Self:
        if np.abs(self.points).max(initial=0) < FARTHEST:
            return self
        kept = are_finite(self.points)
        return replace(self, points=self.points[kept], groups=self.groups[kept])


Shape = Tubes | Surface | Smoke


def are_finite(points: Array) -> Array:
    """[N], for points [N, ...]."""
    return np.asarray((np.abs(points) < FARTHEST).all(axis=tuple(range(1, points.ndim))))


def in_space(points: Array) -> Array:
    """[..., 3] in double precision. Points of a plane get z = 0."""
    return np.pad(points.astype(float), [(0, 0)] * (points.ndim - 1) + [(0, 3 - points.shape[-1])])


def unit(vectors: Array, axis: int = -1) -> Array:
    """Zero stays zero."""
    lengths = np.sqrt((vectors * vectors).sum(axis=axis, keepdims=True))
    return np.asarray(vectors / np.maximum(lengths, np.finfo(lengths.dtype).tiny))


def tubes(cells: Array, radii: ArrayLike, colors: ArrayLike, casts_shadow: bool = True) -> Tubes:
    """The radii and the colours may be one for all."""
    paints = np.atleast_2d(colors)
    paints = paints if paints.ndim == 3 else paints[:, None]
    return Tubes(
        cells,
        np.broadcast_to(radii, len(cells)),
        np.broadcast_to(paints, (len(cells), *paints.shape[1:])),
        casts_shadow,
    )


def balls(centers: Array, radii: ArrayLike, colors: ArrayLike) -> Tubes:
    return tubes(centers[:, None], radii, colors)


def path(points: Array, radius: float, color: ArrayLike) -> Tubes:
    """Lines through points [T, ..., 3], which are marks and so cast no shadow."""
    cells = np.stack([points[:-1], points[1:]], axis=-2).reshape(-1, 2, 3)
    return tubes(cells, radius, color, casts_shadow=False)


def face_normals(corners: Array) -> Array:
    """[F, 3], each twice as long as its triangle's area."""
    return np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])


def surface(
    vertices: Array, faces: Array, colors: ArrayLike, ink: float = 0, opacity: float = 1
) -> Surface:
    """Smooth where faces meet at a shallow angle, and creased elsewhere."""
    corners = vertices[faces]
    flat = unit(face_normals(corners))
    summed = np.zeros_like(vertices)
    np.add.at(summed, faces, flat[:, None])
    smooth = unit(summed)[faces]
    is_creased = np.zeros(len(vertices), bool)
    is_creased[faces[np.einsum("fck,fk->fc", smooth, flat) < np.cos(np.radians(25))]] = True
    normals = np.where(is_creased[faces, None], flat[:, None], smooth)
    paints = np.broadcast_to(colors, flat.shape)
    return Surface(corners, paints, normals, ink, opacity)
