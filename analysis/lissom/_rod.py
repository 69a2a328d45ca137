"""Frames of rods, coloured by tension, among their bodies, grippers and particles."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import PolyCollection
from matplotlib.colors import LinearSegmentedColormap, Normalize, to_rgb
from matplotlib.figure import Figure, SubFigure

from ._case import Array, Case
from ._paint import COLORS
from ._panels import Panels, chosen_sets
from ._shapes import in_space, surfaces

TENSION = "edges/tension"
TENSIONS = LinearSegmentedColormap.from_list("tension", ["#2f7fb8", "#f6b53d", "#c4202d"])
# No rod or particle is drawn thinner than this share of the scene.
LEAST_RADIUS = 0.003
# Every patch has this many corners, so that one array holds all and they can be sorted by depth.
CORNERS = 12
_ANGLES = np.linspace(-np.pi / 2, np.pi / 2, CORNERS // 2)


def is_rod(case: Case) -> bool:
    return "vertices/rod" in case.constants and "vertices/position" in case.fields


def _capsules(starts: Array, ends: Array, radii: Array) -> Array:
    """[N, CORNERS, 3], the outlines of capsules in a view, with the depth of their middles."""
    along = (ends - starts)[:, :2]
    heading = np.arctan2(along[:, 1], along[:, 0])[:, None]
    angles = np.hstack([heading + _ANGLES, heading + _ANGLES + np.pi])
    rim = radii[:, None, None] * np.stack([np.cos(angles), np.sin(angles), 0 * angles], axis=-1)
    return np.asarray(np.repeat(np.stack([ends, starts], axis=1), CORNERS // 2, axis=1) + rim)


class RodPicture(Panels):
    def __init__(
        self, case: Case, frames: list[int], views: list[str] | None, sets: list[str] | None
    ) -> None:
        known = ["vertices", "edges"]
        known += [name for name in ("grippers", "particles") if f"{name}/position" in case.fields]
        self._sets = chosen_sets(
            case, sets, known + ["bodies"] * ("bodies/faces" in case.constants)
        )
        rods = np.concatenate([in_space(case.fields["vertices/position"][t]) for t in frames])
        points = [rods]
        if "particles" in self._sets:
            points += [case.fields["particles/position"][t] for t in frames]
        if "bodies" in self._sets:
            points += [surfaces(case, t).reshape(-1, 3) for t in frames]
        super().__init__(case, frames, views, np.concatenate(points), is_flat=False)
        self._least = LEAST_RADIUS * float(np.ptp(self._points, axis=0).max())

    def draw(self, figure: Figure | SubFigure) -> None:
        case = self._case
        tensions = np.zeros((len(self._frames), len(case.constants["edges/radius"])))
        if TENSION in case.fields:
            tensions[:] = [case.fields[TENSION][t] for t in self._frames]
        tensions = np.nan_to_num(tensions, posinf=0, neginf=0)
        low, high = np.quantile(tensions, [0.005, 0.995])
        scale = ScalarMappable(Normalize(low, high if high > low else low + 1), TENSIONS)
        for axes, place, basis in self._lay_out(figure):
            colors = np.array(scale.to_rgba(tensions[place]))[:, :3]
            self._draw_scene(axes, self._frames[place], basis, colors)
        if TENSION in case.fields:
            figure.colorbar(scale, ax=figure.axes, label="tension [N]", pad=0.01, aspect=30)

    def _draw_scene(self, axes: Axes, frame: int, basis: Array, colors: Array) -> None:
        case = self._case
        patches = [(np.zeros((0, CORNERS, 3)), np.zeros((0, 3)))]
        if {"vertices", "edges"} & set(self._sets):
            seen = case.fields["vertices/position"][frame] @ basis.T
            starts, ends = seen[case.constants["edges/connectivity"].T]
            radii = np.maximum(case.constants["edges/radius"], self._least)
            patches.append((_capsules(starts, ends, radii), colors))
        if "particles" in self._sets:
            seen = case.fields["particles/position"][frame] @ basis.T
            radii = np.maximum(0.6 * np.cbrt(case.constants["particles/volume"]), self._least)
            paints = np.array([to_rgb(color) for color in COLORS])
            owners = (case.constants["particles/body"] + 2) % len(paints)
            patches.append((_capsules(seen, seen, radii), paints[owners]))
        if "bodies" in self._sets:
            corners = surfaces(case, frame) @ basis.T
            normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
            front = normals[:, 2] > 0
            lit = normals[front] @ [-0.3, 0.6, 0.74] / np.linalg.norm(normals[front], axis=1)
            greys = np.outer(0.55 + 0.3 * np.clip(lit, 0, 1), [1, 1, 1])
            patches.append((np.repeat(corners[front], CORNERS // 3, axis=1), greys))
        outlines, fills = (np.concatenate(part) for part in zip(*patches, strict=True))
        shown = np.flatnonzero(np.isfinite(outlines).all(axis=(1, 2)))
        shown = shown[np.argsort(outlines[shown, :, 2].mean(axis=1), kind="stable")]
        axes.add_collection(
            PolyCollection(
                list(outlines[shown, :, :2]),
                facecolors=fills[shown],
                edgecolors=0.8 * fills[shown],
                linewidths=0.3,
                zorder=2,
            )
        )
        if "grippers" in self._sets:
            x, y, _ = np.moveaxis(case.fields["grippers/position"][: frame + 1] @ basis.T, -1, 0)
            axes.plot(x, y, color="0.35", linewidth=0.7, zorder=3)
            axes.plot(x[-1], y[-1], "s", color="black", markersize=4, zorder=3)
