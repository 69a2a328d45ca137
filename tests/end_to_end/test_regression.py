"""Training as a user runs it, on toy data whose law is known."""

import shutil
import signal
from pathlib import Path

import h5py
import numpy as np
import pytest
from programs import (
    EMULATED,
    EXAMPLES,
    assert_same_data,
    counters,
    ended,
    lissom,
    results,
    started,
    toys,
    wait_for,
    write,
)

from lissom import open_run
from lissom._plot import draw

# Each step hands every value to its left neighbour, times 1 - rate * dt = 0.9.
DATA = """
kind: single
size: 3
rate: 2
rods: [1, 2]
time: {dt: 0.05, steps: 9}
sweep: {random: {start: {uniform: [1, 2]}}, samples: 20}
dataset: {shard_mb: 0.05}
"""

CONFIG = """
kind: regression
data: data/dataset.h5
networks:
  step:
    inputs: [fields/dots/value]
    targets: [fields/dots/value]
    predict: rate
    width: 8
    depth: 1
  total:
    {inputs: [fields/dots/value], targets: [series/sum], predict: next, form: mlp, depth: 0}
training: {updates: 60, batch: 20, parts: 2, record_every: 25}
"""


@pytest.fixture(scope="module")
def made_data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("regression")
    toys("run", write(folder / "data.yaml", DATA), "-o", folder / "data", "--threads", 1)
    return folder / "data"


@pytest.fixture(autouse=True)
def _config(made_data, tmp_path):
    shutil.copytree(made_data, tmp_path / "data")
    write(tmp_path / "fit.yaml", CONFIG)


def train(folder, *arguments, threads=1, **options):
    return lissom("run", "fit.yaml", "-o", folder, "--threads", threads, *arguments, **options)


def values_of(split):
    """[cases, frames, 3]."""
    with open_run("data") as run:
        return np.array([run[c].fields["dots/value"][:] for c in run.splits[split]])


def linear_map(network):
    ((weight, bias),) = network.layers
    x, y = network.input_scaling, network.output_scaling
    matrix = y.deviation[:, None] * weight / x.deviation
    return matrix, y.mean + y.deviation * bias - matrix @ x.mean


def edit_case(number, path, change):
    for shard in Path("data/shards").iterdir():
        with h5py.File(shard, "r+") as file:
            if (name := f"cases/{number:06}/{path}") in file:
                changed = change(file[name][()])
                del file[name]
                file[name] = changed


SHIFT = 0.9 * np.roll(np.eye(3), 1, axis=1)


@pytest.mark.parametrize(
    ("predict", "law"),
    [
        ("same", np.eye(3)),
        ("next", SHIFT),
        ("change", SHIFT - np.eye(3)),
        ("rate", (SHIFT - np.eye(3)) / 0.05),
    ],
)
def test_a_linear_network_finds_the_law_of_the_data(predict, law):
    step = f"networks.step={{form: mlp, depth: 0, predict: {predict}}}"
    train("run", step, "loss=l2", "training={updates: 2000, rate: 0.05}")
    with open_run("run") as run:
        matrix, offset = linear_map(run[0].networks["step"])
        np.testing.assert_allclose(matrix, law, atol=1e-6)
        np.testing.assert_allclose(offset, 0, atol=1e-6)
        np.testing.assert_allclose(linear_map(run[0].networks["total"])[0], 0.9, atol=1e-6)


def test_a_run_stores_its_curves_and_what_its_weights_mean():
    train("run")
    with open_run("run") as run:
        case = run[0]
        assert list(case.history["update"]) == [25, 50, 60]
        cosine = 1e-3 * (1 + np.cos(np.pi * np.array([24, 49, 59]) / 60))
        np.testing.assert_allclose(case.history["rate"], cosine)
        assert case.history["step/loss"][0] > case.history["step/loss"][-1]
        assert case.history["step/loss"][-1] == case.metrics["loss_step"]
        assert case.trained_for == {"frame_interval": [0.05]}

        total = case.networks["total"]
        assert (total.inputs, total.targets) == (["fields/dots/value"], ["series/sum"])
        seen = values_of("train")[:, :-1].reshape(-1, 3)
        expected = [seen.mean(0), seen.std(0), seen.min(0), seen.max(0)]
        np.testing.assert_allclose(total.input_scaling, expected, rtol=1e-12)

        matrix, offset = linear_map(total)
        held_out = values_of("valid")
        errors = held_out[:, :-1] @ matrix[0] + offset - held_out[:, 1:].sum(-1)
        loss = abs(errors).mean() / total.output_scaling.deviation[0]
        assert case.metrics["valid_loss_total"] == pytest.approx(loss, rel=1e-10)
        assert case.history["total/valid_loss"][-1] == pytest.approx(loss, rel=1e-10)

        curves = draw(case, "").axes[0].lines
        np.testing.assert_array_equal(curves[0].get_ydata(), case.history["step/loss"])


def test_threads_ranks_and_interruptions_change_no_bit():
    long = ["precision=single", "training.updates=30000", "checkpoint.every_seconds=0.005"]
    train("whole", *long[:-1])
    with started("run", "fit.yaml", "-o", "run", "--threads", 1, *long) as process:
        wait_for(lambda: any(Path("run/unfinished/checkpoints").glob("[!.]*")), process)
        process.send_signal(signal.SIGTERM)
        ended(process, 75)
    assert "resuming at step" in train("run", *long[:-1]).stderr
    assert_same_data("run", "whole")

    streamed = "training.window_mb=0.002"
    train("one", streamed)
    train("threads", streamed, threads=2)
    train("ranks", streamed, ranks=3)
    assert counters("ranks")["phases"]["comm.gradients"]["calls"] > 0
    assert_same_data("threads", "one")
    assert_same_data("ranks", "one")


def test_a_sweep_trains_side_by_side_from_different_weights():
    train("sweep", "sweep.grid={seed: [0, 1, 2, 3]}", "training.window_mb=0.002", threads=2)
    train("alone", "seed=2", "training.window_mb=0.002")
    losses = [row["valid_loss_step"] for row in results("sweep")]
    assert len(set(losses)) == 4
    assert losses[2] == results("alone")[0]["valid_loss_step"]


def test_the_emulated_gpu_follows_the_cpu():
    train("cpu", "training.updates=5")
    train("gpu", "training.updates=5", "--device", "cuda", program=EMULATED)
    for name in ("loss_step", "valid_loss_step", "valid_loss_total"):
        expected = float(results("cpu")[0][name])
        assert float(results("gpu")[0][name]) == pytest.approx(expected, rel=1e-10)


def test_the_dataset_with_its_shards_is_part_of_the_experiment():
    train("run")
    assert not Path("run/inputs").exists()
    lissom("run", "run/config.yaml", "-o", "again")
    assert_same_data("again", "run")
    edit_case(0, "series/sum", lambda values: values + 1)
    assert "data" in train("run", expect=2).stderr


@pytest.mark.parametrize(
    ("updates", "where"), [(60, "step 2: the loss"), (1, "step 1: the validation loss")]
)
def test_a_loss_that_is_not_finite_fails_the_case_and_keeps_finite_weights(updates, where):
    settings = ["precision=single", "loss=l2", "training.rate=1e30", f"training.updates={updates}"]
    train("run", *settings, expect=3)
    assert f"{where} of network step is not finite" in results("run")[0]["message"]
    with open_run("run") as run:
        assert all(abs(weight).max() < 1 for weight, _ in run[0].networks["step"].layers)


@pytest.mark.parametrize(
    ("path", "change", "message"),
    [
        ("series/sum", lambda v: v * np.nan, "has a value of series/sum that is not finite"),
        ("fields/dots/value", lambda v: v[:, :2], "has 2 values of fields/dots/value in a frame"),
        ("time", lambda v: 2 * v, "has frames 0.1 s apart, and the first 0.05 s"),
    ],
)
def test_a_flaw_deep_in_the_data_fails_the_case_and_is_named(path, change, message):
    with open_run("data") as run:
        number = run.splits["train"][-1]
    edit_case(number, path, change)
    train("run", expect=3)
    assert f"case {number} of " in results("run")[0]["message"]
    assert message in results("run")[0]["message"]


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("data=fit.yaml", "is not an HDF5 file"),
        ("networks.step.inputs=[series/sun]", "fields/dots/value, series/sum"),
        ("networks.step.inputs=[fields/rods/age]", "a field of fixed count"),
        ("networks.step.targets=[]", "at least one array"),
        ("trained_for=[constants/a/b]", "but the data has none"),
        ("training.parts=21", "at most training.batch"),
        ("training.warmup=61", "at most training.updates"),
        ("training.window_mb=1e-5", "room for a batch"),
        ("time={steps: 5}", "set training.updates"),
        ("output.every=5", "set training.record_every"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(override, message):
    assert message in train("run", override, expect=2).stderr
    assert not Path("run").exists()


def test_a_dataset_without_one_of_its_shards_is_refused():
    max(Path("data/shards").iterdir()).unlink()
    assert "lacks the shard of case" in train("run", expect=2).stderr


@pytest.mark.full
def test_the_example_predicts_rings_that_it_has_not_seen():
    lissom("run", EXAMPLES / "ring_dataset.yaml", "sweep.samples=10", "-o", "rings")
    lissom("run", EXAMPLES / "ring_surrogate.yaml", "data=rings/dataset.h5", "-o", "run")
    # Predicting the mean scores about 0.8.
    assert float(results("run")[0]["valid_loss_motion"]) < 0.15


@pytest.mark.full
@pytest.mark.parametrize("loss", ["l1", "l2"])
@pytest.mark.parametrize("activation", ["tanh", "relu", "silu", "elu"])
@pytest.mark.parametrize("form", ["mlp", "residual"])
def test_pytorch_has_the_same_outputs_gradients_and_updates(form, activation, loss):
    import torch

    # Every batch is the whole split, so PyTorch can repeat the training from the first weights.
    shape = f"networks.step={{form: {form}, activation: {activation}, depth: 2}}"
    settings = [shape, f"loss={loss}", "training={batch: 144, record_every: 1, clip: 0.5}"]
    train("first", *settings, "training={updates: 1, rate: 1e-300}")
    train("run", *settings, "training={updates: 20, rate: 0.01}")
    with open_run("first") as first, open_run("run") as run:
        module = first[0].networks["step"].to_torch()
        trained = run[0].networks["step"].to_torch()
        history = dict(run[0].history)
        valid_loss = run[0].metrics["valid_loss_step"]

    def loss_of(network, split):
        values = torch.tensor(values_of(split))
        errors = (network(values[:, :-1]) - values.diff(dim=1) / 0.05) / network.output_deviation
        return (errors.abs() if loss == "l1" else errors.square()).mean()

    assert loss_of(trained, "valid").item() == pytest.approx(valid_loss, rel=1e-12)
    adam = torch.optim.Adam(module.parameters(), lr=0.01)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(adam, 20)
    for update in range(20):
        adam.zero_grad()
        value = loss_of(module, "train")
        value.backward()
        norm = torch.cat([p.grad.ravel() for p in module.parameters()]).norm().item()
        assert value.item() == pytest.approx(history["step/loss"][update], rel=1e-7)
        assert norm == pytest.approx(history["step/gradient_norm"][update], rel=1e-7)
        for parameter in module.parameters():
            parameter.grad *= min(1, 0.5 / norm)
        adam.step()
        schedule.step()
    torch.testing.assert_close(module.state_dict(), trained.state_dict(), rtol=0, atol=1e-7)
