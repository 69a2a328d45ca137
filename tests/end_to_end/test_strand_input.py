"""What kind strand refuses, skips and warns of."""

import numpy as np
import pytest
from programs import lissom, write
from rods import ROD, run

STRAND = ["kind=strand", "time.dt=0.01"]
BALL = "shape: {sphere: {center: [0.5, 0, 0], radius: 0.1}}"


def refusal(*overrides):
    return lissom("check", write("rod.yaml", ROD), *STRAND, *overrides, expect=2).stderr


@pytest.mark.parametrize(
    "change",
    [
        "rods.0.root=pinned",
        "rods.0.root=free",
        "rods.0.root.hold=pinned",
        "rods.0.root.direction=[1,0,1]",
        "rods.0.tip=clamped",
        "rods.0.tip={motion: {velocity: [1, 0, 0]}}",
        "rods.0.holds=[{at: 0.5}]",
        "rods.0.inextensible=false",
        "rods.0.rest_length=2",
        "rods.0.twist_turns=1",
        "rods.0.section.stretch_stiffness=1",
        "rods.0.material.creep_rate=1",
        "rods.0.rest_shape.curve={from: [0, 0, 0], to: [0, 1, 0]}",
        "grippers=[{at: 1}]",
        "soft_bodies=[{}]",
        "gradient={targets: []}",
        "contact.between_rods=true",
        "solver.method=explicit",
        "solver.rounds=3",
    ],
)
def test_a_key_that_it_cannot_honour_is_refused_with_the_reason(change):
    assert f"kind strand cannot honour {change.split('=')[0]}, since" in refusal(change)


def test_a_key_that_says_what_it_does_anyway_is_taken():
    said = ["rods.0.tip=free", "rods.0.inextensible=true", "rods.0.twist_turns=0.0"]
    found = run(*STRAND, *said, "solver.method=implicit", "contact.between_rods=false")
    assert found["rods"] == 1


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (f"bodies=[{{{BALL}, mass: 1}}]", "cannot honour bodies.0.mass"),
        (f"bodies=[{{{BALL}}}]", "deep in bodies.0 at [0.4125, 0, 0]"),
        ("floor.height=0.1", "0.1 m deep in floor"),
        ("rods.0.curve={circle: {radius: 2}}", "rods.0 is closed at [2, 0, 0]"),
        ("rods.0.curve.to=[0,0,0]", "expected at least one strand"),
        ("rods.0.section.bending_stiffness=0", "must resist bending"),
        ("rods.0.director=[1,0,0]", "a direction across rods.0"),
        ("rods.0.stiffen=2", "needs rest_shape: balanced"),
        ("rods.0.elements=257", "<= 256"),
        ("solver.load_steps=2", "needs mode static"),
        ("time.dt=auto", "expected a number > 0"),
    ],
)
def test_a_scene_that_cannot_run_is_refused(change, message):
    assert message in refusal(change)


def test_a_loop_and_a_branch_in_a_file_are_refused_with_their_places():
    points = "v 0 0 0\nv 1 0 0\nv 5 0 0\nv 6 0 0\nv 5 1 0\nv 7 7 7\nl 1 2\nl 3 4 5 3\n"
    message = refusal(f"rods.0.curve={{file: {write('loop.obj', points)}}}")
    assert "rods.0 (curve 1) of" in message
    assert "loop.obj is closed at [5, 0, 0]" in message
    branched = write("branch.obj", points + "l 4 6\n")
    assert "branch.obj:9: the curve branches" in refusal(f"rods.0.curve={{file: {branched}}}")


def test_empty_curves_are_skipped_and_a_bad_fit_stops_no_other():
    scribble = np.random.default_rng(0).random((200, 3))
    curves = [
        [[0, 0, 0]],
        [[0, 0, 0], [1, 0, 0]],
        [[1, 1, 1]] * 3,
        scribble,
        [[0, 0, 0], [1, 0, 0], [0.2, 0, 0]],
        [[1e15, 0, 0], [1e15 + 0.125, 0, 0]],
    ]
    rows = [f"{k},{x},{y},{z}\n" for k, curve in enumerate(curves) for x, y, z in curve]
    file = write("groom.csv", "curve,x,y,z\n" + "".join(rows))
    found = run(*STRAND, f"rods.0.curve={{file: {file}}}", "rods.0.rest_shape=balanced")
    assert (found["rods"], found["skipped_rods"], found["failed_fits"]) == (4, 2, 1)
    assert (
        "no fit was found for 1 of 4 strands, the first being rods.0 (curve 5)" in found["stderr"]
    )
    assert "skipped 2 curves with fewer than two distinct points" in found["stderr"]
    assert "the fit is poor" in found["stderr"]
    assert found["rods/fit_error"][0] < 1e-12
    assert np.isfinite(found["vertices/position"]).all()
    assert found["fit_error"] == found["rods/fit_error"][:3].max()

    # A strand without a fit is not reported as exact, or as one that cannot fall.
    found = run(*STRAND, f"rods.0.curve={{file: {file}, select: {{first: 5}}}}")
    for name in "fit_error", "stiffness_needed", "rods/critical_weight":
        assert np.isnan(found[name]), name
    assert found["rods/length"] == 0.125


def test_a_motion_that_cannot_be_followed_fails_with_the_strand():
    found = run(*STRAND, "rods.0.loads=[{force: [0, 1.0e+30, 0]}]", expect=3)
    assert "rods.0, with its root drawn at [0, 0, 0], moves too fast" in found["message"]


def test_strands_that_flutter_have_no_equilibrium():
    hair = "rods.0.material={youngs_modulus: 5.0e+9, poisson_ratio: 0.3, density: 1300}"
    waves = "rods.0.curve={random: {length: 0.3, waves: 2, direction: [1, 0, 0]}}"
    scene = [hair, waves, "rods.0.radius=5.0e-5", "rods.0.elements=8", "wind.velocity=[20,0,0]"]
    scene += ["gravity=[0,0,-9.81]"]
    found = run(*STRAND, *scene, "mode=static", "time=null", expect=3)
    assert "may flutter in this wind" in found["message"]


def test_an_element_that_bends_too_far_is_warned_of():
    moment = "rods.0.loads=[{torque: [0, 0, 0.03]}]"
    found = run(*STRAND, "mode=static", "time=null", "rods.0.elements=1", moment)
    assert "rods.0 bends too sharply" in found["stderr"]
