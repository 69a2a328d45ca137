"""Signals, kills, full disks, damage and locks: the same command always finishes the same data."""

import json
import os
import random
import resource
import shutil
import signal
import subprocess
import time
from collections import Counter
from pathlib import Path

import h5py
import pytest
from programs import (
    EMULATED,
    EXAMPLES,
    TOYS,
    assert_same_data,
    counters,
    descendants,
    ended,
    files,
    kill,
    lissom,
    started,
    toys,
    wait_for,
    write,
)

SLOW = """
kind: shared
time: {dt: 0.001, steps: 100}
output: {every: 7}
rods: [1, 2, 3]
sleep: 0.02
journal: journal.txt
"""
RUN = ["run", "toy.yaml", "-o", "out"]


def steps_taken():
    path = Path("journal.txt")
    return path.read_text().splitlines() if path.exists() else []


def wait_for_steps(count, process):
    wait_for(lambda: len(steps_taken()) >= count, process)


def assert_as_if_uninterrupted(*overrides):
    toys("run", "toy.yaml", *overrides, "sleep=0", "journal=null", "-o", "reference")
    assert_same_data("out", "reference")


def checkpoints():
    return sorted(Path("out/unfinished/checkpoints").glob("*.checkpoint"))


def stop_midway(*arguments, steps=10):
    with started(*RUN, *arguments, program=TOYS) as process:
        wait_for_steps(len(steps_taken()) + steps, process)
        process.send_signal(signal.SIGUSR1)
        ended(process, 75)


@pytest.fixture(autouse=True)
def slow_toy(work_in_an_empty_folder):
    write("toy.yaml", SLOW)


@pytest.mark.parametrize("number", [signal.SIGUSR1, signal.SIGTERM, signal.SIGINT])
def test_a_signal_stops_with_a_checkpoint_and_no_step_is_repeated(number):
    with started(*RUN, program=TOYS) as process:
        wait_for_steps(10, process)
        process.send_signal(number)
        assert f"stopped by {number.name}" in ended(process, 75)
    assert "stopped" in toys("status", "out").stdout
    toys(*RUN)
    assert len(steps_taken()) == 100
    assert_as_if_uninterrupted()
    assert counters("out")["invocations"] == 2
    assert counters("out")["phases"]["toy.step"]["calls"] == 100
    assert Path("out/run.log").read_text().count("ranks 1") == 2

    before = files("out")
    assert "already finished" in toys(*RUN).stderr
    assert files("out") == before


@pytest.mark.parametrize(
    ("overrides", "rank", "total"),
    [
        ([], 1, 100),
        (["kind=single"], 2, 100),
        (["kind=single", "sweep.grid.start=[1,2,3,4]"], 0, 400),
        (["kind=batch", "sweep.grid.start=[1,2,3,4,5]"], 2, 500),
    ],
    ids=["shared", "idle rank", "dealt", "batches"],
)
def test_a_signal_to_one_rank_stops_all_and_other_ranks_go_on(overrides, rank, total):
    with started(*RUN, *overrides, "--threads", 1, program=TOYS, ranks=3, tcp=True) as process:
        wait_for_steps(10, process)
        os.kill(descendants(process.pid)[rank], signal.SIGUSR1)
        ended(process, 75)
    assert len(steps_taken()) < total
    toys(*RUN, *overrides, ranks=2)
    assert len(steps_taken()) == len(set(steps_taken())) == total
    assert_as_if_uninterrupted(*overrides)


def test_the_wall_time_stops_the_run_and_every_run_gains_ground():
    codes = [toys(*RUN, "--max-walltime", "0:01", expect=None).returncode]
    while codes[-1] == 75:
        codes.append(toys(*RUN, "--max-walltime", "0:01", expect=None).returncode)
        assert len(codes) < 200
    assert len(codes) > 1
    assert codes[-1] == 0
    assert len(steps_taken()) == 100
    assert_as_if_uninterrupted()


@pytest.mark.parametrize(
    "overrides",
    [[], ["kind=single", "time.steps=4", f"sweep.grid.start={list(range(25))}"]],
    ids=["one long case", "many short cases"],
)
def test_a_kill_loses_no_more_than_the_time_between_checkpoints(overrides):
    run = [*RUN, *overrides, "checkpoint.every_seconds=0.2", "--threads", 1]
    for more in (17, 23, 29):
        before = len(steps_taken())
        with started(*run, program=TOYS) as process:
            wait_for_steps(before + more, process)
            kill(process)
        write("journal.txt", "\n".join([*steps_taken(), "killed", ""]))
    toys(*run)
    # A step sleeps 0.02 s, so 0.2 s hold at most ten.
    seen = set()
    for invocation in "\n".join(steps_taken()).split("killed"):
        steps = set(invocation.strip().splitlines())
        assert len(steps & seen) <= 10
        seen |= steps
    assert len(seen) == 100
    assert_as_if_uninterrupted(*overrides)


@pytest.mark.parametrize("kind", ["single", "batch"])
def test_kills_at_any_instant_leave_only_whole_files(kind):
    # Without sleeps, the time goes to spools, checkpoints, shards and the index.
    overrides = [f"kind={kind}", "sweep.samples=150", "size=200", "dataset.shard_mb=1"]
    overrides += ["sleep=0", "journal=null", "checkpoint.every_seconds=0.005"]
    toys("run", "toy.yaml", *overrides, "-o", "reference")
    moments = random.Random(1)
    longest = counters("reference")["wall_seconds"] / 4
    for _ in range(25):
        with started(*RUN, *overrides, program=TOYS) as process:
            time.sleep(moments.uniform(0, longest))
            kill(process)
        for path in Path("out").rglob("*.h5"):
            h5py.File(path).close()
    toys(*RUN, *overrides, ranks=2)
    assert_same_data("out", "reference")
    assert files("out").keys() == files("reference").keys()


def test_a_killed_rank_ends_the_job_and_loses_no_data():
    run = [*RUN, "checkpoint.every_seconds=0.1"]
    with started(*run, program=TOYS, ranks=3) as process:
        wait_for_steps(30, process)
        os.kill(descendants(process.pid)[1], signal.SIGKILL)
        process.communicate()
        assert process.returncode != 0
    assert "resuming at step" in toys(*run).stderr
    assert_as_if_uninterrupted()


@pytest.mark.parametrize("precision", ["single", "double"])
def test_vortex_rings_resume_bit_for_bit_on_other_ranks(precision):
    scene = ["run", EXAMPLES / "leapfrog.yaml", f"precision={precision}", "time.steps=1500"]
    scene += ["rings=[{segments: 40}, {segments: 40, radius: 0.6}]"]
    lissom(*scene, "-o", "reference")
    with started(*scene, "checkpoint.every_seconds=1e-6", "-o", "out") as process:
        wait_for(checkpoints, process)
        kill(process)
    assert "resuming at step" in lissom(*scene, "-o", "out", ranks=2).stderr
    assert_same_data("out", "reference")


@pytest.mark.parametrize("sweep", [[], ["sweep.samples=3"]], ids=["trajectory", "dataset"])
def test_after_a_full_disk_the_same_command_finishes(sweep):
    overrides = [*sweep, "size=100", "sleep=0", "journal=null", "checkpoint.every_seconds=1e-6"]
    causes = set()
    # The limit on a file's size rises, so the write that fails is a later one each time.
    for limit in [100, *range(3000, 400_000, 4000)]:

        def fill_disk(limit=limit):
            resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))

        result = toys(*RUN, *overrides, "--threads", 1, expect=None, preexec_fn=fill_disk)
        if result.returncode == 0:
            break
        assert result.returncode == 1, result.stderr
        assert "File too large" in result.stderr
        causes |= {w for w in ("manifest", "spool", "vtkhdf", ".h5") if w in result.stderr}
    assert result.returncode == 0
    assert causes >= {"manifest", "spool", ".h5" if sweep else "vtkhdf"}
    assert_as_if_uninterrupted(*overrides)


@pytest.mark.parametrize("damage", ["first byte", "last byte", "cut short", "empty"])
def test_a_damaged_checkpoint_falls_back_to_the_one_before(damage):
    stop_midway("checkpoint.every_seconds=0.1", steps=40)
    previous, newest = checkpoints()
    content = bytearray(newest.read_bytes())
    if damage.endswith("byte"):
        content[0 if damage == "first byte" else -1] ^= 1
    newest.write_bytes({"cut short": content[:-9], "empty": b""}.get(damage, content))
    stderr = toys(*RUN).stderr
    assert f"warning: checkpoint {newest} is damaged" in stderr
    assert f"resuming at step {int(previous.name.split('-')[3])}\n" in stderr
    assert_as_if_uninterrupted()


def test_damaged_frames_are_found_and_computed_again():
    stop_midway()
    [spool] = Path("out/unfinished/spools").glob("*.spool")
    content = bytearray(spool.read_bytes())
    content[100] ^= 1
    spool.write_bytes(content)
    assert "run the same command to compute 1 case again" in toys(*RUN, expect=1).stderr
    toys(*RUN)
    assert_as_if_uninterrupted()


def test_two_runs_of_the_same_work_exclude_each_other():
    sweep = ["sweep.grid.start=[1,2,3,4]", "sweep.grid.sleep=[1000]", "--threads", 1]
    with started(*RUN, *sweep, "--part", "0/2", program=TOYS) as process:
        wait_for(Path("out/run.log").exists, process)
        rivals = [[], ["--part", "2/4"], ["--overwrite"], ["--part", "1/2", "sweep.samples=2"]]
        for rival in rivals:
            stderr = toys(*RUN, *sweep, *rival, expect=2).stderr
            assert f"in use by another run of the same work (process {process.pid} on" in stderr
        assert f"running (process {process.pid} on" in toys("status", "out").stdout
        toys(*RUN, *sweep, "--part", "5/6")


def test_a_run_whose_folder_was_replaced_leaves_the_new_one_alone():
    with started(*RUN, "start=7", program=TOYS) as process:
        wait_for_steps(1, process)
        process.send_signal(signal.SIGSTOP)
        shutil.rmtree("out")
        stop_midway()
        process.send_signal(signal.SIGCONT)
        assert "lost its lock" in ended(process, 1)
    toys(*RUN)
    assert_as_if_uninterrupted()


def test_an_extra_split_must_match_the_device_of_the_others():
    run = ["run", EXAMPLES / "ring_dataset.yaml", "sweep.samples=1", "time.steps=1", "-o", "out"]
    run += ["dataset.extra.wide.samples=1"]
    lissom(*run, program=EMULATED)
    Path("out/dataset.h5").unlink()
    shutil.rmtree("out/extra")
    stderr = lissom(*run, "--device", "cpu", program=EMULATED, expect=2).stderr
    assert "out was begun with device Emulated" in stderr
    with h5py.File("out/dataset.h5") as file:
        assert file.attrs["device"] == counters("out")["device"] == "cuda"


def remote_lock(age):
    lock = write("out/.locks/work.0.1.1.anothermachine.77.1.0123.node9", "")
    os.utime(lock, (time.time() - age,) * 2)
    return lock


def test_a_lock_from_another_node_holds_while_it_is_touched():
    lock = remote_lock(age=0)
    with started(*RUN, "sleep=0", program=TOYS) as process:
        while process.poll() is None:
            lock.touch()
            time.sleep(0.1)
        assert "process 77 on node9" in ended(process, 2)
    remote_lock(age=19)
    toys(*RUN, "sleep=0")
    assert not Path("out/.locks").exists()


def test_a_file_system_without_locks_is_no_obstacle():
    source = """
        #include <cerrno>
        extern "C" int flock(int, int) { errno = ENOLCK; return -1; }
        extern "C" int lockf(int, int, long) { errno = 524; return -1; }
    """
    subprocess.run(["g++", "-shared", "-fPIC", write("no.cpp", source), "-o", "no.so"], check=True)
    asan = os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0"
    env = {"LD_PRELOAD": Path("no.so").resolve(), "ASAN_OPTIONS": asan}
    sweep = ["sweep.samples=2", "time.steps=20"]
    with started(*RUN, *sweep, program=TOYS, env=env) as process:
        wait_for_steps(3, process)
        kill(process)
    toys(*RUN, *sweep, env=env)
    assert_as_if_uninterrupted(*sweep)


def test_another_experiment_is_refused_by_name():
    write("note.txt", "one")
    stop_midway("note=note.txt")
    before = files("out")
    stderr = toys(*RUN, "note=note.txt", "time.dt=0.5", "limit=9", expect=2).stderr
    assert "time.dt was 0.001 and is now 0.5; limit was not set and is now 9.0" in stderr
    assert "kind was shared and is now batch" in toys(*RUN, "kind=batch", expect=2).stderr
    write("note.txt", "two")
    assert "note was a file with hash" in toys(*RUN, "note=note.txt", expect=2).stderr
    assert files("out") == before

    # Editing the saved config does not change what the folder holds.
    write("out/config.yaml", Path("out/config.yaml").read_text().replace("rate: 1.0", "rate: 2.0"))
    assert "rate was 1.0" in toys("run", "out/config.yaml", "-o", "out", expect=2).stderr
    # The same content under another name is the same input.
    toys(*RUN, f"note={write('renamed.txt', 'one')}", "checkpoint.every_seconds=9")
    assert Counter(steps_taken()).most_common(1)[0][1] == 1


def test_an_input_that_changes_during_the_run_is_noticed():
    with started(*RUN, f"note={write('note.txt', 'one')}", program=TOYS) as process:
        wait_for_steps(1, process)
        write("out/inputs/note.txt", "two")
        assert "note.txt changed during the run" in ended(process, 1)


def test_another_build_is_mixed_in_only_when_allowed():
    other = Path(shutil.copy(TOYS, "other")).resolve()
    with other.open("ab") as file:
        file.write(b"another build")
    stop_midway()
    assert "was begun with build" in lissom(*RUN, program=other, expect=2).stderr
    lissom(*RUN, "--allow-mixed", program=other)
    with h5py.File("out/trajectory.vtkhdf") as file:
        assert len(set(file.attrs["build"].split(" + "))) == 2
    assert "already finished" in toys(*RUN).stderr


def test_another_device_is_mixed_in_only_when_allowed():
    run = ["run", EXAMPLES / "ring_dataset.yaml", "sweep.samples=1", "time.steps=1", "-o", "out"]
    lissom(*run, "--part", "0/2", "--device", "cpu", program=EMULATED)
    assert "begun with device cpu" in lissom(*run, program=EMULATED, expect=2).stderr
    lissom(*run, "--allow-mixed", program=EMULATED)
    with h5py.File("out/dataset.h5") as file:
        models = [case.attrs["device_model"] for case in file["cases"].values()]
    assert models[0] == "cpu" != models[1]


def test_starting_over_removes_our_files_and_no_others():
    quick = ["sleep=0", "journal=null"]
    toys(*RUN, *quick, "sweep.samples=2", f"note={write('note.txt', 'one')}")
    theirs = ["notes.md", "inputs/mine.csv", "shards/mine.h5"]
    for name in theirs:
        write(f"out/{name}", "mine")
    toys(*RUN, *quick, "--overwrite")
    ours = ["config.yaml", "counters.json", "manifest.json", "results.csv", "run.log"]
    assert sorted(files("out")) == sorted([*ours, "trajectory.vtkhdf", *theirs])
    assert counters("out")["invocations"] == 1

    toys(*RUN, *quick, "note=note.txt", "--overwrite")
    toys("run", "out/config.yaml", "rate=3", "--overwrite", "-o", "out")
    assert Path("out/inputs/note.txt").read_text() == "one"


@pytest.mark.parametrize("name", ["config.yaml", "results.csv", "manifest.json"])
def test_a_users_file_in_the_way_is_never_replaced(name):
    write(f"out/{name}", "{}")
    before = files("out")
    assert name in toys(*RUN, "--overwrite", expect=2).stderr
    assert files("out") == before


def test_a_folder_of_a_newer_format_is_refused():
    toys(*RUN, "sleep=0")
    manifest = json.loads(Path("out/manifest.json").read_text())
    write("out/manifest.json", json.dumps(manifest | {"format_version": 2}))
    assert "format version 2" in toys(*RUN, "sleep=0", expect=2).stderr


def test_status_follows_a_run():
    sweep = ["kind=single", "time.steps=5", "sweep.grid.fail_at=[2,99]", "sweep.samples=5000"]
    sweep += ["checkpoint.every_seconds=0.1", "--threads", 1]
    with started(*RUN, *sweep, program=TOYS) as process:

        def is_informative():
            text = toys("status", "out", expect=None).stdout
            return "toy.step" in text and " min " in text and ", 0 failed" not in text

        wait_for(is_informative, process)
        assert "time remaining: " in toys("status", "out").stdout


def test_a_build_that_finds_another_step_does_not_resume():
    automatic = ["time.dt=auto", "stable_dt=0.001"]
    stop_midway(*automatic)
    stderr = toys(*RUN, *automatic, env={"TOY_FINDS_ANOTHER_STEP": 1}, expect=2).stderr
    assert "begun with a step of 0.001 s, and this build finds 0.5 s" in stderr
    toys(*RUN, *automatic)
    assert_as_if_uninterrupted(*automatic)
