"""The beam of Valentini and Pezzuti, against values that another program gave."""

import numpy as np
import pytest
from programs import lissom, results
from splines import HANGING, PAPER, errors, reference, run, swing

# Tip and energy error in per cent against 25 beam elements, by where the tracker goes, the drag
# and the number of control points.
MAIN = {5: (3.9, 10.3), 6: (2.0, 5.9), 7: (1.9, 3.8), 8: (1.2, 2.3), 9: (1.0, 1.4), 12: (0.3, 0.7)}
MAIN[16] = (0.1, 0.3)
OTHERS = {
    (0.25, -0.45, 2): {5: (1.5, 10.3), 6: (1.1, 5.8), 7: (0.7, 3.7), 8: (0.5, 2.2), 9: (0.4, 1.4)}
    | {12: (0.2, 0.7)},
    (0.25, -0.45, 0): {5: (7.4, 39), 6: (4.6, 21), 7: (3.8, 12), 8: (2.7, 5.6), 9: (1.8, 3.1)}
    | {12: (1.1, 2.4), 16: (0.7, 0.9)},
    (0.10, -0.52, 0.5): {5: (1.9, 18), 6: (1.5, 9.7), 7: (1.1, 5.3), 8: (0.6, 4.1), 9: (0.5, 2.6)}
    | {12: (0.2, 1.2)},
    (0.10, -0.52, 0): {5: (3.7, 44), 6: (3.1, 33), 8: (1.5, 11), 12: (0.5, 4.4), 16: (0.2, 1.2)},
    (0.40, -0.25, 0.5): {5: (9.8, 7.8), 6: (5.1, 5.1), 8: (3.3, 2.4), 12: (0.8, 0.7)}
    | {16: (0.4, 0.4)},
}


def points(counts):
    return [f"{{rods.0.control_points: {count}}}" for count in counts]


def as_printed(values):
    """Half of the last digit, and some room for the other program's own steps: the energy of a
    ringing beam moves by a few per cent of these errors when the step is halved."""
    return tuple(
        pytest.approx(v, abs=(0.5 if isinstance(v, int) else 0.05) + max(0.06, 0.03 * v))
        for v in values
    )


def test_beam_elements_follow_the_reference():
    (ours,) = swing(["{model: beam_elements}"], "time.dt=0.001")
    tip, energy = errors(ours, reference())
    assert tip < 0.2
    assert energy < 0.4
    tips = [(0.2401, -0.4493), (0.0765, -0.5258), (-0.0827, -0.5212), (0.0446, -0.5275)]
    np.testing.assert_allclose(ours[[500, 600, 800, 1000], :2], tips, atol=0.002 * 0.5)


def test_five_control_points_miss_the_limits_and_eight_meet_them():
    motions = dict(zip(MAIN, swing(points(MAIN), "time.dt=0.0005"), strict=True))
    found = {count: errors(motion, reference()) for count, motion in motions.items()}
    assert found == {count: as_printed(values) for count, values in MAIN.items()}
    assert found[5][0] > 2 > found[8][0]
    assert found[5][1] > 4 > found[8][1]
    last = np.linalg.norm(motions[5][-1, :2] - reference()[-1, :2]) / 0.5
    assert (100 * last,) == as_printed([2.0])


@pytest.mark.full
@pytest.mark.parametrize("trial", OTHERS, ids=str)
def test_other_paths_and_drags(trial):
    x, y, drag = trial
    changes = [f"tracker.samples.1=[4, {x}, {y}, 0]", f"rods.0.material.damping={drag}"]
    table = OTHERS[trial]
    theirs, *ours = swing(["{model: beam_elements}", *points(table)], *changes, "time.dt=0.0001")
    expected = [as_printed(values) for values in table.values()]
    if trial == (0.10, -0.52, 0):
        # This one hangs on the phase of undamped ringing: steps of 0.1 to 1 ms give 0.97 to 1.5.
        expected[-1] = (expected[-1][0], pytest.approx(1.2, abs=0.3))
    assert [errors(motion, theirs) for motion in ours] == expected


def test_the_papers_own_step_with_either_integrator():
    # The other program took the spring at the end of each step, so it let go one step sooner.
    euler = "{solver.integrator: backward_euler, tracker.clip: 0.99, tracker.release: 4.99}"
    found = [errors(motion, reference()) for motion in swing([*points([8, 12]), euler])]
    assert found == [as_printed(values) for values in [(1.0, 2.9), (0.8, 2.8), (10.1, 28.5)]]


@pytest.mark.parametrize("rule", ["gauss", "reduced"])
def test_it_stretches_by_31_mm_under_its_weight(rule):
    changes = [f"solver.stretch_rule={rule}", "time.duration=0", "rods.0.control_points=5"]
    found = run(*changes, config=HANGING)
    arc, area = found["vertices/arc_length"], np.pi * 0.005**2
    drop = arc + 2 * 9.81 * (0.5 * arc - arc**2 / 2) / (1e6 * area)
    np.testing.assert_allclose(found["vertices/position"][0, :, 1], -drop, atol=1e-12)
    weight_below = 2 * 9.81 * (0.5 - arc)
    np.testing.assert_allclose(found["vertices/von_mises"][0] * area, weight_below, atol=1e-9)
    np.testing.assert_allclose(found["series/hold_force"][0, 0], [0, 9.81, 0], atol=1e-8)


def test_a_run_measures_itself_against_another():
    short = ["time.duration=3", "output.fields=[vertices/position]"]
    lissom("run", HANGING, *short, "model=beam_elements", "-o", "other")
    theirs, ours = swing(["{model: beam_elements}", *points([6])], short[0])
    against = [short[0], "rods.0.control_points=6", "reference=other/trajectory.vtkhdf"]
    found = run(*against, config=HANGING)
    assert (100 * found["tip_error"], 100 * found["energy_error"]) == pytest.approx(
        errors(ours, theirs)
    )
    message = lissom("check", HANGING, *against, "time.duration=4", expect=2).stderr
    assert "has no frame at 3.01 s" in message


@pytest.mark.parametrize("budget", ["smoke", "desk", "paper"])
def test_every_budget_is_valid(budget):
    assert "warning" not in lissom("check", PAPER, f"budget={budget}").stderr


@pytest.mark.full
def test_the_smoke_budget_gives_the_finding():
    lissom("run", PAPER, "budget=smoke", "seeds=[0]", "-o", "out")
    cells = {
        (cell["column"], cell["metric"]): cell
        for cell in results("out", "table.csv")
        if cell["row"] == "Short steps, by control points"
    }
    for metric, limit in [("tip_error", 0.02), ("energy_error", 0.04)]:
        assert float(cells["5", metric]["published"]) == limit
        assert float(cells["5", metric]["value"]) > limit > float(cells["8", metric]["value"])
