"""Reads exported training sets with h5py and NumPy, and says what they should hold."""

import json
from pathlib import Path

import h5py
import numpy as np
from programs import lissom

FORMATS = ["lagrangebench", "gns"]
# Of the fluid, of still walls, of moving walls, and of padding.
TYPES = {"lagrangebench": [0, 1, 2, -1], "gns": [5, 3, 3, 3]}


def export(form, *options, run="out", to="set", expect=0):
    """Returns the warnings or the error."""
    return lissom("export", run, "--format", form, "-o", to, *options, expect=expect).stderr


def metadata(folder="set"):
    return json.loads((Path(folder) / "metadata.json").read_text())


def trajectories(form, split, folder="set"):
    """(position, particle_type) of each."""
    if form == "gns":
        with np.load(Path(folder) / f"{split}.npz", allow_pickle=False) as file:
            assert list(file) == ["gns_data"]
            return [(position, types) for position, types in file["gns_data"]]
    with h5py.File(Path(folder) / f"{split}.h5") as file:
        assert list(file) == [f"{number:05d}" for number in range(len(file))]
        return [(group["position"][()], group["particle_type"][()]) for group in file.values()]


def particles_of(case, form, origin=0.0):
    """Positions [T, N, D] and types [N] from a stored case, or from its arrays by path."""
    fluid = np.asarray(case["fields/particles/position"], float)
    frames, _, dim = fluid.shape
    walls = np.asarray(case.get("constants/walls/position", np.zeros((0, dim))))
    moving = np.asarray(case.get("fields/moving_walls/position", np.zeros((frames, 0, dim))))
    parts = [fluid, np.broadcast_to(walls, (frames, *walls.shape)), moving]
    types = np.repeat(TYPES[form][:3], [part.shape[1] for part in parts])
    return (np.concatenate(parts, axis=1) - origin).astype(np.float32), types


def assert_holds(form, split, cases, folder="set"):
    """Bit for bit, but for padding at the end and a last frame off the grid."""
    origin = metadata(folder)["lissom"].get("origin", 0.0)
    for (position, types), case in zip(trajectories(form, split, folder), cases, strict=True):
        expected, expected_types = particles_of(case, form, origin)
        steps, count = np.asarray(case["step"]), len(expected_types)
        assert (position.dtype, types.dtype) == (np.float32, np.int64)
        np.testing.assert_array_equal(position[:, :count], expected[steps % steps[1] == 0])
        assert types.tolist() == [*expected_types, *[TYPES[form][3]] * (len(types) - count)]


def assert_statistics(form, splits, folder="set"):
    """Recomputed from the exported positions, they agree to 1e-5 of the deviation."""
    facts = metadata(folder)
    size = np.diff(facts["bounds"])[:, 0]
    wraps = any(facts.get("periodic_boundary_conditions", []))
    first, second = [], []
    for split in splits:
        for position, types in trajectories(form, split, folder):
            moved = np.diff(position[:, types == TYPES[form][0]].astype(float), axis=0)
            # As LagrangeBench does it: along all axes or along none.
            moved = (moved + size / 2) % size - size / 2 if wraps else moved
            first.append(moved.reshape(-1, len(size)))
            second.append(np.diff(moved, axis=0).reshape(-1, len(size)))
    for name, rows in (("vel", np.concatenate(first)), ("acc", np.concatenate(second))):
        deviation = rows.std(axis=0)
        assert (np.abs(facts[f"{name}_mean"] - rows.mean(axis=0)) < 1e-5 * deviation).all()
        assert (np.abs(facts[f"{name}_std"] - deviation) < 1e-5 * deviation).all()
