"""Writes the meshes of the designs beside itself. They are coarse on purpose, and symmetric."""

import math
from collections.abc import Sequence
from itertools import pairwise, product
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.float64]
Cells = list[tuple[int, ...]]
# A column through a plate: its lowest point, its highest, and 0 or 1, as on a chessboard.
Column = tuple[tuple[float, ...], tuple[float, ...], int]

# The corners of a square, anticlockwise from the lower left, that each half of it has.
HALVES = {"◢": (0, 1, 2), "◣": (0, 1, 3), "◤": (0, 2, 3), "◥": (1, 2, 3)}

ENGINE = """
    ....◢####◣....
    ....######....
    ##############
    ##############
    ......##......
    ......##......
    ..##########..
    ..##########..
    .....####.....
    .....####.....
    ##############
    ##############
    .....####.....
    ....◢####◣....
    ...◢##◤◥##◣...
    ...##◤..◥##...
"""
BUNNY = """
    .##....##.
    .##....##.
    .##....##.
    .##....##.
    .##....##.
    .##....##.
    .########.
    ◢########◣
    ##########
    ##########
    ◥########◤
    .◥######◤.
    .◢######◣.
    ◢########◣
    ###◤..◥###
"""
DIAMOND = """
    ..◢##########◣..
    .◢############◣.
    ◢##◤........◥##◣
    ##◤..........◥##
    ##◣..........◢##
    ◥##..........##◤
    .##◣........◢##.
    .◥##........##◤.
    ..##◣......◢##..
    ..◥##◣....◢##◤..
    ...◥##....##◤...
    ....##◣..◢##....
    ....◥######◤....
    .....◥####◤.....
    ......◥##◤......
"""
ELEPHANT = """
    ............◢###◣..
    ..◢##############◣.
    .◢################◣
    ◢##################
    ##############◤..##
    #.###########◤...##
    #.###########....##
    ..###########....##
    ..###....####....##
    ..##◤....◥###...◢##
    ..##......###..###◤
    ..##......###......
    ..##......###......
"""


def write(name: str, points: Points, cells: Cells, size: Sequence[float]) -> None:
    """In Medit's format, stretched to `size` about the origin."""
    points = points * np.array(size) / np.ptp(points, axis=0)
    dimensions = len(size)
    lines = ["MeshVersionFormatted 2", f"Dimension {dimensions}", "Vertices", str(len(points))]
    lines += [" ".join(f"{round(x, 5) + 0.0:g}" for x in point) + " 0" for point in points]
    lines += ["Triangles" if dimensions == 2 else "Tetrahedra", str(len(cells))]
    for cell in cells:
        first, second, *rest = cell
        if np.linalg.det(points[[second, *rest]] - points[first]) < 0:
            first, second = second, first
        lines.append(" ".join(str(node + 1) for node in (first, second, *rest)) + " 0")
    Path(__file__).with_name(f"{name}.mesh").write_text("\n".join([*lines, "End", ""]))


def drawing(picture: str) -> tuple[Points, Cells]:
    """Squares with alternating diagonals, and halves of squares, round the origin."""
    rows = picture.split()[::-1]
    numbers: dict[tuple[int, int], int] = {}
    cells = []
    for y, row in enumerate(rows):
        for x, mark in enumerate(row):
            corners = [(x, y), (x + 1, y), (x + 1, y + 1), (x, y + 1)]
            for half in {"#": "◣◥" if (x + y) % 2 else "◢◤", ".": ""}.get(mark, mark):
                triangle = [corners[k] for k in HALVES[half]]
                cells.append(tuple(numbers.setdefault(p, len(numbers)) for p in triangle))
    return np.array(list(numbers)) - np.array([len(rows[0]), len(rows)]) / 2, cells


def strip(along: int, across: int) -> tuple[Points, Cells]:
    return drawing(" ".join(["#" * along] * across))


def rainbow() -> tuple[Points, Cells]:
    points, cells = strip(24, 2)
    angle, radius = points[:, 0] * math.pi / 24, 0.92 + 0.12 * points[:, 1]
    return np.stack([radius * np.sin(angle), radius * np.cos(angle) - 0.52], axis=1), cells


def plate(patches: Sequence[Sequence[Sequence[Column]]]) -> tuple[Points, Cells]:
    """Grids of columns, joined where they meet. Five tetrahedra fill each cell."""
    numbers: dict[tuple[float, ...], int] = {}
    cells = []
    for grid in patches:
        for i, j in product(range(len(grid) - 1), range(len(grid[0]) - 1)):
            node, even = {}, []
            for a, b, c in product((0, 1), repeat=3):
                bottom, top, colour = grid[i + a][j + b]
                point = tuple(round(x, 9) for x in (top if c else bottom))
                node[a, b, c] = numbers.setdefault(point, len(numbers))
                if (colour + c) % 2 == 0:
                    even.append((a, b, c))
            cells.append(tuple(node[corner] for corner in even))
            for a, b, c in sorted(set(node) - set(even)):
                cells.append(
                    (node[a, b, c], node[1 - a, b, c], node[a, 1 - b, c], node[a, b, 1 - c])
                )
    return np.array(list(numbers)), cells


def upright(x: float, y: float, thickness: float, colour: int) -> Column:
    return (x, y, -thickness / 2), (x, y, thickness / 2), colour % 2


def star(
    arms: int, hub: float, thickness: float, stations: Sequence[tuple[float, float, float, float]]
) -> tuple[Points, Cells]:
    """Arms on the sides of a polygon, which lie `hub` from its centre. The first points along x.

    A station gives its distance from the one before, and the arm's half width, thickness and slope.
    """
    side = hub * math.tan(math.pi / arms)
    turn = 2 * math.pi / arms
    sections = [(hub, 0.0, side, thickness, 0.0)]
    for (*_, before), (step, half, thick, slope) in pairwise([(0.0,), *stations]):
        r, z = sections[-1][:2]
        mean = (before + slope) / 2
        sections.append((r + step * math.cos(mean), z + step * math.sin(mean), half, thick, slope))
    arm: list[list[Column]] = []
    for i, (r, z, half, thick, slope) in enumerate(sections):
        dr, dz = -math.sin(slope) * thick / 2, math.cos(slope) * thick / 2
        arm.append(
            [
                ((r - dr, j * half, z - dz), (r + dr, j * half, z + dz), (i + j + 1) % 2)
                for j in (-1, 0, 1)
            ]
        )
    next_side = upright(hub * math.cos(turn), hub * math.sin(turn), thickness, 1)
    wedge = [[upright(0, 0, thickness, 0), next_side], arm[0][1:]]

    def turned(p: tuple[float, ...], k: int) -> tuple[float, ...]:
        c, s = math.cos(k * turn), math.sin(k * turn)
        return c * p[0] - s * p[1], s * p[0] + c * p[1], p[2]

    return plate(
        [
            [[(turned(a, k), turned(b, k), colour) for a, b, colour in row] for row in grid]
            for k in range(arms)
            for grid in (wedge, arm)
        ]
    )


def donut() -> tuple[Points, Cells]:
    section = [(1.2, 0.24), (1.475, 0.36), (1.75, 0.24)]
    angles = [i * math.pi / 12 for i in range(25)]
    grid = [
        [upright(r * math.cos(a), r * math.sin(a), t, i + j) for j, (r, t) in enumerate(section)]
        for i, a in enumerate(angles)
    ]
    return plate([grid])


def leaf() -> tuple[Points, Cells]:
    halves = [0.25, 0.7, 1.0, 1.15, 1.2, 1.15, 1.05, 0.9, 0.7, 0.45, 0.2]
    grid = [
        [upright(j * half / 2, 0.45 * (i - 5), 0.075, i + j) for j in range(-2, 3)]
        for i, half in enumerate(halves)
    ]
    return plate([grid])


PETAL = [
    (0.11, 0.27, 0.115, 0.0),
    (0.11, 0.27, 0.115, 0.0),
    (0.11, 0.29, 0.115, 0.0),
    (0.22, 0.34, 0.14, 0.0),
    (0.27, 0.36, 0.14, 0.0),
    (0.25, 0.34, 0.14, 0.0),
    (0.25, 0.27, 0.14, 0.0),
    (0.20, 0.14, 0.14, 0.0),
]
RAY = [(0.25, 0.3 - 0.035 * i, 0.34 - 0.03 * i, 0.0) for i in range(6)]
TENTACLE = [(0.29, 0.17, 0.25, -slope) for slope in (0.2, 0.35, 0.4, 0.6, 1.0, 1.3, 1.3)]
PEEL = [
    (0.3, 0.62, 0.36, 0.2),
    (0.3, 0.62, 0.33, 0.6),
    (0.3, 0.5, 0.28, 1.0),
    (0.3, 0.33, 0.22, 1.3),
    (0.3, 0.13, 0.16, 1.45),
]

if __name__ == "__main__":
    write("beam", *strip(20, 2), (2, 0.2))
    write("engine", *drawing(ENGINE), (1.9, 2.16))
    write("bunny", *drawing(BUNNY), (1.12, 1.75))
    write("diamond", *drawing(DIAMOND), (1.47, 1.42))
    write("elephant", *drawing(ELEPHANT), (2.46, 1.69))
    write("rainbow", *rainbow(), (2.08, 1.3))
    write("long_rod", *strip(40, 1), (8, 0.1))
    write("donut", *donut(), (3.5, 3.5, 0.36))
    write("starfish", *star(5, 0.45, 0.375, RAY), (3.6, 3.6, 0.375))
    write("flower", *star(4, 0.28, 0.225, PETAL), (3.6, 3.6, 0.225))
    write("leaf", *leaf(), (2.4, 4.5, 0.075))
    write("octopus", *star(8, 0.42, 0.3, TENTACLE), (3.6, 3.6, 1.5))
    write("orange_peel", *star(5, 0.7, 0.36, PEEL), (3, 2.9, 1.3))
