"""Where a case's elements are, for drawing them."""

from dataclasses import dataclass

import numpy as np

from ._case import Array, Case, Field
from ._files import RunError, plain

MOST_FILAMENTS = 8
MOST_PATHS = 40


@dataclass(frozen=True)
class Shape:
    """A set of lines or of vertices. Each of a cell's points is a field or a constant."""

    name: str
    points: list[Field | Array]
    # The set's other fields and constants, by their last names.
    values: dict[str, Field | Array]

    @property
    def is_lines(self) -> bool:
        return len(self.points) == 2

    @property
    def moves(self) -> bool:
        return isinstance(self.points[0], Field)

    @property
    def is_cloud(self) -> bool:
        """Whether its frames would blot each other out, so that only one is worth drawing."""
        return "group" in self.values or (isinstance(p := self.points[0], Field) and p.ragged)

    def cells(self, frame: int) -> Array:
        """[N, points of a cell, 3]"""
        return in_space(np.stack([_at(p, frame) for p in self.points], axis=1))

    def groups(self, frame: int) -> Array | None:
        """[N] small whole numbers: a tracer's group, or 0 and 1 for a point vortex's sign."""
        if "group" in self.values:
            return _at(self.values["group"], frame).astype(int)
        if "circulation" in self.values and not self.is_lines:
            return (_at(self.values["circulation"], frame) < 0).astype(int)
        return None

    def opacities(self, frame: int) -> Array:
        """[N] from 0.1 to 1. Elements that are weak beside the frame's others fade."""
        held = self.values.get("circulation", self.values.get("strength"))
        if held is None or not (values := _at(held, frame)).size:
            return np.ones(len(self.cells(frame)))
        sizes = np.nan_to_num(np.abs(values.reshape(len(values), -1)).max(axis=1), posinf=0)
        return np.asarray(np.clip(sizes / (np.quantile(sizes, 0.75) or 1.0), 0.1, 1))


def in_space(points: Array) -> Array:
    """[..., 3] in double precision. Points of a plane get z = 0."""
    return np.pad(points.astype(float), [(0, 0)] * (points.ndim - 1) + [(0, 3 - points.shape[-1])])


def _at(values: Field | Array, frame: int) -> Array:
    return values[frame] if isinstance(values, Field) else values


def shapes_of(case: Case, chosen: list[str] | None = None) -> list[Shape]:
    """The sets whose points were written out, or the chosen ones of them."""
    root = case._place.open()
    # A set without fields, such as walls, says among the constants how it is drawn.
    point_names = {
        name: plain(group.attrs["points"]).split(",")
        for section in ("fields", "constants")
        for name, group in root.get(section, {}).items()
        if plain(group.attrs.get("cell")) in ("line", "vertex")
    }
    shapes = []
    for name, names in point_names.items():
        values: dict[str, Field | Array] = {
            path.partition("/")[2]: section[path]
            for section in (case.constants, case.fields)
            for path in section
            if path.startswith(f"{name}/")
        }
        if points := [values.pop(point) for point in names if point in values]:
            shapes.append(Shape(name, points, values))
    known = [shape.name for shape in shapes]
    if missing := [name for name in chosen or [] if name not in known]:
        raise RunError(f"case {case.number} has no set {missing[0]}; it has: {', '.join(known)}")
    return [shape for shape in shapes if chosen is None or shape.name in chosen]


def surfaces(case: Case, frame: int) -> Array:
    """[F, 3, 3], the corners of the solid bodies' triangles."""
    if "bodies/faces" not in case.constants:
        return np.zeros((0, 3, 3))
    owners = case.constants["bodies/vertex_body"]
    local = case.constants["bodies/vertices"]
    turn = case.series["body_rotation"][frame][owners]
    angle = np.linalg.norm(turn, axis=1, keepdims=True)
    # Rodrigues's formula, written so that it holds at an angle of zero.
    once = np.cross(turn, local)
    turned = local + np.sinc(angle / np.pi) * once
    turned += 0.5 * np.sinc(angle / (2 * np.pi)) ** 2 * np.cross(turn, once)
    vertices: Array = turned + case.series["body_position"][frame][owners]
    return vertices[case.constants["bodies/faces"]]


def is_planar(case: Case) -> bool:
    shapes = shapes_of(case)
    is_flat = bool(shapes) and all(shape.points[0].shape[-1] == 2 for shape in shapes)
    return is_flat or "vortices/position" in case.fields


def side_axes(shape: Shape, last_frame: int) -> tuple[int, int]:
    """The coordinate along which a shape travels furthest, and its widest other one."""
    first, last = (shape.cells(frame).reshape(-1, 3) for frame in (0, last_frame))
    if not len(last):
        return 0, 2
    if not len(first):
        along, across = np.argsort(-np.ptp(last, axis=0), kind="stable")[:2]
        return int(along), int(across)
    along = int(np.argmax(np.abs(last.mean(axis=0) - first.mean(axis=0))))
    widths = np.ptp(first, axis=0).round(6)
    widths[along] = -1
    return along, int(np.argmax(widths))


def filaments(cells: Array) -> list[Array]:
    """The numbers of the lines in each chain, where one line's end is the next one's start."""
    gaps = np.linalg.norm(cells[1:, 0] - cells[:-1, -1], axis=1)
    lengths = np.linalg.norm(cells[1:, -1] - cells[1:, 0], axis=1)
    return np.split(np.arange(len(cells)), np.flatnonzero(gaps > 1e-3 * lengths) + 1)


def paths(shape: Shape, across: int) -> list[Array]:
    """Paths [T, points, 3] worth following, in groups that belong together.

    Of a few filaments, these are each one's outermost points, so that a ring shows as its
    section. Of anything else they are an even sample. Clouds have none.
    """
    field = shape.points[0]
    if not isinstance(field, Field) or shape.is_cloud or not field.shape[1]:
        return []
    cells = shape.cells(0)
    chains = filaments(cells)
    if shape.is_lines and len(chains) <= MOST_FILAMENTS:
        heights = cells[:, 0, across]
        chosen = [chain[[heights[chain].argmin(), heights[chain].argmax()]] for chain in chains]
    else:
        chosen = [np.linspace(0, len(cells) - 1, MOST_PATHS).astype(int)]
    return [in_space(field[:, np.unique(numbers)]) for numbers in chosen]
