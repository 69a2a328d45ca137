"""Plain solids, as vertices [V, 3] and triangles [F, 3] that turn anticlockwise from outside."""

from collections.abc import Iterable
from itertools import product

import numpy as np

from .._case import Array
from .camera import basis_along

Mesh = tuple[Array, Array]
SIDES = 32
# Corner 4x + 2y + z of a box has those ends of the axes.
BOX_FACES = [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]]
BOX_EDGES = [(i, i | bit) for i in range(8) for bit in (1, 2, 4) if not i & bit]


def triangles_of(quads: Array) -> Array:
    return quads[:, [[0, 1, 2], [0, 2, 3]]].reshape(-1, 3)


def lattice(rows: int, columns: int) -> Array:
    """The triangles between rows of points."""
    at = np.arange(rows * columns).reshape(rows, columns)
    quads = np.stack([at[:-1, :-1], at[:-1, 1:], at[1:, 1:], at[1:, :-1]], axis=-1)
    return triangles_of(quads.reshape(-1, 4))


def box_corners(low: Array, high: Array) -> Array:
    return np.array(list(product(*zip(low, high, strict=True))))


def box(center: Array, size: Array) -> Mesh:
    return box_corners(center - size / 2, center + size / 2), triangles_of(np.array(BOX_FACES))


def turned(center: Array, axis: Array, profile: Array) -> Mesh:
    """What points [distance from the axis, height along it] sweep round it."""
    first, second, along = basis_along(axis)
    angles = np.linspace(0, 2 * np.pi, SIDES + 1)[:, None]
    outward = np.cos(angles) * first + np.sin(angles) * second
    grid = center + profile[:, :1, None] * outward + profile[:, 1:, None] * along
    faces = lattice(len(profile), SIDES + 1)
    # The seam shares its vertices, so that it is smooth.
    return grid.reshape(-1, 3), np.where(faces % (SIDES + 1) == SIDES, faces - SIDES, faces)


def sphere(center: Array, radius: float) -> Mesh:
    angles = np.linspace(0, np.pi, SIDES // 2 + 1)
    return turned(center, np.eye(3)[2], radius * np.stack([np.sin(angles), -np.cos(angles)], 1))


def cylinder(center: Array, axis: Array, radius: float, height: float) -> Mesh:
    profile = np.array([[0, -0.5], [1, -0.5], [1, -0.5], [1, 0.5], [1, 0.5], [0, 0.5]])
    return turned(center, axis, profile * [radius, height])


def arrow(start: Array, direction: Array, length: float, radius: float) -> Mesh:
    head = min(5 * radius, length)
    widths = radius * np.array([0, 1, 1, 1, 2.3, 2.3, 0])
    heights = [0, 0, 0, *[length - head] * 3, length]
    return turned(start, direction, np.stack([widths, heights], axis=1))


def joined(meshes: Iterable[Mesh]) -> Mesh:
    vertices, faces, count = [np.zeros((0, 3))], [np.zeros((0, 3), int)], 0
    for points, triangles in meshes:
        vertices.append(points)
        faces.append(triangles + count)
        count += len(points)
    return np.concatenate(vertices), np.concatenate(faces)


def rotated(points: Array, turn: Array) -> Array:
    """By an axis times an angle, with Rodrigues's formula written to hold at an angle of zero."""
    angle = np.linalg.norm(turn, axis=-1, keepdims=True)
    once = np.cross(turn, points)
    twice = 0.5 * np.sinc(angle / (2 * np.pi)) ** 2 * np.cross(turn, once)
    return np.asarray(points + np.sinc(angle / np.pi) * once + twice)
