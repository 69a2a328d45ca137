"""A picture of one case: its shapes in space, their paths from the side, and its series."""

import textwrap

import numpy as np
from matplotlib import colormaps, rc_context
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import LineCollection
from matplotlib.colors import ListedColormap, Normalize
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from mpl_toolkits.mplot3d import Axes3D
from mpl_toolkits.mplot3d.art3d import Line3DCollection

from ._case import Array, Case
from ._files import RunError
from ._shapes import Shape, paths, shapes_of, side_axes

AXIS_LABELS = ["x [m]", "y [m]", "z [m]"]
PATH_COLORS = ["#d1495b", "#30343f", "#edae49", "#00798c", "#8e6c8a", "#66a182", "#a44a3f", "#888"]
# Without viridis's last yellows, which vanish on white.
TIME_COLORS = ListedColormap(colormaps["viridis"](np.linspace(0, 0.9, 256)))
MOST_SNAPSHOTS = 7
# More cells than this, over all snapshots, only blot each other out.
CELL_BUDGET = 40_000
MOST_SERIES = 3
MOST_COMPONENTS = 8


def draw(case: Case, title: str) -> Figure:
    shapes = shapes_of(case)
    series = list(case.series)[:MOST_SERIES]
    if not (shapes or series) or not len(case.time):
        cause = case.message or "its output has no positions and no series"
        raise RunError(f"case {case.number} has nothing to draw: {cause}")

    figure = Figure(figsize=(13, 7), dpi=130, layout="constrained")
    if case.status != "ok":
        title += "\n" + textwrap.shorten(f"{case.status}: {case.message}", 130)
    figure.suptitle(title, fontsize=14, parse_math=False)
    heights = [2.2] * bool(shapes) + [1.0] * len(series)
    grid = figure.add_gridspec(len(heights), 2, height_ratios=heights, width_ratios=[1, 1.25])
    if shapes:
        with rc_context({"grid.color": "0.88"}):
            space = figure.add_subplot(grid[:, 0], projection="3d")
        _draw_shapes(figure, space, figure.add_subplot(grid[0, 1]), case, shapes)
    for row, name in enumerate(series, start=bool(shapes)):
        _draw_series(figure.add_subplot(grid[row, 1] if shapes else grid[row, :]), case, name)
    return figure


def _draw_shapes(
    figure: Figure, space: Axes3D, side: Axes, case: Case, shapes: list[Shape]
) -> None:
    time = case.time
    last = len(time) - 1
    # Where nothing travels, the side view is of the x-z plane.
    plane = list(side_axes(max(shapes, key=lambda shape: shape.moves), last) if last else (0, 2))
    clock = ScalarMappable(Normalize(time[0], time[-1]), TIME_COLORS)
    drawn = []
    for shape in shapes:
        frames = _snapshots(shape, last)
        for frame in frames:
            cells = shape.cells(frame)
            finite = np.isfinite(cells).all(axis=(1, 2))
            color = np.array(clock.to_rgba(time[frame : frame + 1])[0])
            if shape.is_lines:
                _draw_lines(space, side, cells[finite], plane, color, len(frames))
            elif not shape.moves and f"{shape.name}/velocity" in case.fields:
                speed = np.linalg.norm(case.fields[f"{shape.name}/velocity"][last], axis=-1)
                dots = _draw_dots(space, side, cells[finite, 0], plane, c=speed[finite])
                figure.colorbar(dots, ax=side, label=f"speed at {shape.name} [m/s]", pad=0.02)
            else:
                _draw_dots(space, side, cells[finite, 0], plane, color=color)
            drawn.append(cells[finite].reshape(-1, 3))
        if last:
            _draw_paths(side, shape, plane)

    _frame_space(space, np.concatenate(drawn))
    if last:
        figure.colorbar(clock, ax=space, label="time [s]", location="left", shrink=0.6, pad=0.02)
    side.set(xlabel=AXIS_LABELS[plane[0]], ylabel=AXIS_LABELS[plane[1]], title="From the side")
    side.set_aspect("equal", adjustable="datalim")
    side.autoscale_view()
    _tidy(side)


def _snapshots(shape: Shape, last: int) -> list[int]:
    if not shape.moves:
        return [last]
    count = np.clip(CELL_BUDGET // max(len(shape.cells(0)), 1), 2, MOST_SNAPSHOTS)
    return sorted({round(frame) for frame in np.linspace(0, last, count)})


def _draw_lines(
    space: Axes3D, side: Axes, cells: Array, plane: list[int], color: Array, snapshots: int
) -> None:
    width = float(np.clip(120 / np.sqrt(len(cells) * snapshots + 1), 0.4, 2.0))
    if not len(cells):
        return
    space.add_collection(
        Line3DCollection(cells, colors=[color], linewidths=width, capstyle="round")
    )
    projected = list(cells[:, :, plane])
    side.add_collection(LineCollection(projected, colors=[tuple(color)], linewidths=0.6 * width))


def _draw_dots(
    space: Axes3D, side: Axes, points: Array, plane: list[int], **paint: Array
) -> ScalarMappable:
    size = np.clip(8000 / (len(points) + 1), 1, 30)
    style = {"s": size, "linewidths": 0, "cmap": "plasma" if "c" in paint else None, **paint}
    space.scatter(*points.T, depthshade=False, **style)
    return side.scatter(*points[:, plane].T, zorder=3, **style)


def _draw_paths(side: Axes, shape: Shape, plane: list[int]) -> None:
    groups = paths(shape, plane[1])
    for number, group in enumerate(groups):
        x, y = group[..., plane[0]], group[..., plane[1]]
        color = PATH_COLORS[number] if len(groups) > 1 else PATH_COLORS[1]
        lines = side.plot(x, y, color=color, linewidth=2 if group.shape[1] <= 2 else 0.8)
        lines[0].set_label(f"path of filament {number}")
        side.plot(x[0], y[0], "o", color=color, markersize=5 if group.shape[1] <= 2 else 2)
    if len(groups) > 1:
        side.margins(y=0.15)
        side.legend(loc="upper center", ncols=4, frameon=False, fontsize="small")


def _frame_space(space: Axes3D, points: Array) -> None:
    """Fits the box to the points, at one scale on all axes and never quite flat."""
    low, high = (points.min(axis=0), points.max(axis=0)) if len(points) else np.zeros((2, 3))
    size = 1.05 * np.maximum(high - low, 0.3 * (high - low).max() or 1.0)
    axes = (space.xaxis, space.yaxis, space.zaxis)
    for axis, label, extent in zip(axes, AXIS_LABELS, size, strict=True):
        axis.set_label_text(label)
        axis.labelpad = 12
        axis.set_major_locator(MaxNLocator(max(3, round(6 * extent / size.max()))))
        axis.set_pane_color((0.97, 0.97, 0.98))
    x, y, z = np.stack([low + high - size, low + high + size], axis=1) / 2
    space.set(xlim=x, ylim=y, zlim=z)
    space.set_box_aspect(size, zoom=0.9)
    space.view_init(elev=16, azim=-55)


def _draw_series(axes: Axes, case: Case, name: str) -> None:
    time = case.time
    values = case.series[name].reshape(len(time), -1)[:, :MOST_COMPONENTS]
    count = values.shape[1]
    for label, column in zip(
        "xyz" if count == 3 else map(str, range(count)), values.T, strict=True
    ):
        axes.plot(time, column, label=label, marker="o" if len(time) == 1 else "")
    axes.set(xlabel="time [s]", ylabel=f"{name} [{case.units[f'series/{name}']}]")
    if count > 1:
        axes.legend(
            loc="lower right", bbox_to_anchor=(1, 1), ncols=count, frameon=False, borderaxespad=0
        )
    _tidy(axes)


def _tidy(axes: Axes) -> None:
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(color="0.92")
    axes.set_axisbelow(True)
