"""The key `task`, and Coiling, Gathering, Slingshot and Wrapping with their solutions."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from programs import EMULATED, LISSOM, ROOT, assert_same_data, lissom, results, trajectory, write

TASKS = ROOT / "configs" / "tasks"
COARSE = "task.solver.cell=0.025"
OWN = """
rods:
  - curve: {file: wire.csv}
    radius: 0.005
    material: {youngs_modulus: 1.0e+5, density: 1000, damping: 10}
grippers: [{vertex: 0, base: [0, 0]}]
steps: 2
reward: {terms: [{term: position, of: {grippers: [0]}, weight: 1}]}
"""


def config(task, optimizer="{name: idle}"):
    return write("job.yaml", f"kind: manipulation\ntask: {task}\noptimizer: {optimizer}\n")


def own_task():
    write("mine/wire.csv", "x,y,z\n0.4,0,0.2\n0.42,0,0.2\n0.44,0,0.2\n")
    return write("mine/task.yaml", OWN)


def replay(task, *overrides):
    optimizer = f"{{name: replay, actions: {TASKS / 'solutions' / task}.csv}}"
    result = lissom("run", config(task, optimizer), *overrides, "-o", "out", "--threads", 1)
    assert "warning" not in result.stderr
    with trajectory("out") as file:
        found = {name: array[()] for name, array in file["series"].items()}
        return found | dict(file["metrics"].attrs) | {"x": file["fields/vertices/position"][()]}


def nearest(points, others):
    return np.linalg.norm(points[:, None] - others, axis=-1).min(1)


# The published rewards, at frame t of an episode.


def coiling(episode, t):
    return np.exp(-0.1 * np.linalg.norm(episode["x"][t] - [0, 0, 0.15], axis=1).sum())


def gathering(episode, t):
    objects = np.r_[episode["body_position"][t], episode["soft_body_position"][t]]
    pairs = np.linalg.norm(objects - np.roll(objects, 1, axis=0), axis=1).sum()
    crowding = np.maximum(0.1 - nearest(episode["gripper_position"][t], objects), 0).sum()
    return np.exp(-pairs - 0.1 * nearest(objects, episode["x"][t]).sum() - 100 * crowding)


def slingshot(episode, t):
    return np.clip(episode["body_position"][t, 1, 1], 0, 5)


def wrapping(episode, t):
    x, posts = episode["x"][t], episode["body_position"][t]
    rays = (x[:, :2] - posts[:, None, :2]) @ [1, 1j]
    windings = np.angle(np.roll(rays, -1, axis=1) / rays).sum(1) / (2 * np.pi)
    return 2 - ((abs(windings) - 1) ** 2).mean() - np.maximum(nearest(posts, x) - 0.015, 0).sum()


@pytest.mark.parametrize(
    ("reward", "idle", "overrides"),
    [
        (coiling, 7.0, []),
        (gathering, 39.7, [COARSE]),
        pytest.param(gathering, 39.7, ["precision=single"], marks=pytest.mark.full),
        (slingshot, 6.9, []),
        (wrapping, 73.4, []),
    ],
)
def test_the_solution_succeeds_and_earns_the_published_reward(reward, idle, overrides):
    episode = replay(reward.__name__, *overrides)
    assert episode["success"] == 1
    assert episode["idle_return"] == pytest.approx(idle, rel=0.01)
    steps = range(1, len(episode["x"]))
    assert episode["return"] == pytest.approx(sum(reward(episode, t) for t in steps), rel=1e-6)


@pytest.mark.full
def test_the_shot_is_that_of_a_shorter_step():
    cube = replay("slingshot")["body_position"][-1, 1, 1]
    finer = replay("slingshot", "task.solver.dt=5e-5", "--overwrite")["body_position"][-1, 1, 1]
    assert cube == pytest.approx(finer, rel=0.1)


@pytest.mark.parametrize(("move", "steps"), [(-0.01, range(7, 14)), (0.01, range(5, 12))])
def test_a_hand_that_drags_the_band_to_a_post_fails(move, steps):
    # The hand starts 0.1 from one post and 0.08 from the other, and lags behind its target.
    actions = write("drag.csv", "dx0,dy0,dz0\n" + f"{move},0,0\n" * 30)
    job = config("slingshot", f"{{name: replay, actions: {actions.name}}}")
    assert "(distance) ended the episode" in lissom("run", job, "-o", "out").stderr
    with trajectory("out") as file:
        assert file["metrics"].attrs["steps"] in steps


def test_a_copied_program_knows_its_tasks_and_the_resolved_config_repeats_a_run():
    copy = Path(shutil.copy(LISSOM, "copy")).resolve()
    changes = ["task.steps=2", "task.release_wait=0", "task.bodies.1.shape.box.center.1=0.3"]
    lissom("run", config("slingshot"), *changes, "-o", "first", program=copy)
    assert float(results("first")[0]["return"]) == pytest.approx(0.6)
    assert "slingshot" not in Path("first/config.yaml").read_text()
    lissom("run", "first/config.yaml", "-o", "second")
    assert_same_data("second", "first")


def test_a_task_is_a_name_a_file_or_a_map_and_replaces_the_one_before():
    def resolved(task, *overrides):
        return lissom("check", config(task), *overrides).stdout

    expected = resolved("coiling", "task.steps=7")
    assert "steps: 7" in expected
    write("short.yaml", "extends: coiling\nsteps: 7")
    assert resolved("short.yaml") == expected
    assert resolved(f"{{extends: {TASKS / 'coiling.yaml'}, steps: 7}}") == expected
    assert resolved("slingshot", "task=coiling", "task.steps=7") == expected


def test_a_task_of_ones_own_keeps_its_files_and_can_be_swept():
    lissom("run", config(own_task()), "-o", "first")
    sweep = "sweep.cases=[{task: mine/task.yaml}, {task: slingshot}]"
    lissom("run", config("coiling"), sweep, "output.fields=[grippers/position]", "-o", "swept")
    returns = [float(row["return"]) for row in results("swept")]
    assert returns == pytest.approx([0.4, 6.9])
    shutil.rmtree("mine")
    lissom("run", "first/config.yaml", "-o", "second")
    assert_same_data("second", "first")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("task=catapult", "task is catapult; expected one of coiling, "),
        ("task=loop.yaml", "loop.yaml:1: task.extends leads back to itself in a cycle"),
        ("task.reward.terms.0.term=height", "task.reward.terms.0.term is height; expected one"),
        ("task.grippers.0.vertex=12", "expected a vertex of task.rods.0, from 0 to 11"),
        ("task.grippers.0.vertex=-1", "task.grippers.0.vertex is -1"),
        ("task.grippers.0.rod=1", "expected a rod from 0 to 0"),
        ("task.grippers.0.vertex=1", "holds a vertex that is pinned"),
        ("task.grippers.0.base=[0, -1]", "beyond the reach of 0.85 m"),
        ("task.grippers=[]", "expected at least one gripper"),
        ("task.rods.0.pinned=[0, 0]", "expected each vertex only once"),
        ("task.solver.dt=3e-4", "divided by a whole number"),
        ("task.solver.dt=1e-3", "at most the stability limit"),
    ],
)
def test_bad_tasks_are_refused(change, message):
    write("loop.yaml", "extends: loop.yaml")
    assert message in lissom("check", config("slingshot"), change, expect=2).stderr


@pytest.mark.full
def test_the_emulated_card_descends_as_the_cpu_does():
    job = config("{extends: wrapping, steps: 2}", "{name: gd, episodes: 2}")
    lissom("run", job, "-o", "cpu", "--device", "cpu")
    lissom("run", job, "-o", "card", "--device", "cuda", program=EMULATED)
    assert_same_data("card", "cpu")
