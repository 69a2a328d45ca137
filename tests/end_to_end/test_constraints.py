"""Learning a constraint as a user runs it: the data that it reads, and what it stores."""

import json
import signal
from pathlib import Path

import h5py
import numpy as np
import pytest
from programs import (
    EXAMPLES,
    assert_same_data,
    counters,
    ended,
    lissom,
    results,
    started,
    wait_for,
    write,
)

from lissom import open_run
from lissom._plot import draw

SMALL = ["time.steps=6", "sweep.samples=4", "dataset.split={train: 0.5, valid: 0.5, test: 0}"]
BENCH = (
    "lagrangebench={metadata: lb/metadata.json, train: lb/train.h5, valid: lb/valid.h5, "
    "gravity: [0, -5]}"
)

# A paddle stirs a layer of fluid that flows round a periodic tank.
CHANNEL = """
kind: pbf
time: {dt: 0.01, steps: 6}
output: {every: 1, fields: [particles/position, particles/predicted, moving_walls/position]}
spacing: 0.1
kernel: poly6_spiky
gravity: [0, -5]
viscosity: 0.2
tank: {min: [0, 0], max: [0.8, 1], periodic: [x]}
blocks: [{min: [0, 0], max: [0.8, 0.4], jitter: 0.1, velocity: [2, 0]}]
obstacles:
  - shape: {box: {center: [0.4, 0.56], size: [0.2, 0.2]}}
    motion: {oscillate: {amplitude: [0.1, 0], period: 1}}
sweep: {samples: 2}
dataset: {split: {train: 0.5, valid: 0.5, test: 0}}
"""


def record(config, *overrides, to="data"):
    lissom("run", config, *overrides, "-o", to, "--threads", 1)


def record_blobs(*overrides):
    record(EXAMPLES / "blob_dataset.yaml", *SMALL, *overrides)


def record_channel(*overrides, to="data"):
    record(write("channel.yaml", CHANNEL), *overrides, to=to)


def train(folder, *overrides, threads=1, **options):
    config = "{kind: constraint, data: data/dataset.h5, model: abstract, training: {updates: 2}}"
    write("learn.yaml", config)
    return lissom("run", "learn.yaml", *overrides, "-o", folder, "--threads", threads, **options)


def metric(folder, name):
    return float(results(folder)[0][name])


def refusal(*overrides):
    message = train("run", *overrides, expect=2).stderr
    assert not Path("run").exists()
    return message


def test_positions_and_forces_give_the_solvers_own_prediction():
    record_blobs()
    train("stored", "prediction=stored")
    train("positions")
    with open_run("data") as run:
        cases = [run[number] for number in run.splits["valid"]]
        moves = np.array(
            [c.fields["particles/position"][:] - c.fields["particles/predicted"][:] for c in cases]
        )
    assert metric("stored", "unprojected_loss") == pytest.approx(abs(moves[:, 1:]).mean() / 0.1)
    # A known viscosity goes through a table, which is within 1e-4 of Poly6.
    expected = abs(moves[:, 2:]).mean() / 0.1
    assert metric("positions", "unprojected_loss") == pytest.approx(expected, rel=1e-4)


def test_training_sees_walls_and_periods_as_the_solver_does():
    record_channel()
    idle = ["model=viscosity", "training={updates: 1, rate: 1e-300}"]
    train("first", *idle)
    record_channel("constraint.file=first/trajectory.vtkhdf", "viscosity=null", to="own")
    train("again", *idle, "data=own/dataset.h5")
    assert metric("first", "error") > 0.1
    assert metric("again", "error") < 1e-9


def test_the_lagrangebench_layout_gives_the_errors_of_the_dataset():
    record_channel()
    lissom("export", "data", "--format", "lagrangebench", "-o", "lb")
    train("ours")
    assert "centre of mass" not in train("theirs", BENCH, "lagrangebench.viscosity=0.2").stderr
    # That layout has single precision.
    for name in ("unprojected_loss", "untrained_error"):
        assert metric("theirs", name) == pytest.approx(metric("ours", name), rel=1e-3)


def test_python_opens_the_tables_and_the_networks_behind_them():
    record_blobs()
    train("run", "model=gnn_two_layer")
    with open_run("run") as run:
        constraint, networks = run[0].constraint, run[0].networks
        assert len(draw(run[0], "").axes[0].lines) == 2
    assert (constraint.model, constraint.structure) == ("gnn_two_layer", "two_layer")
    assert constraint.settings["kernel_radius"] == 0.25
    assert constraint.node["out_weights"].shape == (8, 32)

    q = np.linspace(0, 0.9, 10)
    kernel = networks["kernel"]
    y = (q[:, None] - kernel.input_scaling.mean) / kernel.input_scaling.deviation
    for weight, bias in kernel.layers:
        x = y @ weight.T + bias
        y = x / (1 + np.exp(-x))
    bell = np.log1p(np.exp(x[:, 0] * kernel.output_scaling.deviation)) * (1 - q**2) ** 2
    table = constraint.evaluate("kernel", q)
    np.testing.assert_allclose(table / table[0], bell / bell[0], atol=2e-4)


def test_threads_ranks_and_interruptions_change_no_bit():
    record_blobs()
    parts = ["model=gnn_two_layer", "training={updates: 4, parts: 3}"]
    train("one", *parts)
    train("threads", *parts, threads=2)
    train("ranks", *parts, ranks=2)
    assert counters("ranks")["phases"]["comm.gradients"]["calls"] > 0
    assert_same_data("threads", "one")
    assert_same_data("ranks", "one")

    long = ["iterations=1", "training={updates: 1000, batch: 1}", "checkpoint.every_seconds=0.005"]
    train("whole", *long[:-1])
    with started("run", "learn.yaml", "-o", "run", "--threads", 1, *long) as process:
        wait_for(lambda: any(Path("run/unfinished/checkpoints").glob("[!.]*")), process)
        process.send_signal(signal.SIGTERM)
        ended(process, 75)
    assert "resuming at step" in train("run", *long[:-1]).stderr
    assert_same_data("run", "whole")


def test_a_loss_that_is_not_finite_fails_the_case_and_keeps_the_last_good_weights():
    record_blobs()
    train("first", "training={updates: 1, rate: 1e-300}")
    train("run", "training={updates: 5, rate: 1e300}", expect=3)
    assert "step 2: the loss of network constraint is not finite" in results("run")[0]["message"]
    with open_run("first") as first, open_run("run") as run:
        for name, table in first[0].constraint.tables.items():
            np.testing.assert_allclose(run[0].constraint.tables[name], table, rtol=1e-12)
    use = ["constraint.file=run/trajectory.vtkhdf", "artificial_pressure=null"]
    assert "it failed" in lissom("check", EXAMPLES / "blob_dataset.yaml", *use, expect=2).stderr


@pytest.mark.parametrize(
    ("recorded", "override", "message"),
    [
        (
            "output.fields=[particles/velocity]",
            "seed=0",
            "with particles/position in output.fields",
        ),
        (
            "output.fields=[particles/position]",
            "prediction=stored",
            "no fields/particles/predicted",
        ),
        ("output.every=2", "seed=0", "frames too far apart: 2 steps"),
        ("time.dt=0.2", "seed=0", "too far apart at 0.2 s"),
        ("time.steps=1", "seed=0", "has 2 evenly spaced frames; expected at least 3"),
        ("sweep.grid={spacing: [0.1, 0.2]}", "seed=0", "one model needs the same in all"),
        ("seed=0", "model=rope", "is a fluid, and model: rope needs a rope"),
        ("seed=0", "data=learn.yaml", "is not an HDF5 file"),
        ("seed=0", "data=data", "not a run's folder, such as data/dataset.h5"),
    ],
)
def test_data_that_cannot_teach_are_refused_with_the_reason(recorded, override, message):
    record_blobs(recorded)
    assert message in refusal(override)


def test_a_changing_number_of_particles_is_refused():
    record_blobs("sweep=null", "dataset=null")
    with h5py.File("data/trajectory.vtkhdf", "a") as file:
        file["fields/particles/offsets"] = [0, 64, 127]
    assert "a changing number of particles" in refusal("data=data/trajectory.vtkhdf")


def test_a_rope_is_refused_what_only_fluids_have():
    record(EXAMPLES / "pbd_rope_dataset.yaml", *SMALL)
    assert "is a rope, which only model: rope learns" in refusal()
    assert "cohesion is a key of fluids" in refusal("model=rope", "cohesion=true")


def test_frames_several_steps_apart_are_taken_when_asked_for():
    record_blobs("output.every=2", "time.dt=0.01")
    train("long", "max_frame_steps=2")
    train("stored", "prediction=stored")
    with open_run("long") as long, open_run("stored") as stored:
        assert [run[0].constraint.settings["dt"] for run in (long, stored)] == [0.02, 0.01]


def own_files(**changes):
    """Three particles fall freely beside a wall and a row of padding."""
    metadata = {"dim": 2, "dx": 0.1, "dt": 0.001, "write_every": 10}
    metadata["periodic_boundary_conditions"] = [False, False]
    write("lb/metadata.json", json.dumps(metadata | changes.pop("metadata", {})))
    fall = np.outer(-2.5 * (0.01 * np.arange(20)) ** 2, [0, 1])
    arrays = {"position": fall[:, None] + np.outer(range(5), [0.1, 0])}
    arrays["particle_type"] = [0, 0, 0, 1, -1]
    for split in ("train", "valid"):
        with h5py.File(f"lb/{split}.h5", "w") as file:
            for name, values in (arrays | changes).items():
                if values is not None:
                    file[f"00000/{name}"] = values
    return arrays["position"]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"particle_type": None}, "has no particle_type"),
        ({"particle_type": np.zeros((20, 5), int)}, "a changing number of particles"),
        ({"position": np.zeros((90, 2))}, "a changing number of particles"),
        ({"particle_type": [1] * 5}, "no particle of type 0"),
        ({"position": np.full((20, 5, 2), np.nan)}, "particle 0 is not finite"),
        ({"metadata": {"dx": None}}, "the metadata have no dx"),
        ({"metadata": {"dim": 3}}, "expected a list of at least 3"),
        ({"metadata": {"write_every": 1000}}, "too far apart at 1 s"),
        ({"metadata": {"solver": "Lissom"}}, "frames too far apart: 10 steps"),
        (
            {"particle_type": [0] * 5, "metadata": {"dx": 100}},
            "in a box that holds 1 at a spacing of 100 m",
        ),
    ],
)
def test_a_users_files_that_cannot_teach_are_refused_with_the_reason(changes, message):
    own_files(**changes)
    assert message in refusal(BENCH)


def test_a_force_that_was_not_given_is_measured_and_warned_of():
    own_files(particle_type=[0] * 5)
    assert "centre of mass" not in train("known", BENCH).stderr
    stderr = train("unknown", BENCH, "lagrangebench.gravity=[0, -2]").stderr
    assert "an acceleration of 3 m/s^2 that the forces do not explain" in stderr
    assert "the model explains little" in stderr


def test_data_that_show_no_constraint_give_no_error():
    own_files()
    assert "they show no constraint" in train("run", BENCH).stderr
    assert "error" not in results("run")[0]


@pytest.mark.parametrize("key", ["vorticity", "wall_viscosity"])
def test_what_the_prediction_leaves_out_is_warned_of(key):
    record_channel(f"{key}=0.3")
    assert f"was run with {key}" in train("positions").stderr
    assert "was run with" not in train("stored", "prediction=stored").stderr


def test_a_flaw_deep_in_the_data_fails_the_case_and_is_named():
    positions = own_files()
    with h5py.File("lb/train.h5", "a") as file:
        positions[19, 1] = np.inf
        file["00000/position"][:] = positions
    train("run", BENCH, "training.updates=5", expect=3)
    assert "in frame 19 of trajectory 00000" in results("run")[0]["message"]
