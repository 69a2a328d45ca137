"""What the pictures share."""

import textwrap

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import ListedColormap, to_rgba_array
from matplotlib.figure import Figure

from ._case import Array, Case

AXIS_LABELS = ["x [m]", "y [m]", "z [m]"]
COLORS = ["#d1495b", "#30343f", "#edae49", "#00798c", "#8e6c8a", "#66a182", "#a44a3f", "#888"]
# Without viridis's last yellows, which vanish on white.
SHADES = ListedColormap(colormaps["viridis"](np.linspace(0, 0.9, 256)))
OBLIQUE = "oblique"
BODY_FACE = "0.85"
BODY_EDGE = "0.65"


def headed_figure(case: Case, title: str, inches: tuple[float, float]) -> Figure:
    figure = Figure(figsize=inches, dpi=130, layout="constrained")
    if case.status != "ok":
        title += "\n" + textwrap.shorten(f"{case.status}: {case.message}", 130)
    figure.suptitle(title, fontsize=14, parse_math=False)
    return figure


def view_basis(view: str) -> Array:
    """The directions to the right, up, and toward the viewer."""
    if view == OBLIQUE:
        turn, tilt = np.radians([28, 22])
        right = np.array([np.cos(turn), np.sin(turn), 0])
        up = np.cos(tilt) * np.array([0, 0, 1]) + np.sin(tilt) * np.cross([0, 0, 1], right)
    else:
        right, up = (np.eye(3)["xyz".index(letter)] for letter in view)
    return np.array([right, up, np.cross(right, up)])


def group_colors(groups: Array) -> Array:
    return np.take(to_rgba_array(COLORS), groups, axis=0, mode="wrap")


def dot_size(count: int) -> float:
    return float(np.clip(8000 / (count + 1), 1, 30))


def draw_surface(axes: Axes, triangles: Array, plane: list[int]) -> None:
    """Behind everything else, with the faces nearest to the viewer on top."""
    if not len(triangles):
        return
    depth = triangles[:, :, 3 - sum(plane)].mean(axis=1)
    order = np.argsort(depth if (plane[1] - plane[0]) % 3 == 1 else -depth)
    faces = list(triangles[order][:, :, plane])
    axes.add_collection(
        PolyCollection(faces, facecolors=BODY_FACE, edgecolors=BODY_EDGE, linewidths=0.3, zorder=1)
    )
