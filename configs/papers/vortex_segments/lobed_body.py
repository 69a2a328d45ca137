"""Prints lobed_body.obj: a closed body with three twisted lobes, in place of the thesis's bunny."""

import itertools
import math

# Each face of an octahedron becomes DIVISIONS^2 triangles.
DIVISIONS = 6

Node = tuple[int, int, int]


def triangles() -> list[list[Node]]:
    """On the octahedron |x| + |y| + |z| = DIVISIONS, anticlockwise from outside."""
    octant = []
    for i in range(DIVISIONS):
        for j in range(DIVISIONS - i):
            octant.append([(i, j), (i + 1, j), (i, j + 1)])
            if i + j < DIVISIONS - 1:
                octant.append([(i + 1, j), (i + 1, j + 1), (i, j + 1)])
    return [
        [(x * i, y * j, z * (DIVISIONS - i - j)) for i, j in corners[:: x * y * z]]
        for x, y, z in itertools.product((1, -1), repeat=3)
        for corners in octant
    ]


def position(node: Node) -> list[float]:
    # The sines even out the triangles' sizes.
    on_sphere = [math.sin(math.pi / 2 * n / DIVISIONS) for n in node]
    x, y, z = (value / math.hypot(*on_sphere) for value in on_sphere)
    radius = 1 + 0.25 * (1 - z * z) * math.cos(3 * math.atan2(y, x) + z)
    return [radius * x, radius * y, 0.9 * radius * z]


def main() -> None:
    faces = triangles()
    numbers = {node: n for n, node in enumerate(sorted(set(itertools.chain(*faces))), start=1)}
    print("# Made by lobed_body.py.")
    for node in numbers:
        print("v", *(f"{value:.4f}" for value in position(node)))
    for face in faces:
        print("f", *(numbers[node] for node in face))


if __name__ == "__main__":
    main()
