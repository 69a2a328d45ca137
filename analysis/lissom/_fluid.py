"""Frames of a particle fluid: discs about a spacing across, coloured by speed."""

import itertools
from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import EllipseCollection, LineCollection
from matplotlib.colors import LinearSegmentedColormap, Normalize
from matplotlib.figure import Figure, SubFigure

from ._case import Array, Case, Field
from ._files import RunError
from ._paint import AXIS_LABELS, OBLIQUE, view_basis
from ._shapes import Shape, in_space, shapes_of

SPEEDS = LinearSegmentedColormap.from_list(
    "speed", ["#17408b", "#1f8fcf", "#5fd0c5", "#f6d04d", "#e2482d"]
)
GREYS = {"walls": 0.72, "moving_walls": 0.42}
TANK = -1
PANEL_AREA = 11.0  # in square inches


def is_fluid(case: Case) -> bool:
    return "domain/spacing" in case.constants and "particles/position" in case.fields


@dataclass(frozen=True)
class Dots:
    """All that one frame shows: positions [N, 3], and either a speed or a grey for each."""

    position: Array
    speed: Array
    grey: Array
    # [12 or 0, 2, 3]
    tank_edges: Array


class FluidPicture:
    """A panel for each frame and view. The views of a 3D case leave the tank's particles out."""

    def __init__(
        self, case: Case, frames: list[int], views: list[str] | None, sets: list[str] | None
    ) -> None:
        self._case = case
        self._frames = frames
        self._is_flat = case.fields["particles/position"].shape[-1] == 2
        self._views = views or ["xy" if self._is_flat else OBLIQUE]
        if self._is_flat and (unseen := [view for view in self._views if "z" in view]):
            raise RunError(f"case {case.number} is two-dimensional, so it has no view {unseen[0]}")
        self._spacing = float(case.constants["domain/spacing"][0])
        shapes = shapes_of(case, sets)
        self._dots = [self._gather(shapes, frame) for frame in frames]
        self._limits = [self._limits_of(view) for view in self._views]

        low, high = np.swapaxes(self._limits, 0, 1)
        self._aspects = np.clip((high - low)[:, 1] / (high - low)[:, 0], 0.15, 3)
        self._width = np.sqrt(PANEL_AREA / self._aspects.max())
        # The frames of a single view wrap into rows that make the picture about as wide as a page.
        self._rows = 1 if views else int(np.ceil(len(frames) / max(2, round(13 / self._width))))

    @property
    def inches(self) -> tuple[float, float]:
        columns = np.ceil(len(self._frames) / self._rows)
        height = self._rows * (self._width * self._aspects + 0.55).sum()
        return float(columns * (self._width + 0.15) + 1.6), float(height)

    def draw(self, figure: Figure | SubFigure) -> None:
        speeds = np.concatenate([dots.speed for dots in self._dots])
        speeds = speeds[np.isfinite(speeds)]
        # A few fast drops must not leave the rest in one colour.
        top = float(np.quantile(speeds, 0.998)) if len(speeds) else 0.0
        scale = ScalarMappable(Normalize(0, top or 1.0), SPEEDS)
        columns = int(np.ceil(len(self._frames) / self._rows))
        grid = figure.subplots(
            self._rows * len(self._views),
            columns,
            squeeze=False,
            height_ratios=np.repeat(self._aspects, self._rows).tolist(),
        )
        by_view = grid.reshape(len(self._views), -1)
        for panels, view, (low, high) in zip(by_view, self._views, self._limits, strict=True):
            for number, (axes, dots) in enumerate(zip(panels, self._dots, strict=False)):
                self._draw_dots(axes, dots, view_basis(view), scale)
                axes.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]), aspect="equal")
                self._label(axes, view, number % columns == 0, number + columns >= len(self._dots))
            for unused in panels[len(self._dots) :]:
                unused.set_axis_off()
        for axes, frame in zip(by_view[0], self._frames, strict=False):
            axes.set_title(f"t = {self._case.time[frame]:g} s")
        if len(speeds):
            extend = "max" if speeds.max() > top else "neither"
            figure.colorbar(scale, ax=grid, label="speed [m/s]", pad=0.01, aspect=30, extend=extend)

    def _gather(self, shapes: list[Shape], frame: int) -> Dots:
        parts = []
        for shape in shapes:
            position = shape.cells(frame)[:, 0]
            shown = np.isfinite(position).all(axis=1)
            if not self._is_flat and "body" in shape.values:
                shown &= np.asarray(shape.values["body"]) != TANK
            unset = np.full(len(position), np.nan)
            if shape.name == "particles":
                speed, grey = np.nan_to_num(_speed(self._case, frame), posinf=0), unset
            else:
                speed, grey = unset, np.full(len(position), GREYS.get(shape.name, GREYS["walls"]))
            parts.append((position[shown], speed[shown], grey[shown]))
        position, speed, grey = (np.concatenate(arrays) for arrays in zip(*parts, strict=True))
        return Dots(position, speed, grey, _tank_edges(self._case, frame))

    def _limits_of(self, view: str) -> Array:
        """[low or high, right or up]. Drops that fly far from a tank do not widen its picture."""
        plane = view_basis(view)[:2].T
        points = np.concatenate([dots.position for dots in self._dots])
        corners = np.concatenate([dots.tank_edges for dots in self._dots]).reshape(-1, 3)
        if len(corners):
            reach = np.maximum(0.5 * np.ptp(corners, axis=0), 4 * self._spacing)
            near = (points > corners.min(axis=0) - reach) & (points < corners.max(axis=0) + reach)
            points = np.concatenate([points[near.all(axis=1)], corners])
        seen = points @ plane if len(points) else np.zeros((1, 2))
        return np.array([seen.min(axis=0) - self._spacing, seen.max(axis=0) + self._spacing])

    def _draw_dots(self, axes: Axes, dots: Dots, basis: Array, scale: ScalarMappable) -> None:
        seen = dots.position @ basis.T
        colors = np.array(scale.to_rgba(dots.speed))[:, :3]
        colors = np.where(np.isnan(dots.grey)[:, None], colors, dots.grey[:, None])
        nearest_last = np.argsort(seen[:, 2], kind="stable")
        # In space, a particle is a dark disc with a lit one on it, so that surfaces show relief.
        layers = [(1.0, 0.0, 1.0)] if self._is_flat else [(1.35, 0.0, 0.72), (1.0, 0.12, 1.0)]
        sizes, shifts, lights = np.array(layers).T
        centers = seen[nearest_last, None, :2] + self._spacing * np.outer(shifts, [-0.6, 1])
        widths = np.tile(self._spacing * sizes, len(seen))
        axes.add_collection(
            EllipseCollection(
                widths,
                widths,
                0,
                units="xy",
                offsets=centers.reshape(-1, 2),
                offset_transform=axes.transData,
                facecolors=(colors[nearest_last, None] * lights[:, None]).reshape(-1, 3),
                linewidths=0,
                rasterized=True,
                zorder=2,
            ),
            autolim=False,
        )
        edges = dots.tank_edges @ basis.T
        if len(edges) and not self._is_flat:
            # The three edges at the farthest corner lie behind the fluid.
            behind = edges[..., 2].min(axis=1) == edges[..., 2].min()
            for some, order in ((edges[behind], 1), (edges[~behind], 3)):
                lines = list(some[..., :2])
                axes.add_collection(LineCollection(lines, colors="0.5", lw=0.7, zorder=order))

    def _label(self, axes: Axes, view: str, is_left: bool, is_bottom: bool) -> None:
        constants = self._case.constants
        if view != OBLIQUE:
            right, up = (AXIS_LABELS["xyz".index(letter)] for letter in view)
        elif "domain/min" not in constants:
            right = up = "[m]"
        else:
            axes.set_axis_off()
            if is_left and is_bottom:
                sizes = constants["domain/max"] - constants["domain/min"]
                caption = f"tank: {' x '.join(f'{size:g}' for size in sizes)} m"
                axes.text(0, 0, caption, color="0.35", transform=axes.transAxes)
            return
        axes.set(xlabel=right if is_bottom else "", ylabel=up if is_left else "")
        axes.tick_params(labelleft=is_left, labelbottom=is_bottom)


def _tank_edges(case: Case, frame: int) -> Array:
    """[12, 2, 3], along the tank's inner faces; none without a tank."""
    if "domain/min" not in case.constants:
        return np.zeros((0, 2, 3))
    ends = in_space(np.stack([case.constants["domain/min"], case.constants["domain/max"]]))
    corners = np.array(list(itertools.product(*ends.T)))
    is_tank = case.constants.get("moving_walls/body", np.zeros(0)) == TANK
    if is_tank.any() and "moving_walls/position" in case.fields:
        first, now = (
            in_space(case.fields["moving_walls/position"][t][is_tank]) for t in (0, frame)
        )
        # Along a periodic axis the particles wrap, and the box stays.
        moving = np.flatnonzero(case.constants["domain/periodic"] == 0)
        first, now = first[:, moving], now[:, moving]
        turn = np.linalg.lstsq(first - first.mean(axis=0), now - now.mean(axis=0), rcond=None)[0]
        corners[:, moving] = (corners - ends.mean(axis=0))[:, moving] @ turn + now.mean(axis=0)
    return corners[[(i, i | bit) for i in range(8) for bit in (1, 2, 4) if not i & bit]]


def _speed(case: Case, frame: int) -> Array:
    """Where the velocity was not written, the mean speed since the frame before."""
    if "particles/velocity" in case.fields:
        return np.asarray(np.linalg.norm(case.fields["particles/velocity"][frame], axis=-1))
    position: Field = case.fields["particles/position"]
    if len(position) == 1:
        return np.zeros(len(position[0]))
    frame = max(frame, 1)
    moved = position[frame].astype(float) - position[frame - 1]
    if "domain/min" in case.constants:
        size = case.constants["domain/max"] - case.constants["domain/min"]
        moved -= case.constants["domain/periodic"] * size * np.round(moved / size)
    return np.asarray(np.linalg.norm(moved, axis=-1) / (case.time[frame] - case.time[frame - 1]))
