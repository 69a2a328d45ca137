"""Runs `lissom-view`, and writes small cases for it to draw."""

import io
from contextlib import redirect_stderr, redirect_stdout

import numpy as np
from PIL import Image

from analysis.written_runs import create, put, write_frames, write_segments
from lissom.__main__ import main


def view(*arguments):
    """The exit code and the errors."""
    errors = io.StringIO()
    with redirect_stderr(errors), redirect_stdout(io.StringIO()):
        try:
            code = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            code = stop.code
    return code, errors.getvalue()


def pixels(path):
    with Image.open(path) as picture:
        return np.asarray(picture.convert("RGB")).astype(int)


def is_coloured(image):
    return np.ptp(np.asarray(image)[..., :3].astype(int), axis=-1) > 50


def write_rings(folder, radii, frames, segments=16):
    """Rings about the y axis, each moving along it by its radius per frame."""
    angle = 2 * np.pi * np.arange(segments + 1) / segments
    circles = np.array(
        [
            [r * np.stack([np.cos(angle), t + 0 * angle, np.sin(angle)], axis=1) for r in radii]
            for t in range(frames)
        ]
    )
    file = create(folder / "trajectory.vtkhdf")
    write_frames(file, range(frames))
    start, end = (part.reshape(frames, -1, 3) for part in (circles[:, :, :-1], circles[:, :, 1:]))
    write_segments(file, start, end)
    return file


def write_points(file, name, position, **values):
    put(file, f"fields/{name}/position", position, "m")
    for key, value in values.items():
        put(file, f"fields/{name}/{key}", value, "1")
    file[f"fields/{name}"].attrs.update(cell="vertex", points="position")


def write_arrays(folder, frames, arrays):
    """`arrays` has each path's values and units."""
    with create(folder / "trajectory.vtkhdf") as file:
        write_frames(file, range(frames))
        for path, (values, units) in arrays.items():
            put(file, path, values, units)
    return folder


def write_beam(folder, points, radius=0.01, **more):
    """One rod through points [T, N, 3]."""
    count = np.shape(points)[1]
    arrays = {
        "fields/vertices/position": (points, "m"),
        "constants/vertices/rod": (np.zeros(count, int), "1"),
        "constants/edges/connectivity": (np.arange(count - 1)[:, None] + [0, 1], "1"),
        "constants/edges/radius": (np.full(count - 1, radius), "m"),
    }
    arrays |= {f"fields/edges/{name}": values for name, values in more.items()}
    return write_arrays(folder, len(points), arrays)


def drawn_points(axes, chosen=is_coloured):
    """[N, 2], in the axes' metres, of the pixels of its picture that `chosen` picks."""
    (image,) = axes.images
    values = np.asarray(image.get_array())
    left, right, bottom, top = image.get_extent()
    shares = (np.argwhere(chosen(values) & (values[..., 3] > 0)) + 0.5) / values.shape[:2]
    return [left, top] + shares[:, ::-1] * [right - left, bottom - top]
