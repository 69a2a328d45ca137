"""A case that no rank holds all of: its frames, checkpoints and statistics, and its memory."""

import re
import signal
from pathlib import Path

import h5py
import numpy as np
import pytest
from programs import (
    TOYS,
    assert_same_data,
    counters,
    dataset,
    ended,
    kill,
    results,
    started,
    toys,
    trajectory,
    wait_for,
    write,
)

RUN = ["run", "swarm.yaml", "--threads", 1]
OUT = ["-o", "out"]
SLOW = ["time.steps=100", "output.every=7", "sleep=0.01"]
CHECKPOINTS = Path("out/unfinished/checkpoints")


@pytest.fixture(autouse=True)
def swarm(work_in_an_empty_folder):
    write("swarm.yaml", "kind: swarm\ntime: {dt: 0.125, steps: 4}")


def exact(steps, size=2500, start=0.1):
    ids = np.arange(size)
    times = 0.125 * np.asarray(steps)[:, None]
    return np.stack([start * ids + times, 1 / (ids + 1) + times * (ids % 7)], axis=-1)


def assert_exact(size=2500):
    with trajectory("out") as file:
        expected = exact(file["step"], size)
        np.testing.assert_allclose(file["fields/dots/position"], expected, rtol=1e-13)


def assert_as_on_one_rank(*overrides, expect=0):
    toys(*RUN, *overrides, "sleep=0", "-o", "reference", expect=expect)
    assert_same_data("out", "reference")


def packed_in_parallel():
    return counters("out")["phases"]["io.pack"]["calls"] > 1


def checkpoints():
    return sorted(CHECKPOINTS.glob("*.checkpoint"))


def wait_for_checkpoints(count, process):
    before, seen = set(checkpoints()), set()
    wait_for(lambda: seen.update(checkpoints()) or len(seen - before) >= count, process)


def stop_midway(*overrides, ranks):
    run = [*RUN, *overrides, "checkpoint.every_seconds=0.05", *OUT]
    with started(*run, program=TOYS, ranks=ranks) as process:
        wait_for_checkpoints(3, process)
        process.send_signal(signal.SIGUSR1)
        ended(process, 75)


# With 1025 rows the third rank has none, with 1000 only the first has any, and 600000 rows take
# several pieces on each rank.
@pytest.mark.parametrize(
    ("size", "ranks"), [(2500, 2), (5000, 3), (1025, 3), (1000, 2), (600000, 2)]
)
def test_frames_are_in_order_on_any_number_of_ranks(size, ranks):
    overrides = [f"size={size}", "output.every=3"]
    assert "warning" not in toys(*RUN, *overrides, *OUT, ranks=ranks).stderr
    assert_exact(size)
    assert packed_in_parallel() == (size > 1024 and "(parallel)" in toys("info").stdout)
    assert_as_on_one_rank(*overrides)


def test_compressed_frames():
    toys(*RUN, "output.compression=gzip", "size=40000", *OUT, ranks=3)
    assert_exact(40000)
    with trajectory("out") as file:
        assert file["fields/dots/position"].compression == "gzip"


def test_without_mpi_io_one_rank_packs():
    stderr = toys(*RUN, *OUT, ranks=2, env={"OMPI_MCA_io": "^ompio,romio321,romio341"}).stderr
    assert ("one rank packs the trajectory" in stderr) == ("(parallel)" in toys("info").stdout)
    assert_exact()


def test_groups_share_the_cases_of_a_sweep_and_the_statistics_keep_their_bits():
    sweep = ["size=5000", "sweep.grid.start=[0.1, 0.7]", "dataset.split={train: 1}"]
    toys(*RUN, *sweep, *OUT, ranks=5)
    rows = np.concatenate([exact(range(5), 5000, start) for start in (0.1, 0.7)]).reshape(-1, 2)
    with dataset("out") as file:
        stats = file["stats/dots/position"]
        assert stats.attrs["count"] == len(rows)
        np.testing.assert_allclose(stats["mean"], rows.mean(axis=0), rtol=1e-11)
        np.testing.assert_allclose(stats["std"], rows.std(axis=0), rtol=1e-11)
    assert_as_on_one_rank(*sweep)


def test_the_first_value_that_is_not_finite_is_named_on_whichever_rank():
    toys(*RUN, "spoil=[2400, 1500]", *OUT, ranks=3, expect=3)
    assert results("out")[0]["message"] == "step 3: dots/position is not finite at element 1500"
    assert_as_on_one_rank("spoil=[2400, 1500]", expect=3)


def test_a_field_on_request_is_stored_only_when_named():
    toys(*RUN, *OUT)
    with trajectory("out") as file:
        assert set(file["fields/dots"]) == {"position", "velocity"}
    toys(*RUN, "output.fields=[dots/id]", "-o", "ids", ranks=2)
    with trajectory("ids") as file:
        np.testing.assert_array_equal(file["fields/dots/id"], [np.arange(2500)] * 5)
    assert "dots/velocity, dots/id" in toys(*RUN, "output.fields=[dots/ids]", expect=2).stderr


@pytest.mark.parametrize(("first", "second", "last"), [(3, 1, 2), (1, 2, 3)])
def test_a_checkpoint_resumes_on_other_ranks(first, second, last):
    stop_midway(*SLOW, ranks=first)
    assert len(checkpoints()) == 2
    assert len(list(CHECKPOINTS.iterdir())) == 2 * (1 + first)
    stop_midway(*SLOW, ranks=second)
    assert "resuming at step" in toys(*RUN, *SLOW, *OUT, ranks=last).stderr
    assert_exact()
    assert_as_on_one_rank(*SLOW)


def test_a_batch_is_resumed_by_groups_of_ranks():
    sweep = [*SLOW, "sweep.grid.start=[0.1, 0.7]"]
    stop_midway(*sweep, ranks=1)
    assert "damaged" not in toys(*RUN, *sweep, *OUT, ranks=3).stderr
    assert counters("out")["phases"]["io.restore"]["work"] == 2
    assert_as_on_one_rank(*sweep)


def test_kills_lose_no_frame_and_leave_no_litter():
    # With a checkpoint after every step, a kill is likely to land in one.
    run = [*RUN, *SLOW, "sleep=0.003", "time.steps=200", "checkpoint.every_seconds=1e-6", *OUT]
    for ranks in (3, 2, 1):
        with started(*run, program=TOYS, ranks=ranks) as process:
            wait_for_checkpoints(8, process)
            kill(process)
    write(CHECKPOINTS / "case-000000-step-000000001-0.checkpoint.5.share", "never published")
    stop_midway(*SLOW, "sleep=0.003", "time.steps=200", ranks=1)
    owners = {share.with_suffix("").with_suffix("") for share in CHECKPOINTS.glob("*.share")}
    assert owners == set(checkpoints())
    toys(*run, "checkpoint.every_seconds=100", ranks=2)
    assert_as_on_one_rank(*SLOW, "time.steps=200")


def flip_last_bit(path):
    content = bytearray(path.read_bytes())
    content[-1] ^= 1
    path.write_bytes(content)


@pytest.mark.parametrize("damage", [flip_last_bit, Path.unlink])
def test_one_damaged_share_makes_all_ranks_fall_back(damage):
    stop_midway(*SLOW, ranks=3)
    previous, newest = checkpoints()
    damage(Path(f"{newest}.2.share"))
    stderr = toys(*RUN, *SLOW, *OUT, ranks=2).stderr
    assert stderr.count(f"checkpoint {newest} is damaged") == 1
    assert f"resuming at step {int(previous.name.split('-')[3])}\n" in stderr
    assert_exact()


def test_a_damaged_piece_is_found_and_computed_again():
    stop_midway(*SLOW, ranks=2)
    # The smaller spool is the second rank's, and holds nothing but pieces.
    flip_last_bit(
        min(Path("out/unfinished/spools").glob("*.spool"), key=lambda p: p.stat().st_size)
    )
    assert "compute 1 case again" in toys(*RUN, *SLOW, *OUT, ranks=2, expect=1).stderr
    assert not Path("out/trajectory.vtkhdf").exists()
    toys(*RUN, *SLOW, *OUT, ranks=2)
    assert_exact()


def memory_here():
    """The tightest limit, to two digits or more."""
    stderr = toys("check", "swarm.yaml", "bytes=1e18").stderr
    number, unit = re.search(r" is ([\d.]+) ([MGT])B", stderr).groups()
    return float(number) * {"M": 1e6, "G": 1e9, "T": 1e12}[unit]


@pytest.mark.parametrize(
    "overrides",
    [
        ["bytes=2e15"],
        ["sweep.grid.bytes=[1, 2e15, 3]"],
        ["sweep.samples=1", "dataset.extra.big.random.bytes={uniform: [2e15, 2.1e15]}"],
    ],
)
def test_a_case_that_cannot_fit_is_refused_and_check_only_warns(overrides):
    stderr = toys(*RUN, *overrides, *OUT, expect=2).stderr
    assert re.search(r"not enough memory for 2500 points: one rank needs about 2.*B, but ", stderr)
    assert not Path("out").exists()
    stderr = toys("check", "swarm.yaml", *overrides).stderr
    assert re.search("warning: .*on this machine there is not enough memory", stderr)


def test_ranks_on_one_node_add_up():
    stderr = toys(*RUN, f"bytes={1.5 * memory_here()}", *OUT, ranks=2, expect=2).stderr
    assert "2 ranks together need" in stderr
    assert "more ranks on more nodes" in stderr


def test_a_sweep_holds_fewer_cases_at_a_time_where_memory_is_short():
    run = ["run", "swarm.yaml", f"bytes={0.6 * memory_here()}", "sweep.samples=4", *OUT]
    assert "use fewer ranks" in toys(*run, ranks=2, expect=2).stderr
    assert "memory allows each rank 1 case at a time" in toys(*run, "--threads", 2).stderr


PIPELINE = """
kind: pipeline
stages:
  - {name: small, config: swarm.yaml}
  - name: wide
    config: swarm.yaml
    set: {reads: READS, bytes: BYTES, sweep.samples: 1, dataset.extra.more.samples: 1}
"""


def pipeline(memory):
    text = PIPELINE.replace("READS", str(Path("reads").resolve())).replace("BYTES", memory)
    return write("pipeline.yaml", text)


def test_a_later_stage_that_cannot_fit_is_refused_before_the_first():
    assert "not enough memory" in toys("run", pipeline("1e18"), *OUT, expect=2).stderr
    assert not Path("out").exists()


def test_a_scene_is_read_once_to_check_it_and_once_to_run_it():
    toys("run", pipeline("1"), *OUT)
    with h5py.File("out/wide/extra/more/dataset.h5") as file:
        assert len(file["cases"]) == 1
    assert len(Path("reads").read_text().split()) == 2 * 2
