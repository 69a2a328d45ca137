"""Pipelines and their tables."""

from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pytest
import yaml
from programs import (
    EXAMPLES,
    TOYS,
    assert_same_data,
    counters,
    ended,
    files,
    lissom,
    results,
    started,
    toys,
    write,
)

PIPELINE = """
kind: pipeline
seeds: [1, 2, 3]
stages:
  - name: decay
    config: configs/toy.yaml
    set: {sweep.grid: {rate: [1, 2]}, note: note.txt}
    budgets:
      smoke: {time.steps: 1}
  - name: reader
    config: {extends: configs/toy.yaml, note: "${decay}/results.csv"}
    seeds: first
table:
  - {stage: decay, row: rate, column: toy, metric: first, published: {1: 1.6, 2: 1.3}}
  - {stage: decay, row: chance, column: rate, metric: noise, note: "a | b"}
  - {stage: reader, row: size, column: toy, metric: note_bytes, published: 100}
"""


@pytest.fixture
def pipeline():
    write("configs/toy.yaml", "kind: single\ntime: {dt: 0.1, steps: 6}\n")
    write("note.txt", "text")
    return write("paper.yaml", PIPELINE)


def test_a_cell_gives_the_time_of_a_phase():
    stage = f"{{name: ring, config: {EXAMPLES / 'leapfrog.yaml'}, set: {{time.steps: 2}}}}"
    entry = "{stage: ring, row: rings, column: time, metric: seconds/vortex.sum}"
    paper = write("timed.yaml", f"kind: pipeline\nstages: [{stage}]\ntable: [{entry}]")
    lissom("run", paper, "-o", "out")
    phase = counters("out/ring")["phases"]["vortex.sum"]
    (cell,) = results("out", "table.csv")
    assert float(cell["value"]) == phase["seconds"] / phase["work"]
    for override, cause in [
        ("table.0.metric=seconds/sum", "seconds/vortex.sum"),
        ("table.0.beside=[impulse]", "not for a stage's time"),
    ]:
        assert cause in lissom("run", paper, override, "-o", "out", expect=2).stderr


def test_the_table_holds_means_over_seeds_beside_published_values(pipeline):
    shown = toys("run", pipeline, "-o", "out").stdout
    table = results("out", "table.csv")
    assert list(table[0]) == ["row", "column", "metric", "value", "std", "seeds", "published"]
    labels = [(c["row"], c["column"], c["seeds"], c["published"]) for c in table]
    assert labels == [
        ("1.0", "toy", "3", "1.6"),
        ("2.0", "toy", "3", "1.3"),
        ("chance", "1.0", "3", ""),
        ("chance", "2.0", "3", ""),
        ("size", "toy", "1", "100.0"),
    ]
    noise = [float(row["noise"]) for row in results("out/decay")[:3]]
    size = Path("out/decay/results.csv").stat().st_size
    expected = [2 * 0.9**6, 2 * 0.8**6, np.mean(noise), np.mean(noise), size]
    np.testing.assert_allclose([float(cell["value"]) for cell in table], expected, rtol=1e-14)
    assert float(table[2]["std"]) == pytest.approx(np.std(noise))
    assert np.std(noise) > 0
    assert shown == Path("out/table.md").read_text()
    assert "| a \\| b |" in shown


def test_a_cell_can_take_the_best_case_of_each_seed(pipeline):
    entry = "{stage: decay, row: tuned, column: toy, metric: first, best: {%s}}"
    ranks = ["least: first", "least: note_bytes, greatest: first"]
    table = f"table=[{', '.join(entry % rank for rank in ranks)}]"
    assert "means over" not in toys("run", pipeline, table, "-o", "out").stderr
    values = [float(cell["value"]) for cell in results("out", "table.csv")]
    assert values == pytest.approx([2 * 0.8**6, 2 * 0.9**6])
    typo = f"table=[{entry % 'least: frist'}]"
    assert "best.least is" in toys("run", pipeline, typo, "-o", "out", expect=2).stderr


def test_finished_stages_are_reused_and_a_changed_one_is_refused(pipeline):
    toys("run", pipeline, "-o", "out")
    before = files("out")
    toys("run", pipeline, "-o", "out")
    assert (
        "time.steps was 6 and is now 1"
        in toys("run", pipeline, "budget=smoke", "-o", "out", expect=2).stderr
    )
    toys("run", pipeline, "stages.1.config.rate=2", "-o", "out", expect=2)
    assert files("out") == before

    toys("run", pipeline, "table.0.metric=noise", "stages.1.config.rate=1", "-o", "out")
    assert results("out", "table.csv")[0]["metric"] == "noise"
    assert counters("out/decay")["invocations"] == 1

    toys("run", pipeline, "budget=smoke", "seeds=[5]", "--overwrite", "-o", "out")
    assert float(results("out", "table.csv")[0]["value"]) == pytest.approx(1.8)
    assert toys("status", "out").stdout.count(": finished") == 2


def test_the_saved_pipeline_runs_without_the_originals(pipeline):
    toys("run", pipeline, "-o", "out")
    for name in ("configs/toy.yaml", "note.txt", "paper.yaml"):
        Path(name).unlink()
    toys("run", "out/config.yaml", "-o", "again", ranks=2)
    assert results("again", "table.csv") == results("out", "table.csv")


def test_parts_finish_a_pipeline_one_after_another_or_all_at_once(pipeline):
    toys("run", pipeline, "-o", "whole")
    for part in (2, 1, 0):
        assert not Path("in turn/table.csv").exists()
        toys("run", pipeline, "--part", f"{part}/3", "-o", "in turn")
    with ExitStack() as stack:
        parts = [
            started("run", pipeline, "--part", f"{i}/3", "-o", "at once", program=TOYS)
            for i in range(3)
        ]
        for process in [stack.enter_context(part) for part in parts]:
            ended(process, 0)
    for folder in ("in turn", "at once"):
        assert results(folder, "table.csv") == results("whole", "table.csv")
        assert_same_data(f"{folder}/decay", "whole/decay")
        assert counters(f"{folder}/decay")["phases"]["case.start"]["work"] == 6


def test_failed_cases_leave_their_cells_empty(pipeline):
    failing = "stages.0.set.sweep.cases=[{fail_at: 1}]"
    toys("run", pipeline, failing, "-o", "out", expect=3)
    cell = results("out", "table.csv")[0]
    assert (cell["value"], cell["seeds"]) == ("", "0")


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("stages.1.name=decay", "a name that no other stage has"),
        ("stages.1.name=inputs", "a name that Lissom does not use"),
        ("stages.0.name=first", "${decay} names no earlier stage"),
        ("stages.0.config=absent.yaml", "No such file"),
        ("stages.0.set.ratte=1", "did you mean rate?"),
        ("stages.0.set.limit=0", "expected at most the limit"),
        ("stages.1.config.rate=-1", "rate is -1"),
        ("table.0.stage=decoy", "expected one of decay, reader"),
        ("table.0.published=high", "a published value is high"),
        ("report.pictures=[{stage: decoy}]", "report.pictures.0.stage is"),
        ("budget=huge", "expected one of smoke, desk, paper"),
        ("stages.0.set.sweep.grid={seed: [7, 8]}", "sweeps seed itself"),
        ("seeds=[1,1]", "seeds has 1 twice"),
    ],
)
def test_a_bad_pipeline_is_refused_before_any_work(pipeline, override, message):
    assert message in toys("run", pipeline, override, "-o", "out", expect=2).stderr
    assert not Path("out").exists()


@pytest.mark.parametrize(("budget", "seeds"), [("desk", "1"), ("paper", "3")])
def test_a_costly_stage_can_keep_its_seeds_for_the_paper(pipeline, budget, seeds):
    toys("run", pipeline, "stages.0.seeds=each_for_paper", f"budget={budget}", "-o", "out")
    assert results("out", "table.csv")[0]["seeds"] == seeds


def test_the_resolved_config_says_how_each_stage_differs_from_the_paper(pipeline):
    def reduced(*overrides):
        return yaml.safe_load(toys("check", pipeline, *overrides).stdout)["stages"][0]["reduced"]

    assert reduced("budget=smoke") == [{"key": "time.steps", "here": "1", "paper": "6"}]
    (fault,) = reduced("stages.0.budgets.paper={ratte: 1}")
    assert "did you mean rate?" in fault["paper"]


def test_a_note_gives_other_metrics_beside_a_cell(pipeline):
    entry = "{stage: decay, row: rate, column: toy, metric: noise, beside: [first], note: why}"
    shown = toys("run", pipeline, f"table=[{entry}]", "-o", "out").stdout
    assert f"| first {2 * 0.9**6:.6g}, why |" in shown


def test_a_mistyped_row_is_warned_of(pipeline):
    assert "means over rate" in toys("run", pipeline, "table.0.row=raet", "-o", "out").stderr
    assert "warning" not in toys("run", pipeline, "-o", "out").stderr


def test_an_unknown_metric_names_those_that_there_are(pipeline):
    stderr = toys("run", pipeline, "table.0.metric=frist", "-o", "out", expect=2).stderr
    assert "expected one of first, noise" in stderr


def test_the_example_pipeline_gives_the_lengths_of_polygons():
    lissom("run", EXAMPLES / "convergence.yaml", "budget=smoke", "-o", "out")
    lengths = [float(cell["value"]) for cell in results("out", "table.csv")]
    np.testing.assert_allclose(lengths, [2 * n * np.sin(np.pi / n) for n in (16, 64)], rtol=1e-12)
