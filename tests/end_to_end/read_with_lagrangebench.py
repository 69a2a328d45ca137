"""Saves all that LagrangeBench's dataset class gives: FOLDER SPLIT BACKEND OUTPUT.npz"""

import importlib.util
import sys
import types

import jax
import numpy as np

# The package's __init__ imports all its networks, and wget only fetches its own datasets.
package = importlib.util.find_spec("lagrangebench")
sys.modules["lagrangebench"] = importlib.util.module_from_spec(package)
sys.modules["wget"] = types.ModuleType("wget")
data = importlib.import_module("lagrangebench.data")

folder, split, backend, output = sys.argv[1:]
# Either way an item is a history of six frames and one more.
dataset = data.H5Dataset(
    split, folder, "lissom", 6, extra_seq_length=int(split != "train"), nl_backend=backend
)
positions, particle_types = zip(*(dataset[i] for i in range(len(dataset))), strict=True)
force = jax.vmap(dataset.external_force_fn)(positions[0][:, 0])
np.savez(output, positions=positions, types=particle_types, force=force)
