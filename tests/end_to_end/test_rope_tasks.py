"""Lifting, Separation, Unknotting and Wiring-post: their solutions, rewards and rules."""

import numpy as np
import pytest
from programs import ROOT, lissom, trajectory, write

TASKS = ROOT / "configs" / "tasks"


def run(task, *overrides):
    """The series and metrics by name, the vertices as "x", and "stderr"."""
    config = write("task.yaml", f"kind: manipulation\ntask: {task}\n")
    result = lissom("run", config, *overrides, "-o", "out", "--overwrite", "--threads", 1)
    with trajectory("out") as file:
        found = {name: array[()] for name, array in file["series"].items()}
        found |= dict(file["metrics"].attrs)
        return found | {"x": file["fields/vertices/position"][()], "stderr": result.stderr}


def replay(task, actions, *overrides):
    return run(task, "optimizer.name=replay", f"optimizer.actions={actions}", *overrides)


def distances(a, b):
    return np.linalg.norm(a[:, None] - b, axis=-1)


def chamfer(a, b):
    return distances(a, b).min(0).mean() + distances(a, b).min(1).mean()


# The published rewards, at frame t of an episode.


def lifting(episode, t):
    x, total = episode["x"][t], 2
    for k, middle in enumerate([[0.53, 0, 0.06], [0.67, 0, 0.06]]):
        offset = middle - episode["body_position"][0, k]
        turn = episode["body_rotation"][t, k]
        angle, across = np.linalg.norm(turn), np.cross(turn, offset)
        offset += np.sinc(angle / np.pi) * across
        offset += np.sinc(angle / 2 / np.pi) ** 2 / 2 * np.cross(turn, across)
        ring = episode["body_position"][t, k] + offset
        nearest = x[np.linalg.norm(x - ring, axis=1).argmin()] - ring
        total += 5 * ring[2] + np.clip(nearest[2], 0, 0.03) / 2 - np.linalg.norm(nearest) / 2
        total -= 100 * max(0, 0.08 - np.linalg.norm(episode["gripper_position"][t, k] - ring))
    return total


def separation(episode, t):
    return chamfer(*np.split(episode["x"][t], 2))


def unknotting(episode, t):
    x = episode["x"][t]
    edges, middles = np.diff(x, axis=0), (x[1:] + x[:-1]) / 2
    i, j = np.nonzero(abs(np.arange(49)[:, None] - np.arange(49)) >= 2)
    offsets = middles[i] - middles[j]
    apart = np.linalg.norm(offsets, axis=1)
    volumes = abs((offsets * np.cross(edges[i], edges[j])).sum(1))
    crossings = (volumes / (apart**2 + 0.02**2) ** 1.5).sum() / (4 * np.pi)
    return np.exp(-crossings - 100 * (np.maximum(0.04 - apart, 0) ** 2).sum())


def wiring_post(episode, t):
    x = episode["x"][t]
    xs = [-0.05, 0.09, 0.125, 0.198, 0.255, 0.3, 0.425]
    ys = [0.3, 0.31, 0.295, 0.198, 0.12, 0.09, 0.06]
    arcs = np.r_[0, np.hypot(np.diff(xs), np.diff(ys)).cumsum()]
    even = np.linspace(0, arcs[-1], 30)
    target = np.c_[np.interp(even, arcs, xs), np.interp(even, arcs, ys), np.full(30, 0.01)]
    astray = max(0, np.linalg.norm(x[15, :2] - 0.198) - 0.02)
    return np.exp(-chamfer(x, target) - np.maximum(x[:, 2] - 0.04, 0).mean() - 5 * astray)


@pytest.mark.parametrize("reward", [lifting, separation, unknotting, wiring_post])
def test_the_solution_succeeds_and_earns_the_published_reward(reward):
    task = reward.__name__
    episode = replay(task, TASKS / "solutions" / f"{task}.csv", "task.failure_rules=uniform")
    assert (episode["success"], episode["steps"]) == (1, 100)
    assert "warning" not in episode["stderr"]
    # Frames may be stored in single precision.
    assert episode["return"] == pytest.approx(sum(reward(episode, t + 1) for t in range(100)), 1e-6)
    assert abs(np.diff(episode["joint_angles"], axis=0)).max() < 2.61 * 0.02


@pytest.mark.parametrize("reward", [lifting, separation, unknotting, wiring_post])
def test_standing_still_fails_and_earns_what_the_start_does(reward):
    episode = run(reward.__name__, "optimizer.name=idle")
    assert (episode["success"], episode["steps"]) == (0, 100)
    # The ropes of Separation are drawn as helices, and drop on to the floor.
    at_rest = reward(episode, 20 if reward is separation else 0)
    assert episode["return"] == pytest.approx(100 * at_rest, rel=0.01)
    if reward is lifting:
        assert episode["return"] == pytest.approx(249, rel=0.01)


def moves(*legs):
    """Each leg is a number of steps, and then dx, dy and dz of each gripper."""
    rows = [",".join(map(str, move)) for steps, *move in legs for _ in range(steps)]
    names = [f"d{axis}{g}" for g in range(len(legs[0]) // 3) for axis in "xyz"]
    return write("moves.csv", "\n".join([",".join(names), *rows]))


def test_a_rope_that_is_held_over_the_posts_or_on_one_side_is_not_wired():
    solution = np.loadtxt(TASKS / "solutions" / "wiring_post.csv", delimiter=",", skiprows=1)
    episode = replay("wiring_post", moves(*[(1, *row) for row in solution[:75]], (25, 0, 0, 0.01)))
    beside_post = episode["x"][
        -1, np.linalg.norm(episode["x"][-1, :, :2] - [0.1, 0.275], axis=1).argmin()
    ]
    assert beside_post[2] > 0.04
    assert episode["success"] == 0
    aside = moves((25, -0.009, 0.003, 0), (35, -0.006, 0.007, 0), (40, 0, 0, 0))
    assert replay("wiring_post", aside)["success"] == 0


def test_a_knot_that_is_pulled_tight_stays_and_breaks_the_rule_of_cmaes():
    tighten = moves((40, 0.003, -0.007, 0, -0.005, -0.006, 0), (60, 0, 0, 0, 0, 0, 0))
    episode = replay("unknotting", tighten, "task.grippers.1.vertex=47")
    assert (episode["success"], episode["steps"]) == (0, 100)

    apart = moves((100, 0, -0.002, 0, 0, 0.005, 0))
    assert replay("unknotting", apart)["steps"] == 100
    episode = replay("unknotting", apart, "task.failure_rules=uniform")
    assert episode["steps"] < 100
    assert episode["success"] == 0
    assert "task.failure.1 (stretch) ended the episode" in episode["stderr"]
