"""A picture of one case: its shapes in space, their paths from the side, and its series."""

from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import LineCollection
from matplotlib.colors import Normalize
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from mpl_toolkits.mplot3d import Axes3D
from mpl_toolkits.mplot3d.art3d import Line3DCollection, Poly3DCollection

from ._case import Array, Case
from ._files import RunError
from ._fluid import FluidPicture, is_fluid
from ._frames import picture_of
from ._paint import (
    AXIS_LABELS,
    BODY_EDGE,
    BODY_FACE,
    COLORS,
    SHADES,
    dot_size,
    draw_surface,
    group_colors,
    headed_figure,
)
from ._panels import is_static
from ._rod import RodPicture, is_rod
from ._shapes import Shape, is_planar, paths, shapes_of, side_axes, surfaces
from ._solid import SolidPicture, is_solid

MOST_SNAPSHOTS = 7
# More cells than this, over all snapshots, only blot each other out.
CELL_BUDGET = 40_000
EVEN_FRAMES = 6
MOST_SERIES = 3
MOST_COMPONENTS = 8
TELLING_SERIES = ["segments", "particles", "impulse", "wall_residual"]


def draw(case: Case, title: str, sets: list[str] | None = None) -> Figure:
    if "update" in case.history:
        return _draw_losses(case, title)
    shapes = shapes_of(case, None if is_solid(case) or is_rod(case) else sets)
    panels = _series_panels(case)[:MOST_SERIES]
    if not (shapes or panels) or not len(case.time):
        cause = case.message or "its output has no positions and no series"
        raise RunError(f"case {case.number} has nothing to draw: {cause}")

    frames = sorted({round(frame) for frame in np.linspace(0, len(case.time) - 1, EVEN_FRAMES)})
    if picture := picture_of(case, frames, None, sets):
        return _draw_above_series(case, title, picture, [] if is_static(case) else panels)

    figure = headed_figure(case, title, (13, 7))
    has_side = bool(shapes) and not is_planar(case)
    heights = [2.2] * has_side + [1.0] * len(panels) or [1.0]
    grid = figure.add_gridspec(len(heights), 2, height_ratios=heights, width_ratios=[1, 1.25])
    if has_side:
        with rc_context({"grid.color": "0.88"}):
            space = figure.add_subplot(grid[:, 0], projection="3d", computed_zorder=False)
        _draw_shapes(figure, space, figure.add_subplot(grid[0, 1]), case, shapes)
    elif shapes:
        _draw_plane(figure, figure.add_subplot(grid[:, 0]), case, shapes)
    for row, names in enumerate(panels, start=has_side):
        _draw_series(figure.add_subplot(grid[row, 1] if shapes else grid[row, :]), case, names)
    return figure


def _draw_losses(case: Case, title: str) -> Figure:
    figure = headed_figure(case, title, (8, 5))
    axes = figure.add_subplot(xlabel="update", ylabel="loss", yscale="log")
    history = case.history
    names = [path.removesuffix("/loss") for path in history if path.endswith("/loss")]
    for k, name in enumerate(names):
        for curve, style, label in (("loss", "-", name), ("valid_loss", "--", f"{name}, held out")):
            if (losses := history.get(f"{name}/{curve}")) is not None:
                color = COLORS[k % len(COLORS)]
                axes.plot(history["update"], losses, style, marker=".", color=color, label=label)
    axes.legend()
    return figure


def _draw_above_series(
    case: Case,
    title: str,
    picture: FluidPicture | SolidPicture | RodPicture,
    panels: list[list[str]],
) -> Figure:
    heights = [picture.inches[1]] + [2.0] * bool(panels)
    width = max(picture.inches[0], 4 * len(panels))
    figure = headed_figure(case, title, (width, sum(heights) + 0.6))
    parts = figure.subfigures(len(heights), height_ratios=heights, squeeze=False)[:, 0]
    picture.draw(parts[0])
    for column, names in enumerate(panels, start=1):
        axes = parts[1].add_subplot(1, len(panels), column)
        if column == len(panels) and "best_return" in case.history:
            _draw_returns(axes, case)
        else:
            _draw_series(axes, case, names)
    return figure


def _draw_returns(axes: Axes, case: Case) -> None:
    for name in ("mean_return", "return", "best_return"):
        axes.plot(case.history["episodes"], case.history[name], label=name)
    axes.set(xlabel="episodes")
    axes.legend()


def _series_panels(case: Case) -> list[list[str]]:
    """The series that share each panel, the most telling first."""
    names = list(case.series)
    planes = [[n for n in names if n.startswith(kind)] for kind in ("circulation_", "crossing_")]
    telling = ["kinetic_energy", "density_error"] if is_fluid(case) else TELLING_SERIES
    if is_solid(case):
        probes = [name for name in names if name.startswith("displacement_")]
        telling = [*probes[:1], "elastic_energy", "kinetic_energy", "position", "shape", "action"]
    if is_rod(case):
        telling = ["reward", "max_tension", "elastic_energy", "kinetic_energy"]
    first = [name for name in telling if name in names]
    rest = [name for name in names if name not in first + planes[0] + planes[1]]
    return [panel for panel in planes if panel] + [[name] for name in first + rest]


def _draw_plane(figure: Figure, axes: Axes, case: Case, shapes: list[Shape]) -> None:
    """Points in the last frame, vortices coloured by their sign, and the paths of some."""
    last = len(case.time) - 1
    for shape in shapes:
        x, y = shape.cells(last)[:, 0, :2].T
        style: dict[str, Any] = {"s": dot_size(len(x)), "linewidths": 0, "zorder": 3}
        if (groups := shape.groups(last)) is not None:
            axes.scatter(x, y, c=group_colors(groups), **style)
        elif "velocity" in shape.values:
            speed = np.linalg.norm(shape.values["velocity"][last], axis=-1)
            dots = axes.scatter(x, y, c=speed, cmap="plasma", marker="s", **style)
            figure.colorbar(dots, ax=axes, label=f"speed at {shape.name} [m/s]", pad=0.02)
        else:
            axes.scatter(x, y, color=COLORS[3] if shape.moves else BODY_EDGE, **style)
        for group in paths(shape, 1):
            axes.plot(group[..., 0], group[..., 1], color="0.6", linewidth=0.6)
    axes.set(xlabel=AXIS_LABELS[0], ylabel=AXIS_LABELS[1], title=f"t = {case.time[last]:g} s")
    axes.set_aspect("equal", adjustable="datalim")
    _tidy(axes)


def _draw_shapes(
    figure: Figure, space: Axes3D, side: Axes, case: Case, shapes: list[Shape]
) -> None:
    time = case.time
    last = len(time) - 1
    # Where nothing travels, the side view is of the x-z plane.
    plane = list(side_axes(max(shapes, key=lambda shape: shape.moves), last) if last else (0, 2))
    clock = ScalarMappable(Normalize(time[0], time[-1]), SHADES)
    triangles = surfaces(case, last)
    draw_surface(side, triangles, plane)
    if len(triangles):
        space.add_collection(
            Poly3DCollection(triangles, facecolors=BODY_FACE, edgecolors=BODY_EDGE, linewidths=0.3)
        )
    drawn = [triangles.reshape(-1, 3)]
    for shape in shapes:
        frames = _snapshots(shape, last)
        for frame in frames:
            cells = shape.cells(frame)
            finite = np.isfinite(cells).all(axis=(1, 2))
            if not finite.any():
                continue
            groups = shape.groups(frame)
            colors = np.array(clock.to_rgba(np.full(len(cells), time[frame])))
            colors = colors if groups is None else group_colors(groups)
            colors[:, 3] = shape.opacities(frame)
            if shape.is_lines:
                _draw_lines(space, side, cells[finite], plane, colors[finite], len(frames))
            elif not shape.moves and "velocity" in shape.values:
                speed = np.linalg.norm(shape.values["velocity"][last], axis=-1)
                dots = _draw_dots(space, side, cells[finite, 0], plane, c=speed[finite])
                figure.colorbar(dots, ax=side, label=f"speed at {shape.name} [m/s]", pad=0.02)
            else:
                _draw_dots(space, side, cells[finite, 0], plane, color=colors[finite])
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
    if not shape.moves or shape.is_cloud:
        return [last]
    count = np.clip(CELL_BUDGET // max(len(shape.cells(0)), 1), 2, MOST_SNAPSHOTS)
    return sorted({round(frame) for frame in np.linspace(0, last, count)})


def _draw_lines(
    space: Axes3D, side: Axes, cells: Array, plane: list[int], colors: Array, snapshots: int
) -> None:
    width = float(np.clip(120 / np.sqrt(len(cells) * snapshots + 1), 0.4, 2.0))
    space.add_collection(Line3DCollection(cells, colors=colors, linewidths=width, capstyle="round"))
    projected = list(cells[:, :, plane])
    side.add_collection(LineCollection(projected, colors=colors, linewidths=0.6 * width))


def _draw_dots(
    space: Axes3D, side: Axes, points: Array, plane: list[int], **paint: Array
) -> ScalarMappable:
    style: dict[str, Any] = {"s": dot_size(len(points)), "linewidths": 0, **paint}
    if "c" in paint:
        style["cmap"] = "plasma"
    space.scatter(*points.T, depthshade=False, **style)
    return side.scatter(*points[:, plane].T, zorder=3, **style)


def _draw_paths(side: Axes, shape: Shape, plane: list[int]) -> None:
    groups = paths(shape, plane[1])
    for number, group in enumerate(groups):
        x, y = group[..., plane[0]], group[..., plane[1]]
        color = COLORS[number] if len(groups) > 1 else COLORS[1]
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
    space.set_box_aspect(size, zoom=0.8)
    space.view_init(elev=16, azim=-55)


def _draw_series(axes: Axes, case: Case, names: list[str]) -> None:
    time = case.time
    values = np.hstack([case.series[name].reshape(len(time), -1) for name in names])
    values = values[:, :MOST_COMPONENTS]
    count = values.shape[1]
    is_vector = count == 3 or (count == 2 and (is_fluid(case) or is_solid(case)))
    title, labels = names[0], list("xyz" if is_vector else map(str, range(count)))
    if len(names) > 1:
        title, labels = title.partition("_")[0], [name.partition("_")[2] for name in names]
    for label, column in zip(labels, values.T, strict=False):
        axes.plot(time, column, label=label, marker="o" if len(time) == 1 else "")
    axes.set(xlabel="time [s]", ylabel=f"{title}\n[{case.units[f'series/{names[0]}']}]")
    if count > 1:
        axes.legend(
            loc="lower right", bbox_to_anchor=(1, 1), ncols=count, frameon=False, borderaxespad=0
        )
    _tidy(axes)


def _tidy(axes: Axes) -> None:
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(color="0.92")
    axes.set_axisbelow(True)
