"""The agent without a model, and the two long tasks."""

import signal
from pathlib import Path

import numpy as np
import pytest
import yaml
from long_tasks import GOALS, ropes
from programs import (
    ROOT,
    assert_same_data,
    ended,
    lissom,
    results,
    started,
    trajectory,
    wait_for,
    write,
)

TASKS = ROOT / "configs" / "tasks"


def read(folder, *paths):
    with trajectory(folder) as file:
        return [file[path][()] for path in paths]


def grasps(folder):
    return np.stack(read(folder, "series/grasp_0", "series/grasp_1"), axis=1)


def metrics(folder):
    row = results(folder)[0]
    return {name: float(row[name]) for name in row.keys() - {"status", "message"}}


def test_the_search_solves_a_task_and_the_trajectory_holds_the_whole_episode():
    lissom(*ropes())
    grasp = grasps("out")
    x, hand, reward, joints = read(
        "out",
        "fields/vertices/position",
        *(f"series/{name}" for name in ("gripper_position", "reward", "joint_angles")),
    )
    misses = np.linalg.norm(x[:, [0, 11]] - GOALS, axis=-1)
    assert (misses[-1] < 0.015).all()
    found = metrics("out")
    assert (found["success"], found["steps"]) == (1, len(x) - 1)
    assert found["episodes"] == 96 * found["attempts"]
    expected = np.exp(-10 * misses.sum(axis=1))
    np.testing.assert_allclose(reward[1:], expected[1:], rtol=1e-5)
    assert found["return"] == pytest.approx(expected[1:].sum(), rel=1e-5)
    assert found["idle_return"] == pytest.approx(expected[0] * found["steps"], rel=1e-3)
    frames, grippers = np.nonzero(grasp >= 0)
    assert set(grippers) == {0, 1}
    for t in (frames, frames + 1):
        np.testing.assert_allclose(x[t, grasp[frames, grippers]], hand[t, grippers], atol=1e-5)
    assert joints.shape == (len(x), 2, 7)

    lissom("export", "out", "--format", "csv", "-o", "tables")
    [table] = Path("tables").rglob("series.csv")
    lissom(*ropes("optimizer.name=replay", f"optimizer.actions={table}", out="again"))
    np.testing.assert_array_equal(read("again", "fields/vertices/position")[0], x)


def test_the_search_takes_the_grasp_that_does_best():
    """Pushed by its far half a limp rope crumples, so the start must be led from near it."""
    lissom(*ropes("agent={candidates: 6, replan: false}", "optimizer.episodes=288"))
    grasp, attempt, candidate, returns = read(
        "out", "agent/grasp", "history/attempt", "history/candidate", "history/return"
    )
    assert grasp[0, 0] <= 1
    assert grasp[1, 1] >= 10
    candidate, returns = candidate[attempt == 0], returns[attempt == 0]
    assert candidate[:18].tolist() == np.repeat(range(6), 3).tolist()
    assert set(candidate[18:]) == {candidate[returns[:18].argmax()]}


def test_replanning_finishes_what_one_stage_cannot():
    """Each end has 0.064 m to go, and a stage allows 0.04."""
    for replan in ("true", "false"):
        lissom(*ropes("task.arms.max_move=0.004", f"agent.replan={replan}", out=replan))
    assert (metrics("true")["success"], metrics("false")["success"]) == (1, 0)
    assert read("false", "agent/stage")[0].tolist() == [0, 1]
    assert read("true", "agent/stage")[0][:2].tolist() == [0, 0]


def test_a_stage_that_no_arm_can_grasp_is_given_up():
    far = "task.grippers.1={rod: 0, vertex: 2, base: [0.1, 0.65]}"
    lissom(*ropes(far, "task.grippers.0.vertex=0", "task.arms.reach=0.7"))
    stage, kept = read("out", "agent/stage", "agent/kept")
    assert kept[stage == 1].tolist() == [0, 0, 0]
    assert metrics("out")["success"] == 0


def test_gradients_reach_the_end_of_a_stage_through_its_release():
    lissom(*ropes("optimizer={name: gd, episodes: 40}"))
    assert metrics("out")["success"] == 1


@pytest.mark.full
@pytest.mark.parametrize("name", ["ppo", "sac", "shac", "sapo"])
def test_methods_that_learn_a_policy_serve_for_stages(name):
    small = f"optimizer.{name}={{layers: [16], critic_layers: [16], rate: 0.01}}"
    once = "agent={replan: false, candidates: 1}"
    ends = ["task.plan.stages.0.grasps.0.to=0", "task.plan.stages.1.grasps.0.from=5"]
    lissom(*ropes(f"optimizer={{name: {name}, episodes: 240}}", small, once, *ends))
    found = metrics("out")
    assert found["return"] > found["idle_return"]


@pytest.mark.full
def test_ranks_and_restarts_change_no_bit():
    longer = ["optimizer.episodes=800", "task.arms.max_move=0.004"]
    lissom(*ropes(*longer, out="whole"))
    arguments = ropes(*longer, "checkpoint.every_seconds=0.05")
    with started(*arguments) as process:
        wait_for(lambda: any(Path("out").rglob("*.checkpoint")), process)
        process.send_signal(signal.SIGTERM)
        ended(process, 75)
    assert "resuming" in lissom(*arguments, ranks=2).stderr
    assert_same_data("out", "whole")


@pytest.mark.parametrize(
    ("override", "cause"),
    [
        ("task.plan.stages.0.grasps.0.to=6", "the number of the rod's vertices"),
        ("task.plan.stages.0.grasps.0.rod=2", "the number of rods"),
        ("task.plan.stages.0.grasps=[{gripper: 0}, {gripper: 0}]", "no other grasp"),
        ("task.plan.stages.0.reward.terms.0.term=nearness", "one of distance"),
        ("task.plan.stages=[]", "at least one stage"),
        ("task.plan.moves=[]", "at least one move"),
        ("rollout.trials=5", "task.plan=null"),
        ("optimizer.name=replay", "optimizer.actions"),
    ],
)
def test_bad_plans_are_refused(override, cause):
    assert cause in lissom(*ropes(override), expect=2).stderr


@pytest.mark.parametrize(
    ("held", "code", "cause"),
    [("12,-1", 2, "moves.csv:2: grasp_0 is 12"), ("1,1", 3, "a vertex that gripper 0 holds")],
)
def test_a_replayed_grasp_must_be_possible(held, code, cause):
    write("moves.csv", f"grasp_0,grasp_1,dx0,dy0,dz0,dx1,dy1,dz1\n{held},0,0,0,0,0,0\n")
    replay = ropes("optimizer={name: replay, actions: moves.csv}")
    assert cause in lissom(*replay, expect=code).stderr


@pytest.mark.parametrize("free", [0, 1])
def test_a_replay_is_judged_after_its_release(free):
    """The end is held up, where it cannot stay."""
    rows = 5 * ["0,-1,0,0,0.01,0,0,0"] + free * ["-1,-1,0,0,0,0,0,0"]
    write("moves.csv", "\n".join(["grasp_0,grasp_1,dx0,dy0,dz0,dx1,dy1,dz1", *rows]))
    raised = "task.success=[{test: position, of: {vertex: 0}, at_least: 0.03}]"
    lissom(*ropes("optimizer={name: replay, actions: moves.csv}", raised, "task.release_wait=0.2"))
    assert read("out", "fields/vertices/position")[0][5, 0, 2] > 0.05
    assert (metrics("out")["success"], metrics("out")["steps"]) == (0, 15)


def test_idle_moves_nothing():
    lissom(*ropes("optimizer.name=idle"))
    [x] = read("out", "fields/vertices/position")
    np.testing.assert_allclose(x[-1], x[0], atol=1e-4)
    assert (grasps("out") == -1).all()
    found = metrics("out")
    assert (found["success"], found["steps"], found["return"]) == (0, 24, found["idle_return"])


def replay(task):
    actions = f"optimizer.actions={TASKS / 'solutions' / task}.csv"
    lissom("run", TASKS / f"{task}.yaml", "optimizer.name=replay", actions, "-o", "out")
    assert metrics("out")["success"] == 1
    x, hand = read("out", "fields/vertices/position", "series/gripper_position")
    return x, grasps("out"), hand


@pytest.mark.full
def test_the_shipped_actions_thread_both_rings():
    x, grasp, hand = replay("wiring_ring")
    for axis, center in enumerate([[0.27, 0, 0.008], [0.09, -0.27, 0.008]]):
        offset = x[-1] - center
        crossings = np.nonzero(np.diff(offset[:, axis] > 0))[0]
        assert (np.linalg.norm(offset[crossings], axis=1) < 0.032).sum() == 1
        assert np.linalg.norm(hand[grasp >= 0] - center, axis=1).min() > 0.048


@pytest.mark.full
def test_the_shipped_actions_leave_three_letters():
    x, grasp, _ = replay("letter_art")
    assert (grasp[-51:] == -1).all()
    terms = yaml.safe_load((TASKS / "letter_art.yaml").read_text())["task"]["reward"]["terms"]
    for wire, term in zip(x[-1].reshape(3, 25, 3) @ [1, 1j, 0], terms, strict=True):
        corners = np.array(term["to"]["points"]) @ [1, 1j, 0]
        lengths = np.r_[0, np.abs(np.diff(corners)).cumsum()]
        letter = np.interp(np.linspace(0, lengths[-1], 25), lengths, corners)
        ours, theirs = wire - wire.mean(), letter - letter.mean()
        errors = [
            np.sqrt(np.mean(np.abs(ours - way * np.exp(1j * np.angle(np.vdot(way, ours)))) ** 2))
            for way in (theirs, theirs[::-1])
        ]
        assert min(errors) < 0.015
        turning = [abs(np.angle(np.diff(z)[1:] / np.diff(z)[:-1]).sum()) for z in (wire, letter)]
        assert abs(turning[0] - turning[1]) < np.radians(30)
