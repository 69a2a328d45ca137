"""The Job interface in its three shapes, on toy kinds with exact answers."""

import time
from pathlib import Path

import numpy as np
import pytest
from programs import assert_same_data, counters, dataset, results, toys, trajectory, write


def exact(steps, size=5, start=1.0, rate=1.0, dt=0.1):
    return np.roll(start * np.arange(1, size + 1), -steps) * (1 - rate * dt) ** steps


def toy(text=""):
    return write("toy.yaml", "kind: single\ntime: {dt: 0.1, steps: 7}\n" + text)


def test_one_case_has_its_first_regular_and_last_frames():
    toys("run", toy("output: {every: 3}"), "-o", "out")
    with trajectory("out") as file:
        assert list(file["step"]) == [0, 3, 6, 7]
        expected = [exact(step) for step in (0, 3, 6, 7)]
        np.testing.assert_allclose(file["fields/dots/value"], expected, rtol=1e-14)
        np.testing.assert_allclose(file["series/sum"], np.sum(expected, axis=1), rtol=1e-14)
        assert file["metrics"].attrs["first"] == float(results("out")[0]["first"])
        assert file["metrics"].attrs["first"] == pytest.approx(exact(7)[0])


BATCH = """
sweep:
  cases:
    - {start: 1, time.steps: 3}
    - {start: 2, time.dt: 0.2, output.every: 2}
    - {start: 3, fail_at: 2}
    - {start: 4, size: 9}
    - {start: 5, time.steps: 0}
    - {start: 6}
"""


def test_lanes_of_a_batch_have_their_own_steps_and_failures():
    toys("run", toy(BATCH), "kind=batch", "--threads", 1, "-o", "batch", expect=3)
    with dataset("batch") as file:
        assert list(file["index/frames"]) == [4, 5, 2, 8, 1, 8]
        last = [file[f"cases/{n:06}/fields/dots/value"][-1] for n in range(6)]
    expected = [exact(3), exact(7, start=2, dt=0.2), exact(1, start=3), exact(7, 9, start=4)]
    for found, wanted in zip(last, [*expected, exact(0, start=5), exact(7, start=6)], strict=True):
        np.testing.assert_allclose(found, wanted, rtol=1e-14)
    assert [row["status"] for row in results("batch")] == ["ok", "ok", "failed", "ok", "ok", "ok"]
    assert results("batch")[2]["message"] == 'step 2: dot 0 broke, "as asked"'

    toys("run", "toy.yaml", "--threads", 1, "-o", "single", expect=3)
    assert_same_data("batch", "single")
    # Cases 0 to 2 advance together, 3 alone for its other size, and 4 with 5.
    assert counters("batch")["phases"]["toy.step"]["calls"] == 7 + 7 + 7
    assert counters("single")["phases"]["toy.step"]["calls"] == 3 + 7 + 2 + 7 + 0 + 7


@pytest.mark.parametrize("ranks", [2, 3, 4])
def test_ranks_share_one_case(ranks):
    result = toys("run", toy(), "kind=shared", "-o", "out", ranks=ranks)
    with trajectory("out") as file:
        np.testing.assert_allclose(file["fields/dots/value"][-1], exact(7), rtol=1e-14)
    step = counters("out")["phases"]["toy.step"]
    assert (step["calls"], step["work"]) == (7 * min(ranks, 3), 7 * 5)
    assert ("no work for 1 of the 4 ranks" in result.stderr) == (ranks == 4)
    assert step["seconds_min"] <= step["seconds"] <= step["seconds_max"]
    assert (step["seconds_min"] == 0) == (ranks == 4)


def test_fewer_cases_than_ranks_are_shared_by_groups():
    config = toy("sweep: {cases: [{start: 1}, {start: 2, fail_at: 4}]}")
    toys("run", config, "-o", "alone", expect=3)
    toys("run", config, "kind=shared", "-o", "groups", ranks=5, tcp=True, expect=3)
    assert_same_data("groups", "alone")
    assert counters("groups")["phases"]["toy.step"]["calls"] == 3 * 7 + 2 * 4


@pytest.mark.parametrize("tcp", [False, True])
def test_an_error_on_one_rank_ends_them_all(tcp):
    # Left alone, the other ranks would wait for rank 1 for ever.
    config = toy("crash_on_rank: 1")
    result = toys("run", config, "kind=shared", "-o", "out", ranks=3, tcp=tcp, expect=1)
    assert "rank 1 on" in result.stderr
    assert "the toy crashed" in result.stderr
    assert "the toy crashed" in Path("out/run.log").read_text()


def test_an_error_does_not_wait_for_another_rank_to_end_its_step():
    config = toy("sweep: {cases: [{sleep: 300}, {crash_on_rank: 0}]}")
    start = time.monotonic()
    result = toys("run", config, ranks=2, expect=1)
    assert "the toy crashed" in result.stderr
    assert time.monotonic() - start < 300


@pytest.mark.parametrize(
    ("overrides", "steps", "dt"),
    [
        (["time.duration=0.3"], [0, 1, 2, 3], 0.1),
        (["time.duration=1.1", "output.every=100"], [0, 11], 0.1),
        (["time.duration=0.25", "output.interval=0.2"], [0, 2, 3], 0.1),
        (["time={dt: auto, duration: 1}", "stable_dt=0.3"], [0, 1, 2, 3, 4], 0.3),
        (["time={dt: auto, duration: 1}", "stable_dt=0.3", "output.interval=0.5"], [0, 2, 4], 0.25),
    ],
)
def test_durations_and_intervals_become_steps(overrides, steps, dt):
    toys("run", toy(), *overrides, "-o", "out")
    with trajectory("out") as file:
        assert list(file["step"]) == steps
        np.testing.assert_allclose(file["time"], dt * np.array(steps), rtol=1e-15)
