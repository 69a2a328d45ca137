"""check, keys, info, and what a run shows and chooses."""

import fcntl
import json
import os
import pty
import re
import struct
import subprocess
import termios
from contextlib import suppress
from pathlib import Path

import pytest
import yaml
from programs import (
    BUILD,
    EMULATED,
    EXAMPLES,
    ROOT,
    TOYS,
    assert_same_data,
    command,
    counters,
    environment,
    lissom,
    toys,
    trajectory,
    write,
)

SHORT = [EXAMPLES / "leapfrog.yaml", "time.steps=2"]


def resolved(*arguments):
    return yaml.safe_load(lissom("check", *arguments).stdout)


def test_bases_anchors_and_overrides_merge():
    write(
        "bases/base.yaml",
        "kind: vortex\ncore_radius: 0.5\nseed: 4\ntime: {dt: 0.1, steps: 5}\n"
        "rings: [{radius: 9}]\nfreestream: [1, 1, 1]\nprobes: {file: points.csv}\n",
    )
    write("bases/points.csv", "1,2,3\n")
    write(
        "top.yaml",
        """
extends: bases/base.yaml
x-thin: &thin {segments: 16, radius: 2}
x-strong: &strong {circulation: 5, radius: 3}
seed: null
time: {duration: 2}
rings:
  - *thin
  - *thin
  - {<<: [*thin, *strong], segments: 8}
""",
    )
    config = resolved("top.yaml", "rings.0.radius=7", "time.dt=1e-3", "freestream.2=0")
    assert config["seed"] == 0
    assert config["time"] == {"dt": 0.001, "duration": 2}
    assert config["freestream"] == [1, 1, 0]
    rings = [(ring["radius"], ring["segments"], ring["circulation"]) for ring in config["rings"]]
    assert rings == [(7, 16, 1), (2, 16, 1), (2, 8, 5)]
    assert config["probes"] == {"file": str(Path("bases/points.csv").resolve())}
    assert resolved("top.yaml", "probes.points=[[0,0,0]]")["probes"] == {"points": [[0, 0, 0]]}
    assert resolved("top.yaml", "time.steps=3")["time"] == {"dt": 0.1, "steps": 3}
    assert not Path("runs").exists()


def test_the_resolved_config_reads_the_same_in_python_and_in_lissom():
    values = ["time={dt: 1e-5, steps: 1e6}", "seed=010", "core_radius=1e22", "output.every=+2"]
    values += ["sweep.grid={seed: [9007199254740993]}", "dataset.split={no: 0.5, 1e3: 0.5}"]
    text = lissom("check", SHORT[0], *values).stdout
    config = yaml.safe_load(text)
    assert config["time"] == {"dt": 1e-5, "steps": 1_000_000}
    assert (config["seed"], config["core_radius"], config["output"]["every"]) == (10, 1e22, 2)
    assert config["sweep"]["grid"] == {"seed": [9007199254740993]}
    assert config["dataset"]["split"] == {"no": 0.5, "1e3": 0.5}
    assert lissom("check", write("again.yaml", text)).stdout == text


def test_check_counts_the_cases_and_estimates_the_output():
    stderr = lissom("check", EXAMPLES / "ring_dataset.yaml", "sweep.samples=5").stderr
    estimate = 1e3 * float(re.match(r"10 cases, about ([\d.]+) kB of output\n", stderr)[1])
    lissom("run", EXAMPLES / "ring_dataset.yaml", "sweep.samples=5", "-o", "out")
    [shard] = Path("out/shards").iterdir()
    assert estimate == pytest.approx(shard.stat().st_size, rel=0.1)


def test_an_output_larger_than_the_disk_is_warned_of():
    assert "the disk has" in lissom("check", SHORT[0], "time.steps=1e15").stderr


def test_the_saved_config_runs_without_the_originals():
    write("my data/é: #1.csv", (EXAMPLES / "segments.csv").read_text())
    lissom("run", *SHORT, "segments.file='my data/é: #1.csv'", "-o", "first")
    Path("my data/é: #1.csv").unlink()
    Path("first").rename("moved")
    lissom("run", "moved/config.yaml", "-o", "second")
    assert_same_data("second", "moved")
    with trajectory("second") as file:
        assert file.attrs["config"] == Path("moved/config.yaml").read_text()
        assert (file.attrs["format_version"], file.attrs["device"]) == (1, "cpu")
        assert f"commit        {file.attrs['commit']}\n" in lissom("info").stdout
    written = {"config.yaml", "inputs", "run.log", "results.csv", "counters.json", "manifest.json"}
    assert {path.name for path in Path("second").iterdir()} == written | {"trajectory.vtkhdf"}


def test_keys_give_unit_range_and_default():
    names = [line.split()[0] for line in lissom("keys").stdout.splitlines()]
    assert names[:3] == ["vortex", "pbf", "fem"]
    assert {"regression", "pipeline"} <= set(names)
    text = lissom("keys", "vortex").stdout
    assert "core_radius [m]: a finite number >= 0; required" in text
    assert "checkpoint.every_seconds [s]: a finite number > 0; default 300" in text


def test_the_key_reference_is_current():
    assert (ROOT / "docs/keys.md").read_text() == lissom("keys", "--markdown").stdout


def test_the_default_build_runs_on_other_nodes_and_outputs_say_how_it_was_built():
    commands = json.loads((BUILD / "compile_commands.json").read_text())
    assert not [c for c in commands if re.search("=native|fast-math", c["command"])]
    lissom("run", *SHORT, "-o", "out")
    assert "-ffp-contract=off" in counters("out")["build_flags"]
    assert counters("out")["build_flags"] in lissom("info").stdout


def test_the_first_line_states_the_resources_and_quiet_hides_it():
    line = "ranks 1, threads 1, device cpu, precision double"
    assert line in lissom("run", *SHORT, "--threads", 1, "--device", "cpu").stderr.splitlines()[0]
    assert (
        lissom("run", *SHORT, "--threads", 1, "--device", "cpu", "--quiet", "-o", "q").stderr == ""
    )
    assert line in Path("q/run.log").read_text().splitlines()[0]


def test_threads_follow_the_affinity_mask_and_the_other_ranks():
    cpus = sorted(os.sched_getaffinity(0))[:2]

    def threads(cpu_count, *options, **more):
        def pin():
            os.sched_setaffinity(0, cpus[:cpu_count])

        result = lissom("run", *SHORT, *options, "-o", "out", "--overwrite", preexec_fn=pin, **more)
        return counters("out")["threads"], "more than this rank's share" in result.stderr

    assert threads(1) == (1, False)
    assert threads(1, "--threads", 2) == (2, True)
    assert threads(2) == (len(cpus), False)
    assert threads(2, env={"OMP_PROC_BIND": "true"}) == (len(cpus), False)
    assert threads(2, env={"OMP_NUM_THREADS": 1}) == (1, False)
    assert threads(2, env={"SLURM_CPUS_PER_TASK": 1}) == (1, False)
    assert threads(2, ranks=2) == (1, False)


def test_cuda_without_a_gpu_says_why_and_writes_nothing():
    result = lissom("run", *SHORT, "--device", "cuda", expect=1, env={"CUDA_VISIBLE_DEVICES": ""})
    assert re.match(r"error: no usable GPU: \w+", result.stderr)
    assert not Path("runs").exists()


def test_a_gpu_that_the_build_cannot_use_is_never_dropped_silently():
    old = {"program": EMULATED, "env": {"LISSOM_EMULATED_CAPABILITY": 35}}
    assert "capability 3.5" in lissom("run", *SHORT, "--device", "cuda", expect=1, **old).stderr
    assert "warning: --device auto takes the CPU" in lissom("run", *SHORT, **old).stderr


@pytest.mark.parametrize(("cards", "shared"), [("a,b", False), ("a", True)])
def test_ranks_take_a_gpu_each_or_are_warned(cards, shared):
    result = lissom("run", *SHORT, program=EMULATED, ranks=2, env={"LISSOM_EMULATED_GPUS": cards})
    assert "device cuda" in result.stderr
    assert ("2 ranks share 1 GPU" in result.stderr) == shared


def test_ranks_with_different_gpus_are_refused():
    mixed = {"program": EMULATED, "ranks": 2, "env": {"LISSOM_EMULATED_GPUS": "a,other"}}
    assert "different GPUs" in lissom("run", *SHORT, expect=2, **mixed).stderr
    lissom("run", *SHORT, "--allow-mixed", **mixed)


SLOW = "kind: single\ntime: {dt: 0.1, steps: 60}\nsleep: 0.1\n"


def test_a_terminal_gets_a_bar_and_the_log_plain_lines():
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 24, 60, 0, 0))
    arguments = command("run", write("slow.yaml", SLOW), program=TOYS)
    with subprocess.Popen(arguments, stderr=theirs, env=environment({"TERM": "xterm"})):
        os.close(theirs)
        shown = b""
        with suppress(OSError):
            while block := os.read(ours, 4096):
                shown += block
    os.close(ours)
    bars = [part for part in shown.decode().split("\r\x1b[K") if part.startswith("[")]
    assert any(re.fullmatch(r"\[#+ +\] \d+%, \d+ of 60 steps, [\d.]+ s left", bar) for bar in bars)
    assert max(map(len, bars)) < 60
    log = Path("runs/slow/run.log").read_bytes().decode()
    assert re.search(r"info: \d+%, \d+ of 60 steps", log)
    assert "\r" not in log


def test_a_pipe_gets_no_bar():
    stderr = toys("run", write("slow.yaml", SLOW), "time.steps=5").stderr
    assert "\x1b" not in stderr
    assert "[#" not in stderr
