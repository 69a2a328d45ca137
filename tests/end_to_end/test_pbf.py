"""Position based fluids against theory and published figures."""

import numpy as np
import pytest
from programs import EXAMPLES, dataset, lissom, results, trajectory, write

DAM = EXAMPLES / "dam_break.yaml"
G = 9.81

# The front of a column a wide and 2a high, as Z = front / a at T = t sqrt(2 g / a).
TIMES = [1.19, 1.63, 1.98, 2.32, 2.65, 2.98, 3.33]
# Martin and Moyce (1952), measured.
EXPERIMENT = np.array([1.44, 1.89, 2.33, 2.78, 3.22, 3.67, 4.11])
# Koshizuka and Oka (1996), by the moving particle semi-implicit method.
MPS = np.array([1.73, 2.21, 2.63, 3.06, 3.55])


def run(config, *overrides, out="out"):
    lissom("run", config, *overrides, "-o", out, "--threads", 1)
    return trajectory(out)


def hull(points):
    """The corners of the convex hull, anticlockwise."""

    def half(ordered):
        kept = []
        for point in ordered:
            while len(kept) > 1 and np.linalg.det([kept[-1] - kept[-2], point - kept[-2]]) <= 0:
                kept.pop()
            kept.append(point)
        return kept[:-1]

    ordered = points[np.lexsort(points.T[::-1])]
    return np.array(half(ordered) + half(ordered[::-1]))


def distances(points):
    return np.linalg.norm(points[:, None] - points, axis=2)[np.triu_indices(len(points), 1)]


def test_the_blob_comes_to_rest_round_and_centred():
    d = 0.1
    config = EXAMPLES / "blob_dataset.yaml"
    lissom("run", config, "sweep.samples=16", "output.every=500", "-o", "out")
    with dataset("out") as file:
        assert len(file["cases"]) == 16
        for case in file["cases"].values():
            start, x = case["fields/particles/position"]
            assert start.shape == (64, 2)
            assert np.linalg.norm(x.mean(axis=0)) < 0.1 * d
            small, large = np.linalg.eigvalsh(np.cov(x.T))
            assert np.sqrt(large / small) < 1.06
            corners = hull(x)
            following = np.roll(corners, -1, axis=0)
            area = np.linalg.det(np.stack([corners, following], axis=1)).sum() / 2
            perimeter = np.linalg.norm(following - corners, axis=1).sum()
            assert 4 * np.pi * area / perimeter**2 > 0.95
            size = np.sqrt(2 * x.var(axis=0).sum()) / (d * np.sqrt(64 / np.pi))
            assert 0.97 < size < 1.01
            assert distances(x).min() > 0.8 * d
            assert case["series/closest_pair"][-1] == pytest.approx(distances(x).min())
            assert np.sqrt(np.mean(np.sum(case["fields/particles/velocity"][-1] ** 2, 1))) < 0.02
            assert case["series/density_error"][-1] < 5e-4


def fronts(file, quantile):
    x = file["fields/particles/position"][:, :, 0]
    front = np.quantile(x, quantile, axis=1) + 0.005
    return np.interp(TIMES, file["time"][:] * np.sqrt(2 * G / 0.2), front / 0.2)


@pytest.mark.parametrize("kernel", ["cubic", "poly6_spiky"])
@pytest.mark.parametrize("pressure", ["artificial_pressure.k=0", "artificial_pressure=null"])
def test_the_dam_break_follows_the_experiment_and_another_solver(kernel, pressure):
    with run(DAM, f"kernel={kernel}", pressure) as file:
        assert file["fields/particles/position"].shape == (36, 800, 2)
        ahead = fronts(file, 0.995) / EXPERIMENT - 1
        assert ahead.min() > -0.05
        assert ahead.max() < 0.2
        assert np.abs(fronts(file, 1)[:5] / MPS - 1).max() < 0.07


@pytest.mark.parametrize(
    ("scene", "depth"),
    [
        (["gravity=[0,-9.81]", "tank.max=[0.3,0.4]", "blocks.0.max=[0.3,0.2]"], 0.2),
        (
            [
                "gravity=[0,0,-9.81]",
                "tank={min: [0,0,0], max: [0.06,0.06,0.2]}",
                "blocks=[{min: [0,0,0], max: [0.06,0.06,0.1]}]",
            ],
            0.1,
        ),
    ],
    ids=["2D", "3D"],
)
def test_a_tank_at_rest_stays_at_rest(scene, depth):
    settings = ["time={dt: 0.001, duration: 10}", "output.every=250", "precision=single"]
    with run(DAM, *scene, *settings) as file:
        x = file["fields/particles/position"][:]
        v = file["fields/particles/velocity"][:]
        size = file["constants/domain/max"][:]
        energy = file["series/kinetic_energy"][:] + file["series/potential_energy"][:]
        settled = file["time"][:] >= 3
    # The clamp to the walls is never needed.
    assert x.min() > 0
    assert (size - x).min() > 0
    # The lattice first rearranges into a closer packing, and nothing feeds the motion after that.
    speed = np.sqrt(np.mean(np.sum(v**2, axis=2), axis=1)) / np.sqrt(G * depth)
    assert speed[settled].max() < 0.01
    assert speed[-1] < 0.001
    assert energy[1:].max() < energy[0]
    # Fluid starts half a spacing from the walls, so the level can fall by no more than that makes.
    lowest = (depth / 2) / np.prod(1 + 0.01 / size[:-1]) - 0.005
    assert lowest < x[-1, :, -1].mean() < depth / 2
    assert np.ptp(x[settled, :, -1].mean(axis=1)) < 0.001 * depth


@pytest.mark.parametrize(
    ("setting", "tolerance"),
    # The depth is 16 particles, so the surface is placed to 3% of it. The artificial pressure
    # resists shear a little, and shortens the period by 2% more.
    [("artificial_pressure.k=0", 0.03), ("kernel=poly6_spiky", 0.03), ("kernel=cubic", 0.05)],
)
def test_a_shaken_tank_sloshes_at_the_period_of_linear_theory(setting, tolerance):
    # A tank that starts to move at a steady speed leaves its water ringing.
    motion = "tank.motion={oscillate: null, velocity: [0.15, 0]}"
    settings = ["time.duration=2.6", "output.interval=0.01", "spacing=0.0125", setting]
    with run(EXAMPLES / "sloshing_tank.yaml", motion, *settings) as file:
        time = file["time"][:]
        offset = file["series/center_of_mass"][:, 0] - 0.3 - 0.15 * time
        walls = file["fields/moving_walls/position"][:]
    assert walls[-1] - walls[0] == pytest.approx(np.tile([0.15 * 2.6, 0], (walls.shape[1], 1)))
    at = np.flatnonzero((offset[1:] * offset[:-1] < 0) & (time[1:] > 0.2))
    crossings = time[at] + 0.01 * offset[at] / (offset[at] - offset[at + 1])
    k = np.pi / 0.6
    period = 2 * np.pi / np.sqrt(G * k * np.tanh(k * 0.2))
    assert (crossings[4] - crossings[0]) / 2 == pytest.approx(period, rel=tolerance)


def test_a_sliding_lid_drives_couette_flow():
    config = write(
        "couette.yaml",
        """
kind: pbf
time: {dt: 0.01, steps: 3000}
output: {every: 100}
spacing: 0.1
viscosity: 0.5
wall_viscosity: 0.5
tank: {min: [0, 0], max: [1, 1.5], periodic: [x]}
obstacles:
  - {shape: {box: {center: [0.5, 1.35], size: [1, 0.3]}}, motion: {velocity: [0.5, 0]}}
blocks: [{min: [0, 0], max: [1, 1.2]}]
""",
    )
    with run(config) as file:
        x = file["fields/particles/position"][-10:].reshape(-1, 2)
        u = file["fields/particles/velocity"][-10:, :, 0].ravel()
    assert x[:, 0].min() >= 0
    assert x[:, 0].max() < 1
    # The fluid clings to the wall particles, which lie within a spacing of the surfaces.
    slope, at_floor = np.polyfit(x[:, 1], u, 1)
    assert 0.5 / 1.4 < slope < 0.5 / 1.2
    assert at_floor + slope * 0.6 == pytest.approx(0.25, rel=0.02)
    assert np.std(u - at_floor - slope * x[:, 1]) < 0.01


CUBE = "\n".join(
    [f"v {x} {y} {z}" for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)]
    + ["f 1 2 4 3", "f 5 7 8 6", "f 1 5 6 2", "f 3 4 8 7", "f 1 3 7 5", "f 2 6 8 4"]
)


@pytest.mark.parametrize(
    "shape",
    [
        "{box: {center: [0.15, 0.32], size: [0.1, 0.1]}}",
        "{file: cube.obj, scale: 0.05, center: [0.15, 0.32]}",
    ],
    ids=["box", "mesh"],
)
def test_a_sunken_obstacle_displaces_its_volume(shape):
    write("cube.obj", CUBE)
    # It sinks by 0.24 m in the quarter of a period that the run takes.
    motion = "{oscillate: {amplitude: [0, -0.24], period: 8}}"
    scene = ["tank.max=[0.3,0.5]", "blocks.0.max=[0.3,0.2]", "time={dt: 0.001, duration: 2}"]
    with run(DAM, *scene, f"obstacles=[{{shape: {shape}, motion: {motion}}}]") as file:
        x = file["fields/particles/position"][:]
        centre = 0.32 - 0.24 * np.sin(2 * np.pi * file["time"][:] / 8)
    outside = np.maximum(np.abs(x[:, :, 0] - 0.15), np.abs(x[:, :, 1] - centre[:, None])) - 0.05
    assert outside.min() > 0
    level = 0.2 + 0.01 / 0.3
    height = (0.3 * level**2 / 2 - 0.01 * 0.08) / 0.06
    # Without the obstacle it would be 18% lower.
    assert x[-1, :, 1].mean() == pytest.approx(height, rel=0.02)


@pytest.mark.parametrize("dt", [0.001, 0.00025])
def test_a_piston_rises_through_the_floor_without_a_jolt(dt):
    piston = (
        "{shape: {box: {center: [0.15,-0.05], size: [0.06,0.2]}}, motion: {velocity: [0,0.02]}}"
    )
    scene = ["tank.max=[0.3,0.3]", "blocks=[{min: [0,0], max: [0.3,0.1], carve: true}]"]
    time = f"time={{dt: {dt}, duration: 0.8}}"
    with run(DAM, *scene, f"obstacles=[{piston}]", time, "output.interval=0.002") as file:
        # Its layers leave the floor at 0.25 s and 0.75 s. The wave speed is 1 m/s.
        assert file["series/max_speed"][:].max() < 0.5


def test_start_iterations_keep_jitter_from_becoming_speed():
    scene = ["blocks.0.jitter=0.2", "time={dt: 0.0001, steps: 10}"]
    assert "starts compressed" in lissom("run", DAM, *scene, "-o", "burst").stderr
    assert "warning" not in lissom("run", DAM, *scene, "start_iterations=200", "-o", "out").stderr
    with trajectory("burst") as burst, trajectory("out") as calm:
        assert not calm["fields/particles/velocity"][0].any()
        assert calm["series/kinetic_energy"][-1] < 0.01 * burst["series/kinetic_energy"][-1]


def test_the_automatic_step_allows_for_a_fall_without_end():
    scene = ["tank.periodic=[y]", "blocks=[{min: [0.5,0.1], max: [0.55,0.15]}]"]
    with run(DAM, *scene, "time={dt: auto, duration: 1}") as file:
        dt = file["time"][-1] / file["step"][-1]
        assert 0.1 < file["series/max_speed"][-1] * dt / 0.01 < 0.2
    stderr = lissom("run", DAM, *scene, "time={dt: 0.002, duration: 2}", "-o", "long").stderr
    assert "spacings in a step" in stderr


def test_sources_fill_their_shapes_in_the_order_of_their_keys():
    write("cube.obj", CUBE)
    write("own.csv", "vz,vy,vx,x,y,z\n3,2,1,9,0,0\n6,5,4,9,1,0\n")
    config = write(
        "sources.yaml",
        """
kind: pbf
time: {steps: 0}
spacing: 0.1
blocks: [{min: [0, 0, 0], max: [0.2, 0.3, 0.45], velocity: [1, 0, 0], jitter: 0.2}]
spheres: [{center: [3, 0, 0], radius: 1, spin: [0, 0, 2]}]
volumes: [{shape: {file: cube.obj, scale: 0.5, center: [6, 0, 0], rotate: {angle_deg: 30}}}]
particles: {file: own.csv, velocity: [10, 0, 0]}
""",
    )
    with run(config) as file:
        x = file["fields/particles/position"][0]
        v = file["fields/particles/velocity"][0]
        assert set(file["fields/particles"]) == {"position", "velocity"}
        assert file["series/kinetic_energy"][0] == pytest.approx(np.sum(v**2) / 2)  # 1 kg each.
    assert np.all(np.diff(np.round(x[:, 0] / 3)) >= 0)
    block, ball, cube, own = (np.round(x[:, 0] / 3) == k for k in range(4))
    cells = np.stack(np.meshgrid(range(4), range(3), range(2), indexing="ij")[::-1], -1)
    assert 0.015 < np.abs(x[block] - 0.1 * (cells.reshape(-1, 3) + 0.5)).max() <= 0.02
    assert np.all(v[block] == [1, 0, 0])
    assert ball.sum() == pytest.approx(4000 * np.pi / 3, rel=0.02)
    assert v[ball] == pytest.approx(np.cross([0, 0, 2], x[ball] - [3, 0, 0]))
    assert cube.sum() == pytest.approx(1000, rel=0.03)
    assert v[own].tolist() == [[11, 2, 3], [14, 5, 6]]


def test_predicted_positions_and_densities_are_stored_on_request():
    names = [f"particles/{name}" for name in ("position", "velocity", "predicted", "density")]
    with run(DAM, f"output.fields={names}", "output.every=1", "time={steps: 40}") as file:
        x, v, predicted, density = (file["fields"][name][:] for name in names)
        walls = file["constants/walls/position"][:]
        error = file["series/density_error"][-1]
    dt = 0.0005
    assert predicted[1:] == pytest.approx(x[:-1] + dt * (v[:-1] - np.array([0, G * dt])), abs=1e-14)
    assert np.abs(predicted - x).max() > 1e-6

    def kernel_sum(points, others):
        q = np.linalg.norm(points[:, None] - others, axis=2) / 0.02
        return np.sum(np.where(q < 0.5, 1 - 6 * q**2 + 6 * q**3, 2 * np.maximum(1 - q, 0) ** 3), 1)

    rest = kernel_sum(x[0, 410:411], x[0])
    expected = kernel_sum(x[-1], np.concatenate([x[-1], walls])) / rest
    assert density[-1] == pytest.approx(1000 * expected)
    assert error == pytest.approx(np.maximum(expected - 1, 0).mean())


def test_a_tolerance_sets_the_iterations():
    with run(DAM, "iterations=null", "density_tolerance=2e-4", "time={steps: 200}") as file:
        assert file["series/density_error"][:].max() <= 2.01e-4
        assert len(set(file["series/iterations"][1:])) > 1
    assert results("out")[0]["unconverged_steps"] == "0"
    few = ["density_tolerance=1e-7", "max_iterations=10", "time={steps: 20}"]
    assert "20 of 20 steps reached max_iterations" in lissom("run", DAM, *few, "-o", "few").stderr
    assert results("few")[0]["unconverged_steps"] == "20"


def test_a_scene_of_micrometres_moves_as_one_of_metres():
    s = 2.0**-14  # Scaling by a power of two rounds nothing.
    common = ["time.steps=200", "precision=single"]
    small = [f"spacing={0.01 * s}", f"time.dt={0.0005 * s**0.5}"]
    small += [f"tank.max=[{1.2 * s},{0.6 * s}]", f"blocks.0.max=[{0.2 * s},{0.4 * s}]"]
    with run(DAM, *common) as a, run(DAM, *common, *small, out="small") as b:
        assert np.array_equal(
            s * a["fields/particles/position"][-1], b["fields/particles/position"][-1]
        )


def test_the_training_set_has_a_split_outside_its_distribution():
    few = ["sweep.samples=10", "dataset.extra.test_ood.samples=3", "time.steps=100"]
    lissom("run", EXAMPLES / "fluid_dataset.yaml", *few, "-o", "out")
    key = "obstacles.0.shape.sphere.radius"
    usual, unusual = results("out"), results("out/extra/test_ood")
    assert {row["particles"] for row in usual + unusual} == {"500"}
    assert max(float(row[key]) for row in usual) < min(float(row[key]) for row in unusual)
    assert any(row["redraws"] != "0" for row in usual)
    assert max(float(row["worst_density_error"]) for row in usual + unusual) < 0.02
