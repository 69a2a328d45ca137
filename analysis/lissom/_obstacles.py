"""The obstacles of a drone's course, as quadrilaterals."""

from itertools import product

import numpy as np

from ._case import Array, Case
from ._shapes import in_space

SIDES = 32
# The corners of each face in turn, where corner 4x + 2y + z has those ends of the axes.
BOX_FACES = [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]]


def obstacle_faces(case: Case) -> Array:
    """[F, 4, 3], anticlockwise as seen from outside."""

    def rows(form: str, *names: str) -> list[tuple[Array, ...]]:
        columns = [case.constants.get(f"obstacles/{form}_{name}", ()) for name in names]
        return list(zip(*columns, strict=True))

    faces: list[Array] = []
    signs = np.array(list(product((-0.5, 0.5), repeat=3)))
    for center, size in rows("box", "center", "size"):
        faces += list((in_space(center) + signs * in_space(size))[BOX_FACES])
    for center, radius in rows("sphere", "center", "radius"):
        angles = np.linspace(0, np.pi, SIDES // 2 + 1)
        profile = radius * np.stack([np.sin(angles), -np.cos(angles)], axis=1)
        faces += _turned(in_space(center), np.array([0.0, 0.0, 1.0]), profile)
    for center, axis, radius, height in rows("cylinder", "center", "axis", "radius", "height"):
        profile = np.array([[0, -0.5], [1, -0.5], [1, 0.5], [0, 0.5]]) * [radius, height]
        faces += _turned(in_space(center), in_space(axis), profile)
    return np.reshape(faces, (-1, 4, 3))


def _turned(center: Array, axis: Array, profile: Array) -> list[Array]:
    """The surface that points [distance from the axis, height along it] sweep round a unit axis."""
    first = np.cross(axis, np.eye(3)[np.abs(axis).argmin()])
    first /= np.linalg.norm(first)
    angles = np.linspace(0, 2 * np.pi, SIDES + 1)[:, None]
    outward = np.cos(angles) * first + np.sin(angles) * np.cross(axis, first)
    grid = center + profile[:, :1, None] * outward + profile[:, 1:, None] * axis
    quads = np.stack([grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]], axis=2)
    return list(quads.reshape(-1, 4, 3))
