"""`lissom submit` and its scripts, run against stand-ins for Slurm's commands."""

import shlex
import shutil
import signal
import subprocess
from itertools import pairwise
from pathlib import Path

import pytest
from clusters import StandIns, has_recorded, output_of, site
from programs import EXAMPLES, LISSOM, ROOT, assert_same_data, files, lissom, wait_for, write

SHORT = [EXAMPLES / "leapfrog.yaml", "time.steps=2", "-o", "out"]
ENDLESS = [EXAMPLES / "leapfrog.yaml", "time.steps=1e7", "output.every=1", "-o", "out"]
SWEEP = [EXAMPLES / "leapfrog.yaml", "time.steps=2", "sweep={grid: {core_radius: [0.1, 0.2, 0.3]}}"]
# For sbatch, which reads one line at a time.
ODD = """a b 'c' "d" $(touch pwned) `touch pwned` $HOME %j #e ;* ~ @nodes@ é"""
ODDER = ODD + " \\ \\n \t\r\n#SBATCH --hold\n#PBS -h\ntouch pwned\n"


@pytest.fixture
def stand_ins(tmp_path, monkeypatch):
    return StandIns(tmp_path / "bin", monkeypatch)


def directives(script):
    lines = [line for line in script.splitlines() if line.startswith("#SBATCH")]
    words = [word for line in lines for word in shlex.split(line)[1:]]
    assert len(words) == len(lines)
    return dict(word.partition("=")[::2] for word in words)


def dry_run(stand_ins, *arguments):
    return stand_ins.submit(*SHORT, "--dry-run", *arguments).stdout


def options_of_run(stand_ins, launcher="srun"):
    words = stand_ins.calls(launcher)[-1]
    return words[words.index("-o") + 2 :]


def launcher_options(stand_ins, launcher):
    [words] = stand_ins.calls(launcher)
    return words[: words.index("bash")]


def test_a_dry_run_prints_the_script_and_does_nothing_else(stand_ins):
    site(
        partition="gpu",
        account="my-project",
        nodes=2,
        ranks_per_node=4,
        threads_per_rank=8,
        gpus_per_node=4,
        time="04:00:00",
        modules=["gcc/12", "cuda/13.0"],
        launcher=["srun", "--mpi=pmix"],
        max_requeues=10,
        sbatch=["--qos=normal"],
    )
    script = dry_run(stand_ins)
    assert directives(script) == {
        "--job-name": "out",
        "--partition": "gpu",
        "--account": "my-project",
        "--nodes": "2",
        "--ntasks-per-node": "4",
        "--cpus-per-task": "8",
        "--gpus-per-node": "4",
        "--time": "04:00:00",
        "--output": f"{Path.cwd()}/out/slurm-%j.log",
        "--signal": "USR1@120",
        "--requeue": "",
        "--open-mode": "append",
        "--qos": "normal",
    }
    assert not Path("out").exists()
    assert stand_ins.calls("sbatch") == []

    assert stand_ins.submit(*SHORT).stdout.startswith("Submitted batch job 4242\n")
    assert stand_ins.calls("sbatch") == [["--parsable", f"{Path.cwd()}/out/job.sbatch"]]
    assert Path("out/job.sbatch").read_text() == script


@pytest.mark.parametrize("array", [[], ["--array", 3]])
@pytest.mark.parametrize(
    "example", sorted((ROOT / "jobs" / "sites").iterdir()), ids=lambda p: p.stem
)
def test_the_example_sites_give_sound_scripts(stand_ins, example, array):
    site(extends=str(example))
    script = dry_run(stand_ins, *array)
    subprocess.run(["bash", "-n"], input=script, text=True, check=True)
    # sbatch stops reading at the first command.
    assert "#SBATCH" not in script[script.index("\n\n") :]
    assert ("--gpus-per-node" in directives(script)) == (example.stem == "gpu")
    assert directives(script).get("--array") == ("0-2" if array else None)


def test_an_empty_site_runs_the_frozen_experiment_with_its_sources_gone(stand_ins):
    write("site.yaml", "")
    write("source/probes.csv", "x,y,z\n0,0,1\n")
    text = f"extends: {EXAMPLES / 'leapfrog.yaml'}\nprobes: {{file: probes.csv}}"
    config = write("source/rings.yaml", text)
    lissom("run", config, "time.steps=3", "-o", "alone")
    stand_ins.submit(config, "time.steps=3")
    shutil.rmtree("source")
    stand_ins.run_job("runs/rings")
    assert_same_data("runs/rings", "alone")
    assert str(LISSOM.resolve()) in stand_ins.calls("srun")[0]
    assert options_of_run(stand_ins) == ["--threads", "1"]
    assert stand_ins.calls("module") == stand_ins.calls("scontrol") == []


def test_options_of_run_are_passed_on_but_overwrite_acts_once(stand_ins):
    site(nodes=4, time="10:00:00", threads_per_rank=4)
    lissom("run", *SHORT, "seed=1")
    options = ["--threads", "2", "--max-walltime", "00:05:00", "--device", "cpu"]
    options += ["--allow-mixed", "--quiet"]
    stand_ins.submit(*SHORT, *options, "--overwrite", "--nodes", 1, "--time", "1-0")
    assert not Path("out/trajectory.vtkhdf").exists()
    found = directives(Path("out/job.sbatch").read_text())
    assert (found["--nodes"], found["--time"], found["--cpus-per-task"]) == ("1", "1-0", "4")
    stand_ins.run_job("out")
    assert options_of_run(stand_ins) == options


def test_one_part_or_one_case_can_be_submitted(stand_ins):
    site()
    stand_ins.submit(*SWEEP, "-o", "part", "--part", "1/3")
    assert "part 1/3 is done; 1 of 3" in stand_ins.run_job("part")
    stand_ins.submit(*SWEEP, "-o", "case", "--case", 2)
    stand_ins.run_job("case")
    lissom("run", *SWEEP, "-o", "alone", "--case", 2)
    assert_same_data("case", "alone")


def test_the_tasks_of_an_array_share_a_pipeline(stand_ins):
    site()
    stage = f"{{name: a, config: {SHORT[0]}, set: {{time.steps: 2}}}}"
    config = write("paper.yaml", f"kind: pipeline\nseeds: [1, 2, 3]\nstages: [{stage}]")
    stand_ins.submit(config, "-o", "out", "--array", 2)
    for task in "01":
        assert not Path("out/a/dataset.h5").exists()
        stand_ins.run_job("out", SLURM_ARRAY_JOB_ID="4242", SLURM_ARRAY_TASK_ID=task)
    lissom("run", config, "-o", "alone")
    assert_same_data("out/a", "alone/a")


@pytest.mark.parametrize(
    ("keys", "warning", "walltime"),
    [
        ({}, "USR1@120", None),
        ({"time": "0:10"}, "USR1@15", "00:01:00"),
        ({"time": "4"}, "USR1@60", "00:04:00"),
        ({"time": "2-1", "warning_seconds": 900}, "USR1@900", "49:00:00"),
        ({"time": "60", "launcher": ["mpirun"]}, "B:USR1@120", "01:00:00"),
    ],
)
def test_the_warning_and_the_wall_time_follow_the_limit(stand_ins, keys, warning, walltime):
    site(**keys)
    script = dry_run(stand_ins)
    assert directives(script)["--signal"] == warning
    words = shlex.split(script.splitlines()[-1])
    assert dict(pairwise(words)).get("--max-walltime") == walltime


@pytest.mark.parametrize(
    ("launcher", "options"),
    [
        (["srun", "--mpi=pmix"], ["--kill-on-bad-exit=1", "--cpus-per-task=2", "--mpi=pmix"]),
        (["mpirun"], ["--bind-to", "none"]),
        (["mpirun", "--map-by", "slot:PE=2"], ["--map-by", "slot:PE=2"]),
    ],
)
def test_each_launcher_gets_the_options_it_needs(stand_ins, launcher, options):
    site(threads_per_rank=2, launcher=launcher)
    stand_ins.submit(*SHORT)
    stand_ins.run_job("out")
    assert launcher_options(stand_ins, launcher[0]) == options


def test_values_stay_text(stand_ins):
    site(
        partition=ODD,
        account=ODD + "\\",
        sbatch=[f"--comment={ODD}"],
        modules=[ODD, ODDER, ""],
        launcher=["mpirun", ODD, ODDER, ""],
    )
    program = Path.cwd() / ODDER / "lissom"
    program.parent.mkdir()
    shutil.copy(LISSOM, program)
    stand_ins.submit(*SHORT[:2], "-o", ODD, program=program)
    script = (Path(ODD) / "job.sbatch").read_text()
    found = directives(script)
    assert found["--job-name"] == found["--partition"] == found["--comment"] == ODD
    assert found["--account"] == ODD + "\\"
    assert found["--output"] == f"{Path.cwd()}/{ODD.replace('%', '%%')}/slurm-%j.log"
    assert "--hold" not in found
    assert "\n#PBS" not in script

    stand_ins.run_job(ODD)
    assert stand_ins.calls("module") == [["load", ODD, ODDER, ""]]
    assert launcher_options(stand_ins, "mpirun")[2:] == [ODD, ODDER, ""]
    assert (Path(ODD) / "trajectory.vtkhdf").exists()
    assert list(Path().rglob("pwned")) == []


def test_a_batch_shell_finds_module_and_then_runs_the_set_up(stand_ins):
    (stand_ins.folder / "module").unlink()
    write("modules/init/bash", 'module() { export LOADED="$*"; }')
    site(modules=["gcc", "mpi"], setup=["export SET_UP=$LOADED", "SET_UP+=!"])
    stand_ins.launchers_run('echo "[$SET_UP]"')
    stand_ins.submit(*SHORT)
    assert "[load gcc mpi!]" in stand_ins.run_job("out", MODULESHOME=str(Path.cwd() / "modules"))


def test_a_module_that_fails_to_load_ends_the_job(stand_ins):
    stand_ins.add("module", "exit 75")
    site(modules=["absent"])
    stand_ins.submit(*SHORT)
    stand_ins.run_job("out", expect=1)
    assert stand_ins.calls("srun") == stand_ins.calls("scontrol") == []


@pytest.mark.parametrize(
    ("keys", "array", "job"),
    [({}, [], "4242"), ({"gpus_per_node": 1}, [], "4242"), ({}, ["--array", 2], "4242_0")],
    ids=["cpu", "gpu", "array"],
)
def test_each_template_turns_the_warning_into_a_checkpoint(stand_ins, keys, array, job):
    site(launcher=[shutil.which("mpirun"), "--oversubscribe", "-n", "2"], **keys)
    stand_ins.submit(*ENDLESS, *array, "--device", "cpu")
    with stand_ins.job("out", SLURM_ARRAY_JOB_ID="4242", SLURM_ARRAY_TASK_ID="0") as process:
        wait_for(lambda: has_recorded("out") or process.poll() is not None)
        process.send_signal(signal.SIGUSR1)
        assert "with the state saved" in output_of(process, 75)
    assert list(Path("out/unfinished/checkpoints").iterdir())
    assert stand_ins.calls("scontrol") == [["requeue", job]]


def test_a_job_that_holds_gpus_does_not_fall_back_to_the_cpu(stand_ins):
    site(gpus_per_node=1)
    stand_ins.submit(*SHORT)
    assert "no usable GPU" in stand_ins.run_job("out", expect=1, CUDA_VISIBLE_DEVICES="")


def test_a_kind_without_gpu_code_holds_gpus_only_if_told_to(stand_ins):
    site(gpus_per_node=1)
    strands = [EXAMPLES / "heavy_beam.yaml", "kind=strand", "rods.0.elements=2", "-o", "out"]
    assert "use a site without GPUs" in stand_ins.submit(*strands, expect=2).stderr
    assert not Path("out").exists()
    stand_ins.submit(*strands, "--device", "cpu")
    stand_ins.run_job("out")
    assert Path("out/trajectory.vtkhdf").exists()


def test_a_warning_during_the_set_up_is_not_lost(stand_ins):
    site(setup=["kill -USR1 $$"])
    stand_ins.submit(*SHORT)
    stand_ins.run_job("out", expect=75)
    assert stand_ins.calls("srun") == []
    assert stand_ins.calls("scontrol") == [["requeue", "4242"]]


@pytest.mark.parametrize(
    ("code", "restarts", "outcome", "requeues"),
    [
        (75, 0, 75, True),
        (75, 2, 75, True),
        (75, 3, 75, False),
        (128 + signal.SIGUSR1, 0, 75, True),
        (3, 0, 3, False),
        (2, 0, 2, False),
        (1, 0, 137, False),
    ],
)
def test_only_a_resumable_run_is_requeued_whatever_the_launcher_reports(
    stand_ins, code, restarts, outcome, requeues
):
    site(max_requeues=3)
    stand_ins.ranks_exit_with(code)
    stand_ins.submit(*SHORT)
    before = files("out")
    stand_ins.run_job("out", expect=outcome, SLURM_RESTART_COUNT=str(restarts))
    assert stand_ins.calls("scontrol") == ([["requeue", "4242"]] if requeues else [])
    assert files("out") == before


@pytest.mark.parametrize("code", [3, 75])
def test_the_launcher_sees_no_failure_in_an_orderly_exit(stand_ins, code):
    site()
    stand_ins.launchers_run(f'"${{@:1:5}}" bash -c "exit {code}"; echo "rank: $?"')
    stand_ins.submit(*SHORT)
    assert "rank: 0" in stand_ins.run_job("out", expect=code)


@pytest.mark.parametrize("sign", ["signal", "state"])
def test_a_cancelled_job_is_not_requeued(stand_ins, sign):
    site(setup=["export BATCH_SHELL=$$"])
    if sign == "signal":
        stand_ins.launchers_run(
            'trap "exit 75" USR1; kill $BATCH_SHELL; while sleep 0.01; do :; done'
        )
    else:
        stand_ins.ranks_exit_with(75)
        stand_ins.add("squeue", "echo COMPLETING")
    stand_ins.submit(*SHORT)
    assert "ended by Slurm" in stand_ins.run_job("out", expect=75)
    assert stand_ins.calls("scontrol") == []


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("partion: gpu", "did you mean partition"),
        ("nodes: 0", "nodes is 0"),
        ("time: 4h", 'time is "4h"'),
        ("max_requeues: -1", "max_requeues is -1"),
        ("modules: gcc", "expected a list"),
        ('modules: ["a\\0b"]', "null character"),
        ("launcher: []", "expected a command"),
        ('partition: "a\\nb"', "on one line"),
        ('account: ""', "on one line"),
        ('sbatch: ["--qos=a\\rb"]', "on one line"),
        ("sbatch: [--qos normal]", "one long option"),
        ("sbatch: [-C, a100]", "one long option"),
        ("sbatch: [--time=5]", "use the key time"),
        ("sbatch: [--array=1-3]", "use submit --array"),
    ],
)
def test_a_bad_site_is_refused_with_its_line(stand_ins, line, message):
    write("site.yaml", f"ranks_per_node: 2\n{line}\n")
    stderr = stand_ins.submit(*SHORT, expect=2).stderr
    assert "site.yaml:2: " in stderr
    assert message in stderr
    assert not Path("out").exists()


@pytest.mark.parametrize("dry", [[], ["--dry-run"]])
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["core_radios=1"], "did you mean core_radius"),
        (["probes.file=absent.csv"], "absent.csv"),
        (["--array", 2, "--part", "0/2"], "--array excludes --part"),
        (["-o", "a\nb"], "line break"),
        (["-o", "a\\b"], "backslash"),
    ],
)
def test_bad_arguments_write_nothing(stand_ins, arguments, message, dry):
    site()
    result = stand_ins.submit(*SHORT[:2], *arguments, *dry, expect=2)
    assert message in result.stderr
    assert result.stdout == ""
    assert {path.name for path in Path().iterdir()} == {"bin", "site.yaml"}
    assert stand_ins.calls("sbatch") == []


def test_another_experiment_and_a_users_script_are_kept(stand_ins):
    site()
    lissom("run", *SHORT, "seed=1")
    write("out/job.sbatch", "#!/bin/bash\necho mine\n")
    before = files("out")
    assert "seed was 1" in stand_ins.submit(*SHORT, expect=2).stderr
    assert "did not write it" in stand_ins.submit(*SHORT, "--overwrite", expect=2).stderr
    assert files("out") == before


def test_a_missing_or_refusing_sbatch_overwrites_nothing(stand_ins):
    site()
    lissom("run", *SHORT)
    before = files("out")
    stand_ins.add("sbatch", "echo 'sbatch: error: no such account' >&2; exit 1")
    assert "no such account" in stand_ins.submit(*SHORT, "--overwrite", expect=1).stderr
    stand_ins.env["PATH"] = "/absent"
    assert "sbatch is not on PATH" in stand_ins.submit(*SHORT, "--overwrite", expect=1).stderr
    assert files("out") == before


@pytest.mark.parametrize("answer", ["17;other", "Submitted batch job 17 on cluster other"])
def test_the_job_id_is_found_among_a_sites_own_messages(stand_ins, answer):
    site()
    stand_ins.add("sbatch", f"echo '5 hours left' >&2; echo '{answer}'")
    result = stand_ins.submit(*SHORT)
    assert "5 hours left" in result.stderr
    assert "scancel 17\n" in result.stdout
    assert f"{Path.cwd()}/out/slurm-17.log" in result.stdout


def test_output_beyond_the_disk_gets_a_warning(stand_ins):
    site()
    huge = ["time.steps=1e9", "output.every=1", "rings.0.segments=1e5"]
    assert "but the disk has" in stand_ins.submit(SHORT[0], *huge, "--dry-run").stderr


def test_the_keys_of_a_site_are_listed():
    assert "max_requeues" in lissom("keys", "site").stdout
    assert "`gpus_per_node`" in lissom("keys", "--markdown").stdout
