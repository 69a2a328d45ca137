"""What a camera or a tracker would record of simulated rods, as input for `identify`."""

import csv
import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.image import imsave

from ._case import Array, Case
from ._files import RunError
from ._run import Run


@dataclass(frozen=True)
class Camera:
    """The keys of a camera in a config."""

    width: int
    height: int
    field_of_view_deg: float
    position: list[float]
    look_at: list[float]
    up: list[float]

    def rays(self, shift: Array) -> Array:
        """[height, width, 3], the unit vectors through the pixels, each shifted in the picture."""
        ahead = np.subtract(self.look_at, self.position)
        right = np.cross(ahead, self.up)
        if not np.linalg.norm(right) > 0:
            raise RunError("the camera looks along --up, or at its own position")
        ahead, right = ahead / np.linalg.norm(ahead), right / np.linalg.norm(right)
        focal = self.height / 2 / np.tan(np.radians(self.field_of_view_deg) / 2)
        v, u = np.indices((self.height, self.width))[..., None]
        rays = (
            focal * ahead
            + (u - (self.width - 1) / 2 + shift[0]) * right
            + (v - (self.height - 1) / 2 + shift[1]) * np.cross(ahead, right)
        )
        return np.asarray(rays / np.linalg.norm(rays, axis=-1, keepdims=True))


def _meets_cylinder(rays: Array, start: Array, end: Array, radius: float) -> Array:
    """For rays from the origin, and flat ends."""
    length = np.linalg.norm(end - start)
    axis = (end - start) / length
    aside = start - (start @ axis) * axis
    along = rays @ axis
    square = np.maximum(1 - along**2, 1e-12)
    # How far each ray goes to its nearest point to the axis, and then until it leaves the tube.
    nearest = rays @ aside / square
    chord = (radius**2 - aside @ aside) / square + nearest**2
    half = np.sqrt(np.maximum(chord, 0))
    height = nearest * along - start @ axis - length / 2
    return np.asarray(
        (chord > 0) & (nearest > 0) & (np.abs(height) < length / 2 + half * np.abs(along))
    )


def cast(case: Case, frame: int, eye: Array, rays: Array) -> Array:
    """Which rays meet a rod: its edges as cylinders, with balls where they join."""
    points = case.fields["vertices/position"][frame] - eye
    ends, radii = case.constants["edges/connectivity"], case.constants["edges/radius"]
    tips = points[np.bincount(ends.ravel()) == 1]
    flat = rays.reshape(-1, 3)
    met = np.zeros(len(flat), dtype=bool)
    for (start, end), radius in zip(points[ends], radii, strict=True):
        near = np.flatnonzero(_meets_ball(flat, start, np.linalg.norm(end - start) + radius))
        met[near] |= _meets_cylinder(flat[near], start, end, radius)
        if (np.linalg.norm(tips - start, axis=1) >= radius).all():
            met[near] |= _meets_ball(flat[near], start, radius)
    return met.reshape(rays.shape[:-1])


def _meets_ball(rays: Array, center: Array, radius: Any) -> Array:
    outside = center @ center - radius**2
    return np.asarray(rays @ center > (np.sqrt(outside) if outside > 0 else -np.inf))


def _rods_of(run: Run) -> Case:
    case = run[0]
    if len(run) > 1 or "vertices/rod" not in case.constants:
        raise RunError(f"{run.folder} is not a single case of rods")
    if "vertices/position" not in case.fields or len(case.time) < 2:
        raise RunError(f"{run.folder} has no vertices/position after the first frame")
    return case


def _write_config(run: Run, folder: Path, key: str, items: list[dict[str, Any]]) -> None:
    scene = os.path.relpath((run.folder / "config.yaml").resolve(), folder.resolve())
    config = {"extends": scene, "identify": {key: items}}
    (folder / "identify.yaml").write_text(json.dumps(config, indent=2) + "\n")


def write_masks(
    run: Run, folder: Path, camera: Camera, shake: float, speckle: float, seed: int
) -> None:
    """A PNG for each frame after the first in which the camera sees a rod."""
    case = _rods_of(run)
    random = np.random.default_rng(seed)
    masks = []
    for frame, time in enumerate(case.time[1:], start=1):
        rays = camera.rays(random.normal(0, shake, 2))
        mask = cast(case, frame, np.array(camera.position), rays)
        if not mask.any():
            continue
        mask ^= random.random(mask.shape) < speckle
        masks.append({"time": round(float(time), 12), "file": f"mask_{frame:04d}.png"})
        folder.mkdir(parents=True, exist_ok=True)
        imsave(folder / f"mask_{frame:04d}.png", mask, cmap="gray", vmin=0, vmax=1)
    if not masks:
        raise RunError("the camera sees no rod in any frame")
    _write_config(run, folder, "views", [{"camera": vars(camera), "masks": masks}])


def write_tracks(
    run: Run, folder: Path, markers: int, noise: float, missing: float, seed: int
) -> None:
    """A table for each rod, of markers that divide it evenly, in each frame after the first."""
    case = _rods_of(run)
    random = np.random.default_rng(seed)
    owners, ends = case.constants["vertices/rod"], case.constants["edges/connectivity"]
    shares = np.arange(1, markers + 1) / markers
    folder.mkdir(parents=True, exist_ok=True)
    tracks = []
    for rod in range(owners.max() + 1):
        edges = owners[ends[:, 0]] == rod
        vertices = np.append(ends[edges, 0], ends[edges, 1][-1])
        arcs = np.append(0, np.cumsum(case.constants["edges/rest_length"][edges]))
        tracks.append({"rod": rod, "file": f"rod_{rod}.csv"})
        with (folder / f"rod_{rod}.csv").open("w", newline="") as file:
            table = csv.writer(file, lineterminator="\n")
            table.writerow(["t", "at", "x", "y", "z"])
            for frame, time in enumerate(case.time[1:], start=1):
                points = case.fields["vertices/position"][frame][vertices]
                for share in shares:
                    seen = [np.interp(share * arcs[-1], arcs, x) for x in points.T]
                    cells = [f"{x:.9g}" for x in seen + random.normal(0, noise, 3)]
                    is_lost = random.random() < missing
                    table.writerow(
                        [f"{time:.12g}", f"{share:.9g}", *([""] * 3 if is_lost else cells)]
                    )
    _write_config(run, folder, "tracks", tracks)
