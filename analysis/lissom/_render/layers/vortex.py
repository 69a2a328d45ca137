"""Vortex segments, tracers, and sets of plain points."""

import numpy as np

from ..._case import Array, Case
from ..._sets import ElementSet, filaments
from ..camera import basis_along
from ..colors import GROUPS, SPEEDS, STRENGTHS, Quantity, grey, group_colors, reader, stored
from ..shapes import Shape, Smoke, are_finite, balls, in_space, path, tubes
from .layer import Layer, Setting

# The optical depth of the smoke, in the line of sight of a typical tracer.
THICKNESS = 3.0
TRAIL_FRAMES = 60
MOST_TRAILS = 40


def _strength(case: Case, name: str, label: str) -> Quantity | None:
    """Without its sign, which for a segment only says which end is the start."""
    quantity = stored(case, name, label, STRENGTHS)
    if quantity is not None:
        signed = quantity.read
        quantity.read = lambda frame: np.abs(signed(frame))
    return quantity


class Segments(Layer):
    """As thick as they are strong. If all are as strong, each filament has its colour."""

    is_flow = True

    def __init__(self, case: Case, elements: ElementSet) -> None:
        self.sets = self.colorable = (elements.name,)
        self.leaves_trail = elements.moves and not elements.is_cloud
        self._elements = elements
        self._strength = _strength(case, f"{elements.name}/circulation", "circulation")
        self.quantity = self._strength
        self._radius = 0.0

    def prepare(self, frames: list[int], setting: Setting) -> None:
        most = max(len(self._elements.cells(frame)) for frame in frames)
        self._radius = setting.size * float(np.clip(0.22 / np.sqrt(most + 1), 0.002, 0.009))
        self._radius *= 0.35 if setting.has_smoke else 1
        if self._strength is not None:
            self._strength.fit(frames)
        if self.quantity and self.quantity is self._strength:
            self.quantity = (
                self.quantity if self.quantity.varies and not setting.has_smoke else None
            )

    def points(self, frame: int) -> Array:
        return self._elements.cells(frame).reshape(-1, 3)

    def shapes(self, frame: int, setting: Setting) -> list[Shape]:
        cells = self._elements.cells(frame)
        shares = 1.0 if self._strength is None else np.maximum(self._strength.shares(frame), 0.04)
        plain = grey(0.75 if setting.is_dark else 0.62) if setting.has_smoke else GROUPS[1]
        if not setting.has_smoke and len(chains := filaments(cells)) <= len(GROUPS):
            plain = group_colors(np.repeat(range(len(chains)), [len(chain) for chain in chains]))
        return [
            tubes(
                cells,
                self._radius * np.sqrt(shares),
                self.paint(frame, plain),
                not setting.has_smoke,
            )
        ]


class Tracers(Layer):
    sets = ("tracers",)
    is_flow = True

    def __init__(self, case: Case, thickness: float) -> None:
        self._position = case.fields["tracers/position"]
        self._group = case.fields.get("tracers/group")
        self._thickness = thickness
        self._area = self._radius = 1.0
        self._groups: set[int] = set()

    def prepare(self, frames: list[int], setting: Setting) -> None:
        """Gives each tracer the cross-section that makes the smoke half clear."""
        crowds = []
        for frame in frames[:: len(frames) // 6 + 1] + frames[-1:]:
            points, groups = self._position[frame], self._groups_of(frame)
            self._groups |= set(np.unique(groups[:: len(groups) // 50_000 + 1]).tolist())
            stride = len(points) // 20_000 + 1
            sample = in_space(points[::stride])
            if len(sample := sample[are_finite(sample)]):
                cell = setting.size / 130
                seen = np.floor(sample @ basis_along(np.array([0.5, 0.8, -0.33]))[:2].T / cell)
                _, owner, counts = np.unique(
                    seen @ [1, 1j], return_inverse=True, return_counts=True
                )
                crowds.append(np.median(counts[owner]) * stride / cell**2)
        area = THICKNESS / float(np.median(crowds)) if crowds else setting.size**2
        self._area = self._thickness * area
        self._radius = min(1.5 * float(np.sqrt(area)), 0.008 * setting.size)

    def points(self, frame: int) -> Array:
        points = self._position[frame]
        return in_space(points[:: len(points) // 50_000 + 1])

    def shapes(self, frame: int, setting: Setting) -> list[Shape]:
        points, groups = in_space(self._position[frame]), self._groups_of(frame)
        plain = [[0.8, 0.85, 0.92] if setting.is_dark else [0.55, 0.68, 0.86]]
        palette = GROUPS if len(self._groups) > 1 else np.array(plain)
        return [Smoke(points, groups, palette, self._area, self._radius)]

    def legend(self, setting: Setting) -> dict[str, Array]:
        groups = sorted(self._groups)[: len(GROUPS)] if len(self._groups) > 1 else []
        return {f"group {group}": GROUPS[group % len(GROUPS)] for group in groups}

    def _groups_of(self, frame: int) -> Array:
        if self._group is None:
            return np.zeros(len(self._position[frame]), int)
        return self._group[frame].astype(int)


class Points(Layer):
    """Vortex particles by strength, point vortices by sign, and what has a velocity by speed."""

    is_flow = True

    def __init__(self, case: Case, elements: ElementSet, is_flat: bool) -> None:
        name = elements.name
        self.sets = self.colorable = (name,)
        self.leaves_trail = elements.moves and not elements.is_cloud
        self._elements = elements
        self._strength = _strength(case, f"{name}/strength", "strength")
        speed = stored(case, f"{name}/velocity", f"speed at {name}", SPEEDS)
        self.quantity = self._strength or speed
        self._circulation = None
        if "circulation" in elements.values:
            self._circulation = reader(case, f"{name}/circulation")
        self._has_paths = is_flat and self.leaves_trail
        self._radius = 0.0

    def prepare(self, frames: list[int], setting: Setting) -> None:
        most = max(len(self._elements.cells(frame)) for frame in frames)
        self._radius = setting.size * float(np.clip(0.25 / np.sqrt(most + 1), 0.002, 0.016))
        self._radius *= 0.5 if setting.has_smoke and self._strength else 1
        if self._strength is not None:
            self._strength.fit(frames)

    def points(self, frame: int) -> Array:
        return self._elements.cells(frame)[:, 0]

    def shapes(self, frame: int, setting: Setting) -> list[Shape]:
        points = self.points(frame)
        plain = GROUPS[3] if self._elements.moves else grey(0.65)
        if self._circulation is not None:
            plain = group_colors((self._circulation(frame) < 0).astype(int))
        shares = 1.0 if self._strength is None else np.maximum(self._strength.shares(frame), 0.02)
        shapes: list[Shape] = [
            balls(points, self._radius * np.cbrt(shares), self.paint(frame, plain))
        ]
        if self._has_paths and len(points) <= MOST_TRAILS:
            past = in_space(self._elements.points[0][max(frame - TRAIL_FRAMES, 0) : frame + 1, :])
            shapes.append(path(past, 0.0012 * setting.size, grey(0.65)))
        return shapes

    def legend(self, setting: Setting) -> dict[str, Array]:
        if self._circulation is None or self.quantity:
            return {}
        return {"anticlockwise": GROUPS[0], "clockwise": GROUPS[1]}
