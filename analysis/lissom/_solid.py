"""Frames of a body of triangles or tetrahedra: its surface, coloured by von Mises stress."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import Normalize
from matplotlib.figure import Figure, SubFigure

from ._case import Array, Case
from ._files import RunError
from ._obstacles import obstacle_faces
from ._paint import COLORS
from ._panels import STRESSES, Panels, chosen_sets
from ._shapes import in_space

STRESS = "elements/von_mises"
# Anticlockwise as seen from outside.
TET_FACES = [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]]


def is_solid(case: Case) -> bool:
    return "elements/connectivity" in case.constants and "nodes/position" in case.fields


def surface_of(cells: Array) -> tuple[Array, Array]:
    """The triangles [F, 3] that can be seen, and the cell of each."""
    if cells.shape[1] == 3:
        return cells, np.arange(len(cells))
    faces = cells[:, TET_FACES].reshape(-1, 3)
    keys = np.sort(faces, axis=1)
    order = np.lexsort(keys.T)
    differs = np.r_[True, np.diff(keys[order], axis=0).any(axis=1), True]
    outer = order[differs[:-1] & differs[1:]]
    return faces[outer], outer // len(TET_FACES)


class SolidPicture(Panels):
    def __init__(
        self, case: Case, frames: list[int], views: list[str] | None, sets: list[str] | None
    ) -> None:
        is_flat = case.fields["nodes/position"].shape[-1] == 2
        if is_flat and (unseen := [view for view in views or [] if "z" in view]):
            raise RunError(f"case {case.number} is two-dimensional, so it has no view {unseen[0]}")
        known = ["nodes", "elements"] + ["springs"] * ("springs/connectivity" in case.constants)
        obstacles = obstacle_faces(case)
        self._sets = chosen_sets(case, sets, known + ["obstacles"] * bool(len(obstacles)))
        self._obstacles = obstacles if "obstacles" in self._sets else obstacles[:0]
        self._faces, self._owners = surface_of(case.constants["elements/connectivity"])
        self._nodes = [in_space(case.fields["nodes/position"][frame]) for frame in frames]
        points = np.concatenate([*self._nodes, self._obstacles.reshape(-1, 3)])
        super().__init__(case, frames, views, points, is_flat)

    def draw(self, figure: Figure | SubFigure) -> None:
        has_stress = STRESS in self._case.fields
        stresses = np.zeros((len(self._frames), len(self._faces)))
        if has_stress:
            stresses[:] = [self._case.fields[STRESS][t][self._owners] for t in self._frames]
        stresses = np.nan_to_num(stresses, posinf=0)
        # A few corners must not leave the rest in one colour.
        top = float(np.quantile(stresses, 0.995))
        scale = ScalarMappable(Normalize(0, top or 1.0), STRESSES)
        for axes, place, basis in self._lay_out(figure):
            colors = np.array(scale.to_rgba(stresses[place]))[:, :3]
            self._draw_body(axes, self._nodes[place] @ basis.T, colors)
            self._draw_obstacles(axes, self._obstacles @ basis.T)
        if has_stress:
            extend = "max" if stresses.max() > top else "neither"
            label = "von Mises stress [Pa]"
            figure.colorbar(scale, ax=figure.axes, label=label, pad=0.01, aspect=30, extend=extend)

    @staticmethod
    def _draw_obstacles(axes: Axes, seen: Array) -> None:
        """Translucent and over the body, which a wall would otherwise hide."""
        if not len(seen):
            return
        normals = np.cross(seen[:, 2] - seen[:, 0], seen[:, 3] - seen[:, 1])
        front = list(seen[normals[:, 2] > 0, :, :2])
        axes.add_collection(
            PolyCollection(
                front, facecolors="0.45", edgecolors="0.2", linewidths=0.4, alpha=0.25, zorder=4
            )
        )

    def _draw_body(self, axes: Axes, seen: Array, colors: Array) -> None:
        """`seen` has each node's coordinates to the right, up, and toward the viewer."""
        if "springs" in self._sets:
            lines = list(seen[self._case.constants["springs/connectivity"], :2])
            axes.add_collection(LineCollection(lines, colors=COLORS[3], linewidths=1.5, zorder=3))
        if "elements" not in self._sets:
            return
        corners = seen[self._faces]
        shown = np.flatnonzero(np.isfinite(corners).all(axis=(1, 2)))
        if not self._is_flat:
            normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
            shown = shown[normals[shown, 2] > 0]
            lit = normals[shown] @ [-0.3, 0.6, 0.74] / np.linalg.norm(normals[shown], axis=1)
            colors[shown] *= 0.68 + 0.32 * np.clip(lit, 0, 1)[:, None]
        shown = shown[np.argsort(corners[shown, :, 2].mean(axis=1), kind="stable")]
        # Edges fade as they crowd.
        ink = float(np.clip(12 / np.sqrt(len(shown) + 1), 0, 0.45))
        axes.add_collection(
            PolyCollection(
                list(corners[shown, :, :2]),
                facecolors=colors[shown],
                edgecolors=(1 - ink) * colors[shown],
                linewidths=0.35,
                zorder=2,
            )
        )
