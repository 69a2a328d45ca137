"""`lissom submit` against real Slurm, on two nodes that this machine plays."""

import os
import re
import signal
from pathlib import Path

import pytest
from clusters import has_recorded, scratch_cluster, site
from programs import EXAMPLES, assert_same_data, files, lissom, results, wait_for

pytestmark = pytest.mark.slurm

LAUNCHERS = {"srun": ["srun", "--mpi=pmix"], "mpirun": ["mpirun"]}
RINGS = EXAMPLES / "ring_dataset.yaml"
SHORT = [EXAMPLES / "leapfrog.yaml", "time.steps=2"]
ENDLESS = [EXAMPLES / "leapfrog.yaml", "time.steps=1e7", "output.every=1e6"]


@pytest.fixture(scope="module")
def cluster():
    """Each worker of pytest-xdist starts its own, which takes a second and shares nothing."""
    with scratch_cluster() as started:
        yield started


@pytest.fixture(scope="module")
def alone(tmp_path_factory):
    folder = tmp_path_factory.mktemp("alone")
    lissom("run", RINGS, "-o", folder, "--threads", 1)
    assert len(results(folder)) == 200
    return folder


def log(job, folder="out"):
    file = Path(folder) / f"slurm-{job}.log"
    return file.read_text() if file.exists() else ""


def wait_until_running(cluster, job):
    wait_for(lambda: "ranks 2" in log(job) or cluster.has_ended(job))
    assert "ranks 2" in log(job)


def warn(cluster, job):
    """Sends the signal that the script asked for, to where it asked for it."""
    asked = re.search(r"#SBATCH --signal=(B:)?(\w+)@", Path("out/job.sbatch").read_text())
    cluster.ask("scancel", f"--signal={asked[2]}", *(["--batch"] if asked[1] else []), job)


def test_a_job_on_two_nodes_gives_the_data_of_a_run_alone(cluster, alone):
    site(partition="scratch", nodes=2, time="30", launcher=LAUNCHERS["srun"])
    job = cluster.submit(RINGS, "-o", "out")
    assert cluster.wait(job) == [("COMPLETED", "0:0", "0")], log(job)
    assert cluster.fields(job, "NodeList") == ["n[1-2]"]
    assert "ranks 2, threads 1" in log(job)
    assert_same_data("out", alone)


def test_an_array_requeues_only_the_task_that_was_warned(cluster, alone):
    site(nodes=2, launcher=LAUNCHERS["srun"])
    job = cluster.submit(RINGS, "-o", "out", "--array", 2)
    # The last task is the one that shares its number with the array.
    wait_until_running(cluster, f"{job}_1")
    warn(cluster, f"{job}_1")
    assert cluster.wait(job) == [("COMPLETED", "0:0", "0"), ("COMPLETED", "0:0", "1")]
    assert "100 left in part 0/2" in log(f"{job}_0")
    assert_same_data("out", alone)


@pytest.mark.parametrize("launcher", LAUNCHERS)
def test_a_warned_job_requeues_itself_and_finishes_with_the_same_data(cluster, alone, launcher):
    site(nodes=2, time="30", launcher=LAUNCHERS[launcher])
    job = cluster.submit(RINGS, "-o", "out", "--overwrite")
    wait_for(lambda: has_recorded("out") or cluster.has_ended(job))
    warn(cluster, job)
    assert cluster.wait(job) == [("COMPLETED", "0:0", "1")], log(job)
    story = "start 1.*stopped by .*, with the state saved.*requeue 1 of.*start 2.*finished in"
    assert re.search(story, log(job), re.DOTALL), log(job)
    assert_same_data("out", alone)


def test_requeues_are_bounded(cluster):
    site(nodes=2, max_requeues=1, launcher=LAUNCHERS["srun"])
    job = cluster.submit(*ENDLESS, "-o", "out", "--max-walltime", "0:01")
    assert cluster.wait(job) == [("FAILED", "75:0", "1")], log(job)
    assert log(job).count("with the state saved") == 2


@pytest.mark.parametrize("launcher", LAUNCHERS)
def test_a_cancelled_job_stays_cancelled(cluster, launcher):
    site(nodes=2, launcher=LAUNCHERS[launcher])
    job = cluster.submit(*ENDLESS, "-o", "out")
    wait_until_running(cluster, job)
    cluster.ask("scancel", job)
    [(state, _, restarts)] = cluster.wait(job)
    assert (state, restarts) == ("CANCELLED", "0"), log(job)


@pytest.mark.parametrize("launcher", LAUNCHERS)
def test_the_death_of_one_rank_ends_the_job(cluster, launcher):
    site(nodes=2, launcher=LAUNCHERS[launcher])
    job = cluster.submit(*ENDLESS, "-o", "out")
    wait_until_running(cluster, job)
    [lock] = Path("out/.locks").glob("work.*")
    os.kill(int(lock.name.split(".")[5]), signal.SIGKILL)
    [(state, _, restarts)] = cluster.wait(job)
    assert (state, restarts) == ("FAILED", "0"), log(job)


@pytest.mark.full
@pytest.mark.parametrize("launcher", LAUNCHERS)
def test_slurm_itself_warns_before_the_shortest_limit(cluster, launcher):
    site(nodes=2, time="1", max_requeues=0, launcher=LAUNCHERS[launcher])
    job = cluster.submit(*ENDLESS, "-o", "out")
    assert cluster.wait(job) == [("FAILED", "75:0", "0")], log(job)
    assert "stopped by the wall time" not in log(job)


def test_sbatch_reads_odd_values_as_they_were_written(cluster):
    odd = """a b 'c' "d" $(touch pwned) `touch pwned` %j %% #e ~ é"""
    comment = odd + r" \n \\"
    site(launcher=LAUNCHERS["srun"], sbatch=[f"--comment={comment}"])
    job = cluster.submit(*SHORT, "-o", odd)
    assert cluster.wait(job) == [("COMPLETED", "0:0", "0")]
    shown = cluster.ask("squeue", "--noheader", "--states=all", "--format=%j|%k", "--jobs", job)
    assert shown == f"{odd}|{comment}\n"
    assert "finished in" in log(job, odd)
    assert {path.name for path in Path().iterdir()} == {odd, "site.yaml"}


def test_a_job_that_slurm_refuses_overwrites_nothing(cluster):
    lissom("run", *SHORT, "-o", "out")
    before = files("out")
    site(partition="absent")
    assert "nvalid partition" in cluster.submit(*SHORT, "-o", "out", "--overwrite", expect=1)
    assert files("out") == before
