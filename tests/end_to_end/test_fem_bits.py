"""A soft body's data do not depend on what ran it, or beside what."""

import signal
from pathlib import Path

import pytest
from programs import (
    EMULATED,
    EXAMPLES,
    assert_same_data,
    bits,
    counters,
    dataset,
    ended,
    kill,
    lissom,
    results,
    started,
    trajectory,
    wait_for,
    write,
)

SCENE = """
kind: fem
time: {dt: auto, steps: 100}
output: {every: 30}
gravity: [0, 0, -9.81]
drag: 0.1
body: {box: {min: [0, 0, 0], max: [0.4, 0.1, 0.1], cells: [16, 4, 4]}}
material: {youngs_modulus: 1.0e+5, damping: 0.0005}
materials: [{min: [0.3, 0, 0], model: corotated}, {max: [0.1, 1, 1], model: log_neo_hookean}]
initial: {velocity: [0, 0.2, -0.1]}
driven:
  - {min: [0, 0, 0.05], max: [0, 1, 1], motion: {oscillate: {amplitude: [0, 0.01, 0], period: 0.2}}}
loads: [{min: [0.4, 0, 0], force: [1, 2, 0]}]
springs: [{from: [0, 0, 0.1], to: [0.4, 0.1, 0.1], stiffness: 50, damping: 0.1, rest_length: 0.3}]
floor: {friction: 0.3}
probes: {end: [0.4, 0.05, 0.05]}
"""
STRIPS = ["run", EXAMPLES / "shaken_strips.yaml", "sweep.samples=11", "--threads", 1]


@pytest.mark.parametrize("precision", ["single", "double"])
def test_ranks_threads_and_the_emulated_card_give_the_same_bits(precision):
    run = ["run", write("scene.yaml", SCENE), f"precision={precision}"]
    lissom(*run, "-o", "alone", "--threads", 1)
    assert "no work" not in lissom(*run, "-o", "three", "--threads", 1, ranks=3, tcp=True).stderr
    assert_same_data("three", "alone")
    lissom(*run, "-o", "threads", "--threads", 2)
    assert_same_data("threads", "alone")
    lissom(*run, "-o", "card", "--device", "cuda", program=EMULATED)
    assert_same_data("card", "alone")


def test_the_implicit_method_gives_the_same_bits_on_the_emulated_card():
    run = ["run", write("scene.yaml", SCENE), "solver.method=implicit", "body.box.cells=[8,2,2]"]
    run += ["time={dt: 0.005, steps: 4}"]
    lissom(*run, "-o", "alone", "--threads", 1)
    lissom(*run, "-o", "card", "--device", "cuda", program=EMULATED)
    assert_same_data("card", "alone")


def test_a_case_is_the_same_in_a_batch_alone_and_on_the_emulated_card():
    run = [*STRIPS, "time.duration=0.04"]
    lissom(*run, "-o", "batch")
    assert counters("batch")["phases"]["case.start"]["calls"] < 3
    lissom(*run, "--case", 9, "-o", "alone")
    with dataset("batch") as batch, trajectory("alone") as alone:
        assert len({case["step"][-1] for case in batch["cases"].values()}) > 1
        assert bits(batch["cases/000009"]).items() <= bits(alone).items()
    lissom(*run, "-o", "card", "--device", "cuda", program=EMULATED)
    assert_same_data("card", "batch")


def test_a_diverging_case_and_its_neighbour_leave_each_other_alone():
    run = ["run", write("scene.yaml", SCENE), "body.box.cells=[8,2,2]", "--threads", 1]
    run += ["sweep.cases=[{output.every: 7}, {time.dt: 0.1}]"]
    lissom(*run, "-o", "batch", expect=3)
    for case, code in enumerate([0, 3]):
        lissom(*run, "--case", case, "-o", case, expect=code)
        assert results(str(case))[0]["message"] == results("batch")[case]["message"]
        with dataset("batch") as batch, trajectory(str(case)) as alone:
            assert bits(batch[f"cases/00000{case}"]).items() <= bits(alone).items()


def checkpoints():
    return set(Path("out/unfinished/checkpoints").glob("*.checkpoint"))


@pytest.mark.parametrize(
    ("overrides", "ranks"),
    [
        (["time.steps=3000", "output.every=700", "precision=single"], 2),
        (
            [
                "body.box.cells=[8,2,2]",
                "time.steps=6000",
                "output.every=700",
                "sweep.grid={drag: [0, 1, 2]}",
            ],
            1,
        ),
        (["body.box.cells=[8,2,2]", "time={dt: 0.002, steps: 200}", "solver.method=implicit"], 1),
    ],
    ids=["ranks", "batch", "implicit"],
)
def test_a_run_goes_on_from_a_signal_and_a_kill(overrides, ranks):
    arguments = ["run", write("scene.yaml", SCENE), *overrides, "--threads", 1]
    lissom(*arguments, "-o", "alone")
    arguments += ["checkpoint.every_seconds=0.001", "-o", "out"]
    with started(*arguments) as process:
        wait_for(checkpoints, process)
        process.send_signal(signal.SIGUSR1)
        ended(process, 75)
    before = checkpoints()
    with started(*arguments) as process:
        wait_for(lambda: checkpoints() - before, process)
        kill(process)
    lissom(*arguments, "checkpoint.every_seconds=300", ranks=ranks)
    assert_same_data("out", "alone")
