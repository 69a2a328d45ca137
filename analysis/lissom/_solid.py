"""Frames of a body of triangles or tetrahedra: its surface, coloured by von Mises stress."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import LinearSegmentedColormap, Normalize
from matplotlib.figure import Figure, SubFigure

from ._case import Array, Case
from ._files import RunError
from ._paint import AXIS_LABELS, COLORS, OBLIQUE, view_basis
from ._shapes import in_space

STRESSES = LinearSegmentedColormap.from_list("stress", ["#cfe3ee", "#f6d04d", "#e2482d", "#7a1140"])
STRESS = "elements/von_mises"
PANEL_AREA = 11.0  # in square inches
# Anticlockwise as seen from outside.
TET_FACES = [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]]


def is_solid(case: Case) -> bool:
    return "elements/connectivity" in case.constants and "nodes/position" in case.fields


def is_static(case: Case) -> bool:
    return is_solid(case) and not {"kinetic_energy", "action"} & set(case.series)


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


class SolidPicture:
    """A panel for each frame and view, all at one scale."""

    def __init__(
        self, case: Case, frames: list[int], views: list[str] | None, sets: list[str] | None
    ) -> None:
        self._case = case
        self._frames = frames
        self._is_flat = case.fields["nodes/position"].shape[-1] == 2
        self._views = views or ["xy" if self._is_flat else OBLIQUE]
        if self._is_flat and (unseen := [view for view in self._views if "z" in view]):
            raise RunError(f"case {case.number} is two-dimensional, so it has no view {unseen[0]}")
        known = ["nodes", "elements"] + ["springs"] * ("springs/connectivity" in case.constants)
        if missing := [name for name in sets or [] if name not in known]:
            raise RunError(
                f"case {case.number} has no set {missing[0]}; it has: {', '.join(known)}"
            )
        self._sets = sets or known
        self._faces, self._owners = surface_of(case.constants["elements/connectivity"])
        self._nodes = [in_space(case.fields["nodes/position"][frame]) for frame in frames]
        self._limits = [self._limits_of(view) for view in self._views]

        low, high = np.swapaxes(self._limits, 0, 1)
        self._aspects = np.clip((high - low)[:, 1] / (high - low)[:, 0], 0.15, 3)
        self._width = np.sqrt(PANEL_AREA / self._aspects.max())
        self._rows = 1 if views else int(np.ceil(len(frames) / max(2, round(13 / self._width))))
        self._columns = int(np.ceil(len(frames) / self._rows))

    @property
    def inches(self) -> tuple[float, float]:
        height = self._rows * (self._width * self._aspects + 0.7).sum()
        return float(self._columns * (self._width + 0.4) + 1.4), float(height)

    def draw(self, figure: Figure | SubFigure) -> None:
        has_stress = STRESS in self._case.fields
        stresses = np.zeros((len(self._frames), len(self._faces)))
        if has_stress:
            stresses[:] = [self._case.fields[STRESS][t][self._owners] for t in self._frames]
        stresses = np.nan_to_num(stresses, posinf=0)
        # A few corners must not leave the rest in one colour.
        top = float(np.quantile(stresses, 0.995))
        scale = ScalarMappable(Normalize(0, top or 1.0), STRESSES)
        grid = figure.subplots(
            self._rows * len(self._views),
            self._columns,
            squeeze=False,
            height_ratios=np.repeat(self._aspects, self._rows).tolist(),
        )
        by_view = grid.reshape(len(self._views), -1)
        for panels, view, (low, high) in zip(by_view, self._views, self._limits, strict=True):
            for axes, nodes, stress in zip(panels, self._nodes, stresses, strict=False):
                colors = np.array(scale.to_rgba(stress))[:, :3]
                self._draw_body(axes, nodes @ view_basis(view).T, colors)
                self._draw_floor(axes, view)
                axes.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]), aspect="equal")
                labels = [AXIS_LABELS["xyz".index(c)] if view != OBLIQUE else "[m]" for c in view]
                axes.set(xlabel=labels[0], ylabel=labels[1])
            for unused in panels[len(self._frames) :]:
                unused.set_axis_off()
        for axes, frame in zip(by_view[0], self._frames, strict=False):
            axes.set_title(self._title(frame))
        if has_stress:
            extend = "max" if stresses.max() > top else "neither"
            label = "von Mises stress [Pa]"
            figure.colorbar(scale, ax=grid, label=label, pad=0.01, aspect=30, extend=extend)

    def _title(self, frame: int) -> str:
        if is_static(self._case):
            return "equilibrium" if frame else "start"
        return f"t = {self._case.time[frame]:.4g} s"

    def _limits_of(self, view: str) -> Array:
        """[low or high, right or up]"""
        seen = np.concatenate(self._nodes) @ view_basis(view)[:2].T
        seen = seen[np.isfinite(seen).all(axis=1)]
        margin = 0.04 * np.ptp(seen, axis=0).max()
        return np.array([seen.min(axis=0) - margin, seen.max(axis=0) + margin])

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

    def _draw_floor(self, axes: Axes, view: str) -> None:
        if "floor/height" not in self._case.constants:
            return
        height = float(self._case.constants["floor/height"][0])
        if view == OBLIQUE:
            nodes = np.concatenate(self._nodes)
            (x0, y0, _), (x1, y1, _) = np.nanmin(nodes, axis=0), np.nanmax(nodes, axis=0)
            corners = np.array(
                [[x, y, height] for x, y in ((x0, y0), (x1, y0), (x1, y1), (x0, y1))]
            )
            axes.fill(*(corners @ view_basis(view)[:2].T).T, color="0.9", zorder=1)
        elif view[1] == ("y" if self._is_flat else "z"):
            axes.axhline(height, color="0.5", linewidth=1, zorder=1)
