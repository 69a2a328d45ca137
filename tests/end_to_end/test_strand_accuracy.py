"""Where few elements, long steps or stiffening could make a strand wrong without a sign."""

import numpy as np
import pytest
from rods import BEND, MASS, STATIC, run

STRAND = ["kind=strand", "rods.0.elements=8"]


@pytest.mark.parametrize("elements", [8, 16, 32, 64])
def test_a_curl_with_too_few_elements_is_told_how_stiff_it_is(elements):
    """A slender spring bends as a beam with the compliance of its wire, averaged over a turn."""
    radius, pitch, turns, force = 0.02, 0.125, 8, 1e-6
    found = run(
        *STRAND,
        *STATIC,
        f"rods.0.curve={{helix: {{radius: {radius}, pitch: {pitch}, turns: {turns}}}}}",
        f"rods.0.elements={elements}",
        "rods.0.material.poisson_ratio=0",
        f"rods.0.loads=[{{force: [{force}, 0, 0]}}]",
    )
    wire = turns * np.hypot(2 * np.pi * radius, pitch)
    before, after = found["vertices/position"][:, -1, 0]
    sag = (after - before) / (force * wire * (turns * pitch) ** 2 / (3 * BEND))
    assert found["fit_error"] < 1e-5
    assert found["locking"] == found["rods/locking"][0] == pytest.approx(1 - sag, abs=0.01)
    assert ("turn too far to bend freely" in found["stderr"]) == (sag < 0.9)


def test_wavy_strands_sag_as_rods_do_without_needless_twist():
    scene = [*STATIC, "gravity=[0,0,-1.0e-4]", "rods.0.root=clamped"]
    scene += ["rods.0.curve={random: {count: 40, length: 1, waves: 2, direction: [1, 0, 0]}}"]
    strands = run(*STRAND, *scene)
    rods = run(*scene, "rods.0.elements=64", "contact.between_rods=false")
    ours, theirs = (
        np.diff(found["vertices/position"].reshape(2, 40, -1, 3)[:, :, -1], axis=0)[0]
        for found in (strands, rods)
    )
    assert "warning" not in strands["stderr"]
    # Up to a tenth is lost to locking without a warning, and 3% to the length of the elements.
    assert (np.linalg.norm(ours - theirs, axis=1) < 0.13 * np.linalg.norm(theirs, axis=1)).all()


@pytest.mark.parametrize("method", ["least_squares", "floating_tangents"])
def test_a_straight_strand_that_is_drawn_as_a_helix_starts_without_twist(method):
    found = run(
        *STRAND,
        *STATIC,
        "rods.0.curve={helix: {radius: 0.1, pitch: 0.6, turns: 1}}",
        "rods.0.elements=32",
        "rods.0.rest_shape=straight",
        f"rods.0.fit.method={method}",
    )
    length = np.hypot(0.2 * np.pi, 0.6)
    energy = BEND / 2 * (0.1 * (2 * np.pi / length) ** 2) ** 2 * length
    assert found["series/bending_energy"][0] == pytest.approx(energy, rel=0.01)
    assert found["series/twisting_energy"][0] == 0
    assert (found["locking"] < 0.002) == (method == "least_squares")


def test_a_step_inside_an_element_counts_at_its_place():
    found = run(
        *STRAND,
        *STATIC,
        "rods.0.radius=[[0.3, 0.02], [0.3, 0.01]]",
        f"rods.0.loads=[{{torque: [0, 0, {BEND}]}}]",
    )
    assert found["mass"] == pytest.approx((0.3 * 4 + 0.7) * MASS)
    assert found["elastic_energy"] == pytest.approx(BEND / 2 * (0.3 / 16 + 0.7))


def test_stiffening_ends_where_a_floor_bends_the_strand():
    """The floor's force would grow with the stiffness, so that none would be enough."""
    scene = [*STRAND, *STATIC, "floor.height=-0.51", "rods.0.rest_shape=balanced"]
    scene += ["rods.0.curve={arc: {radius: 0.5, angle_deg: 90, axis: [0,-1,0], start: [-1,0,0]}}"]
    scene += ["contact.preferred_shape=straight"]
    given, stiffened = run(*scene), run(*scene, "rods.0.stiffen=3")
    assert (given["unstable_rods"], stiffened["unstable_rods"]) == (1, 0)
    assert stiffened["rods/stiffening"] == pytest.approx(3 * given["stiffness_needed"])
    assert stiffened["series/hold_force"][0] == pytest.approx(
        given["series/hold_force"][0], rel=1e-6
    )
    assert stiffened["max_displacement"] < 1e-9


@pytest.mark.parametrize("load_steps", [1, 100])
def test_a_thin_pin_does_not_jump_through_a_strand_at_rest(load_steps):
    pin = "{cylinder: {center: [0.5, -0.96, 0], radius: 0.01, height: 1}}"
    found = run(
        *STRAND,
        *STATIC,
        "rods.0.section={bending_stiffness: 1, twist_stiffness: 1}",
        "rods.0.radius=0.001",
        f"bodies=[{{shape: {pin}, motion: {{velocity: [0, 0.979, 0]}}}}]",
        f"solver.load_steps={load_steps}",
    )
    # A force at the middle moves the tip 5/2 as far as its own place.
    assert found["tip_y"] == pytest.approx(2.5 * 0.03, rel=0.03)


def test_stiff_fur_needs_no_short_steps_in_wind():
    length, radius, speed = 0.003, 5e-5, 10
    found = run(
        *STRAND,
        "time={dt: 0.004, duration: 0.1}",
        f"rods.0.curve.to=[0,0,{length}]",
        f"rods.0.radius={radius}",
        "rods.0.material.youngs_modulus=5.0e+9",
        f"wind.velocity=[{speed},0,0]",
    )
    drag, bend = 1.2 * 1.2 * radius * speed**2, 5e9 * np.pi * radius**4 / 4
    assert found["tip_x"] == pytest.approx(drag * length**4 / (8 * bend), rel=0.01)
    assert found["substeps"] == 25
