"""The layout that pictures of solids and of rods share."""

from collections.abc import Iterator

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure, SubFigure

from ._case import Array, Case
from ._files import RunError
from ._paint import AXIS_LABELS, OBLIQUE, view_basis

STRESSES = LinearSegmentedColormap.from_list("stress", ["#cfe3ee", "#f6d04d", "#e2482d", "#7a1140"])
PANEL_AREA = 11.0  # in square inches


def is_static(case: Case) -> bool:
    return "elastic_energy" in case.series and not {"kinetic_energy", "action"} & set(case.series)


def chosen_sets(case: Case, sets: list[str] | None, known: list[str]) -> list[str]:
    if missing := [name for name in sets or [] if name not in known]:
        raise RunError(f"case {case.number} has no set {missing[0]}; it has: {', '.join(known)}")
    return sets or known


class Panels:
    """A panel for each frame and view, all at one scale and wide enough for `points` [N, 3]."""

    def __init__(
        self, case: Case, frames: list[int], views: list[str] | None, points: Array, is_flat: bool
    ) -> None:
        self._case = case
        self._frames = frames
        self._is_flat = is_flat
        self._views = views or ["xy" if is_flat else OBLIQUE]
        self._points = points[np.isfinite(points).all(axis=1)]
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

    def _lay_out(self, figure: Figure | SubFigure) -> Iterator[tuple[Axes, int, Array]]:
        """Each panel with its floor, the place of its frame in the list, and its view's basis."""
        grid = figure.subplots(
            self._rows * len(self._views),
            self._columns,
            squeeze=False,
            height_ratios=np.repeat(self._aspects, self._rows).tolist(),
        )
        by_view = grid.reshape(len(self._views), -1)
        for panels, view, (low, high) in zip(by_view, self._views, self._limits, strict=True):
            for place, axes in enumerate(panels[: len(self._frames)]):
                self._draw_floor(axes, view)
                axes.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]), aspect="equal")
                labels = [AXIS_LABELS["xyz".index(c)] if view != OBLIQUE else "[m]" for c in view]
                axes.set(xlabel=labels[0], ylabel=labels[1])
                yield axes, place, view_basis(view)
            for unused in panels[len(self._frames) :]:
                unused.set_axis_off()
        for axes, frame in zip(by_view[0], self._frames, strict=False):
            axes.set_title(self._title(frame))

    def _title(self, frame: int) -> str:
        if is_static(self._case):
            return "equilibrium" if frame else "start"
        return f"t = {self._case.time[frame]:.4g} s"

    def _limits_of(self, view: str) -> Array:
        """[low or high, right or up]"""
        seen = self._points @ view_basis(view)[:2].T
        size = np.ptp(seen, axis=0)
        # A panel that is much narrower has no room for its numbers.
        margin = 0.04 * size.max() + np.array([max(size[1] / 3 - size[0], 0) / 2, 0])
        return np.array([seen.min(axis=0) - margin, seen.max(axis=0) + margin])

    def _draw_floor(self, axes: Axes, view: str) -> None:
        if "floor/height" not in self._case.constants:
            return
        height = float(self._case.constants["floor/height"][0])
        if view == OBLIQUE:
            (x0, y0, _), (x1, y1, _) = self._points.min(axis=0), self._points.max(axis=0)
            corners = np.array(
                [[x, y, height] for x, y in ((x0, y0), (x1, y0), (x1, y1), (x0, y1))]
            )
            axes.fill(*(corners @ view_basis(view)[:2].T).T, color="0.9", zorder=1)
        elif view[1] == ("y" if self._is_flat else "z"):
            axes.axhline(height, color="0.5", linewidth=1, zorder=1)
