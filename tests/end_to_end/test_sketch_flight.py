"""The sketch page's figures against Lissom's own, and the flight of an export."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from programs import lissom, results, trajectory
from sketches import areas_of, matter_of, mesh_of, sketcher

from browsers import chromium

pytestmark = pytest.mark.full


@pytest.fixture(scope="module")
def browser():
    with chromium() as found:
        yield found


@pytest.fixture
def user(browser):
    with sketcher(browser) as fresh:
        yield fresh


def draw_lopsided(user, rotors):
    """A curved top on which no two rotors push the same way, and a hole off the middle."""
    user.click((-0.9, -0.3), (0.8, -0.4), (0.9, 0.1))
    user.drag((0.2, 0.3), (-0.2, 0.3))
    user.click((-0.9, 0.25), (-0.9, -0.3))
    user.circle((0.35, -0.05), 0.17)
    user.type("mass", 1.3)
    user.type("maxThrust", 14)
    user.type("elementSize", 0.15)
    user.keys("r")
    user.click(*rotors)
    user.keys("s")
    user.click((-0.7, 0))
    user.keys("c")
    user.click((-0.1, 0))


@pytest.mark.parametrize(
    ("rotors", "is_painted"),
    [
        ([(-0.6, 0.4), (0.75, 0.3)], False),
        # The first is beyond a corner, and so snaps to it.
        ([(-1, 0.35), (0.2, 0.4), (0.75, 0.3)], True),
    ],
)
def test_the_figures_are_those_of_lissom(user, rotors, is_painted):
    draw_lopsided(user, rotors)
    folder = user.export()
    if is_painted:
        user.load("Load mesh", mesh_of(folder))
        user.type("materials.1.density", 2)
        user.drag((-0.8, -0.2), (-0.2, -0.2))
        user.export()
    design = folder / "design.yaml"

    nodes, triangles, masses = matter_of(folder)
    weights = areas_of(nodes, triangles) * (1 + np.array(user.saved()["paint"] or 0))
    center = masses @ nodes / masses.sum()
    corners = nodes[triangles] - center
    moments = ((corners**2).sum(axis=(1, 2)) + (corners.sum(axis=1) ** 2).sum(axis=1)) / 12
    assert masses.sum() == pytest.approx(1.3)
    # Lissom may move the border by 1.5 mm, and the page shows millimetres.
    assert_allclose(user.figures("center"), center, atol=1e-3)
    assert user.figures("inertia") == pytest.approx([1.3 * weights @ moments / weights.sum()], 2e-3)

    # Lissom refuses a design exactly when thrust over weight is 1 or less. The page shows 3 digits.
    least = 14 / user.figures("ratio")[0]
    lissom("check", design, f"max_thrust={1.004 * least}", "excitation.mean=[1]")
    refusal = lissom("check", design, f"max_thrust={0.996 * least}", expect=2)
    assert "cannot hover" in refusal.stderr

    # Stiffened, the simulated body is about rigid, and settles in a balance.
    flight = ["controller.type=rigid", "modulus_scale=25", "time.duration=10", "output.fields=[]"]
    lissom("run", design, *flight, "-o", "hover", "--threads", 1)
    with trajectory("hover") as file:
        thrusts, tilt = file["series/action"][-2], file["series/attitude"][-1]
    assert abs(np.degrees(tilt)) > 1
    assert_allclose(user.figures("tilt"), np.degrees(tilt), atol=0.3)
    assert_allclose(user.figures("thrusts"), thrusts, atol=0.05)


def assert_flies(folder, target):
    lissom("run", folder / "fly.yaml", "budget=smoke", "-o", "run", "--threads", 1)
    (flight,) = results("run/flight")
    assert float(flight["survival_time"]) == pytest.approx(20)
    with trajectory("run/flight") as file:
        assert np.linalg.norm(file["series/position"][-1] - target) < 0.05


def test_an_export_trains_and_flies_unchanged(user):
    user.draw_gull()
    user.type("mass", 2)
    user.type("target.0", -1)
    assert "little thrust to spare" in user.text("findings")
    user.press("Use it")
    assert_flies(user.export(), (-1, 2))


def test_a_stiff_block_gets_a_control_step_with_which_it_flies(user):
    """With the usual step of 0.01 s, it crashes."""
    user.polygon([(-0.6, -0.4), (0.6, -0.4), (0.6, 0.4), (-0.6, 0.4)])
    user.press("Use it")
    assert_flies(user.export(), (2, 2))
    user.type("materials.0.modulus", 1e6)
    assert "too stiff" in user.text("findings")
