"""Datasets of particle fluids written with h5py alone, for scenes that no solver would give."""

import itertools
import json

import h5py
import numpy as np

from analysis.written_runs import create, put, write_frames

SPACING = 0.125


def tank_walls(low, high, periodic):
    """The centres of three layers of cells outside the tank."""
    layers = np.where(periodic, 0, 3)
    cells = np.rint((high - low) / SPACING).astype(int)
    grid = np.array(list(itertools.product(*map(range, -layers, cells + layers))))
    return low + SPACING * (grid[((grid < 0) | (grid >= cells)).any(axis=1)] + 0.5)


def fluid(seed=0, *, count=5, steps=range(0, 80, 10), dim=2, periodic=(), tank=True, paddle=0):
    """The arrays of a case by path: particles that wander in a tank from -1 to 0.5."""
    random = np.random.default_rng(seed)
    low, high, wraps = np.full(dim, -1.0), np.full(dim, 0.5), np.isin(range(dim), periodic)
    time = 0.5 * np.array(steps)[:, None, None]
    phase = random.uniform(0, 7, (count, dim)) + random.uniform(0.02, 0.05, (count, dim)) * time
    position = np.where(
        wraps, low + (phase + 0.5 * np.sin(phase)) % 1.5, -0.25 + 0.7 * np.sin(phase)
    )
    arrays = {
        "step": np.array(steps),
        "fields/particles/position": position,
        "fields/particles/velocity": random.normal(size=position.shape),
        "constants/domain/spacing": [SPACING],
        "constants/domain/viscosity": [0.01],
        "constants/domain/periodic": wraps.astype(np.uint8),
        "constants/forces/gravity": -9.81 * np.eye(dim)[-1],
        "constants/forces/drag": [0.0],
        "series/kinetic_energy": time[:, 0, 0] ** 2,
    }
    if tank:
        arrays |= {"constants/domain/min": low, "constants/domain/max": high}
    if tank and not wraps.all():
        walls = tank_walls(low, high, wraps)
        arrays["constants/walls/position"] = walls
        arrays["constants/walls/body"] = np.full(len(walls), -1)
    if paddle:
        start = random.uniform(-0.5, 0, (paddle, dim))
        arrays["fields/moving_walls/position"] = start + 0.001 * time
        arrays["constants/moving_walls/body"] = np.zeros(paddle, np.int64)
    return arrays


def with_moving_tank(arrays, velocity):
    arrays = dict(arrays)
    shifts = 0.5 * arrays["step"][:, None, None] * np.array(velocity)
    arrays["fields/moving_walls/position"] = arrays.pop("constants/walls/position") + shifts
    arrays["constants/moving_walls/body"] = arrays.pop("constants/walls/body")
    return arrays


def write_fluids(folder, cases, splits=None, extras=None):
    """A dataset of `cases`, where those in no split failed. `extras` has more cases by name."""
    splits = splits or {"train": range(len(cases))}
    failed = [n for n in range(len(cases)) if all(n not in some for some in splits.values())]
    with create(folder / "dataset.h5") as index:
        for number, arrays in enumerate(cases):
            name, path = f"shards/{number:06d}-{number:06d}.h5", f"/cases/{number:06d}"
            with create(folder / name) as shard:
                _write_case(shard.create_group(path), arrays, number in failed)
            index[path] = h5py.ExternalLink(name, path)
        index["index/frames"] = index["index/even_frames"] = [len(c["step"]) for c in cases]
        for name, numbers in splits.items():
            index[f"splits/{name}"] = np.array(numbers, dtype=np.int64)
    for name, more in (extras or {}).items():
        write_fluids(folder / "extra" / name, more, {name: range(len(more))})
    manifest = {"format_version": 1, "config": "", "inputs": {}, "build": "", "device_model": ""}
    manifest |= {"first_sample_by_case": False, "failed": failed}
    manifest["children"] = [f"extra/{name}" for name in extras or {}]
    (folder / "manifest.json").write_text(json.dumps(manifest))
    return folder


def _write_case(group, arrays, failed):
    write_frames(group, arrays["step"], "failed" if failed else "ok")
    for path, values in arrays.items():
        if path != "step":
            put(group, path, values, "1")
    for path in ("fields/particles", "fields/moving_walls", "constants/walls"):
        if path in group:
            group[path].attrs.update(cell="vertex", points="position")


def without(arrays, path):
    return {name: values for name, values in arrays.items() if name != path}
