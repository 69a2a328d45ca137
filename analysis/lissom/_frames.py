"""Chosen frames of one case side by side, each seen along the axes."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import Normalize
from matplotlib.figure import Figure

from ._case import Array, Case
from ._files import RunError
from ._fluid import FluidPicture, is_fluid
from ._paint import AXIS_LABELS, SHADES, dot_size, draw_surface, group_colors, headed_figure
from ._rod import RodPicture, is_rod
from ._shapes import Shape, is_planar, shapes_of, surfaces
from ._solid import SolidPicture, is_solid

PANEL_INCHES = 3.4


def picture_of(
    case: Case, frames: list[int], views: list[str] | None, sets: list[str] | None
) -> FluidPicture | SolidPicture | RodPicture | None:
    """For the cases that have a picture of their own."""
    if is_fluid(case):
        return FluidPicture(case, frames, views, sets)
    if is_solid(case) and sets != ["nodes"]:
        return SolidPicture(case, frames, views, sets)
    if is_rod(case):
        return RodPicture(case, frames, views, sets)
    return None


def draw_frames(
    case: Case, title: str, frames: list[int], views: list[str] | None, sets: list[str] | None
) -> Figure:
    """A column for each frame, and a row for each view: "xz" has x to the right and z up."""
    count = len(case.time)
    if beyond := [frame for frame in frames if not -count <= frame < count]:
        raise RunError(f"case {case.number} has {count} frames, so no frame {beyond[0]}")
    frames = [frame % count for frame in frames]
    if picture := picture_of(case, frames, views, sets):
        figure = headed_figure(case, title, (picture.inches[0], picture.inches[1] + 0.6))
        picture.draw(figure)
        return figure
    shapes = shapes_of(case, sets)
    if not shapes:
        raise RunError(f"case {case.number} has nothing to draw: its output has no positions")
    views = views or (["xy"] if is_planar(case) else ["xy", "xz"])
    planes = [["xyz".index(letter) for letter in view] for view in views]

    low, high = _bounds(case, shapes, frames)
    size = high - low
    aspects = np.clip([size[up] / size[right] for right, up in planes], 0.2, 2.5)
    width = PANEL_INCHES / np.sqrt(aspects.max())
    figure = headed_figure(
        case, title, (width * len(frames) + 1, width * aspects.sum() + 0.5 * len(planes) + 0.7)
    )
    grid = figure.subplots(
        len(planes), len(frames), squeeze=False, sharey="row", height_ratios=aspects
    )
    for row, (right, up) in zip(grid, planes, strict=True):
        depth = 3 - right - up
        for axes, frame in zip(row, frames, strict=True):
            draw_surface(axes, surfaces(case, frame), [right, up])
            for shape in shapes:
                _draw_shape(axes, shape, frame, [right, up], Normalize(low[depth], high[depth]))
            axes.set(xlim=(low[right], high[right]), ylim=(low[up], high[up]), aspect="equal")
            axes.set_xlabel(AXIS_LABELS[right])
        row[0].set_ylabel(AXIS_LABELS[up])
    for axes, frame in zip(grid[0], frames, strict=True):
        axes.set_title(f"t = {case.time[frame]:g} s")
    return figure


def _bounds(case: Case, shapes: list[Shape], frames: list[int]) -> tuple[Array, Array]:
    """Of all that is drawn, with a margin, and never flat."""
    cells = [shape.cells(frame) for shape in shapes for frame in frames]
    cells += [surfaces(case, frame) for frame in frames]
    points = np.concatenate([some.reshape(-1, 3) for some in cells])
    points = points[np.isfinite(points).all(axis=1)]
    low, high = (points.min(axis=0), points.max(axis=0)) if len(points) else np.zeros((2, 3))
    half = 0.53 * np.maximum(high - low, 0.2 * (high - low).max() or 1.0)
    return (low + high) / 2 - half, (low + high) / 2 + half


def _draw_shape(axes: Axes, shape: Shape, frame: int, plane: list[int], depths: Normalize) -> None:
    """Coloured by group, or else by the coordinate that the view hides."""
    cells = shape.cells(frame)
    shown = np.flatnonzero(np.isfinite(cells).all(axis=(1, 2)))
    if not len(shown):
        return
    depth = cells[shown, :, 3 - sum(plane)].mean(axis=1)
    groups = shape.groups(frame)
    colors = SHADES(depths(depth)) if groups is None else group_colors(groups[shown])
    colors[:, 3] *= shape.opacities(frame)[shown]
    # The viewer is on the side of right x up, and what is nearest is drawn last.
    order = np.argsort(depth if (plane[1] - plane[0]) % 3 == 1 else -depth)
    projected = cells[shown[order]][:, :, plane]
    if shape.is_lines:
        width = float(np.clip(40 / np.sqrt(len(shown)), 0.5, 1.6))
        axes.add_collection(
            LineCollection(list(projected), colors=colors[order], linewidths=width, zorder=2)
        )
    else:
        size = dot_size(len(shown)) / 3
        x, y = projected[:, 0].T
        axes.scatter(x, y, s=size, c=colors[order], linewidths=0, zorder=3)
