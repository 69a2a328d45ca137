"""Compares a static case with scikit-fem's linear elasticity. Start it with perf/peers/python.

The mesh is irregular and has two materials. The body bears its weight, a force on one end and a
pressure on top, all so small that strains stay below 1e-5. It prints the greatest differences in
displacement and in stress, relative to the greatest values.
"""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import h5py
import numpy as np
import skfem  # type: ignore[import-not-found]
from numpy.typing import NDArray
from skfem.helpers import ddot, sym_grad, trace  # type: ignore[import-not-found]

Array = NDArray[Any]

SIZE = np.array([1.0, 0.3, 0.2])
# By tag.
MODULI = np.array([2e9, 5e8])
RATIOS = np.array([0.3, 0.4])
DENSITIES = np.array([10.0, 30.0])
GRAVITY = np.array([0, 1, -9.81])
FORCE = np.array([20.0, 2.0, 1.0])
PRESSURE = 15.0


def irregular_mesh() -> tuple[Any, Array]:
    """A box whose nodes are shifted at random, but for those that would leave a face; and tags."""
    counts = np.array([12, 5, 4])
    mesh = skfem.MeshTet.init_tensor(*map(np.linspace, np.zeros(3), SIZE, counts + 1))
    points = mesh.p.T.copy()
    is_free = (points > 0) & (points < SIZE)
    points += is_free * np.random.default_rng(0).uniform(-0.22, 0.22, points.shape) * SIZE / counts
    centers = points[mesh.t].mean(axis=0)
    return skfem.MeshTet(points.T.copy(), mesh.t), (centers[:, 0] + centers[:, 1] > 0.7).astype(int)


def scikit_fem(mesh: Any, tags: Array) -> tuple[Array, Array]:
    basis = skfem.Basis(mesh, skfem.ElementVector(skfem.ElementTetP1()))
    mu = (MODULI / (2 + 2 * RATIOS))[tags, None]
    lam = (MODULI * RATIOS / ((1 + RATIOS) * (1 - 2 * RATIOS)))[tags, None]

    def stress(u: Any) -> Any:
        return 2 * mu * sym_grad(u) + lam * trace(sym_grad(u)) * np.eye(3)[..., None, None]

    def load(where: Any, vector: Array, scale: Any = 1) -> Any:
        return skfem.LinearForm(lambda v, _: scale * np.tensordot(vector, v, 1)).assemble(where)

    stiffness = skfem.BilinearForm(lambda u, v, _: ddot(stress(u), sym_grad(v))).assemble(basis)
    forces = load(basis, GRAVITY, DENSITIES[tags, None])
    forces += load(basis.boundary(lambda x: np.isclose(x[0], SIZE[0])), FORCE / SIZE[1:].prod())
    top = basis.boundary(lambda x: np.isclose(x[2], SIZE[2]))
    forces += load(top, np.array([0, 0, -PRESSURE]))
    clamped = basis.get_dofs(lambda x: x[0] == 0)
    u = skfem.solve(*skfem.condense(stiffness, forces, D=clamped))
    stresses = stress(basis.interpolate(u))[[0, 1, 2, 0, 1, 2], [0, 1, 2, 1, 2, 0], :, 0]
    return u[basis.nodal_dofs].T, stresses.T


def gmsh_text(mesh: Any, tags: Array) -> str:
    nodes = [f"{i} {x} {y} {z}" for i, (x, y, z) in enumerate(mesh.p.T.tolist(), 1)]
    elements = [
        f"{i} 4 2 {tag + 1} 1 {a} {b} {c} {d}"
        for i, (tag, (a, b, c, d)) in enumerate(zip(tags, mesh.t.T + 1, strict=True), 1)
    ]
    lines = ["$MeshFormat", "2.2 0 8", "$EndMeshFormat"]
    for name, rows in (("Nodes", nodes), ("Elements", elements)):
        lines += [f"${name}", str(len(rows)), *rows, f"$End{name}"]
    return "\n".join(lines) + "\n"


def lissom(program: Path, model: str, mesh: Any, tags: Array) -> tuple[Array, Array]:
    first, second = (
        {"youngs_modulus": modulus, "poisson_ratio": ratio, "density": density}
        for modulus, ratio, density in zip(MODULI, RATIOS, DENSITIES, strict=True)
    )
    config = {
        "kind": "fem",
        "mode": "static",
        "output": {"fields": ["nodes/displacement", "elements/stress"]},
        "gravity": GRAVITY.tolist(),
        "body": {"file": "body.msh"},
        "material": first | {"model": model},
        "materials": [second | {"tag": 2}],
        "fixed": [{"max": [0, 1, 1]}],
        "loads": [
            {"min": [SIZE[0], 0, 0], "force": FORCE.tolist()},
            {"min": [0, 0, SIZE[2]], "pressure": PRESSURE},
        ],
    }
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "body.msh").write_text(gmsh_text(mesh, tags))
        (folder / "body.yaml").write_text(json.dumps(config))
        command = [str(program.resolve()), "run", "body.yaml", "-o", "out", "--quiet"]
        subprocess.run(command, cwd=folder, check=True)
        with h5py.File(folder / "out" / "trajectory.vtkhdf") as file:
            return file["fields/nodes/displacement"][1], file["fields/elements/stress"][1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=Path("build/lissom"))
    program = parser.parse_args().program
    mesh, tags = irregular_mesh()
    expected = scikit_fem(mesh, tags)
    for model in ("neo_hookean", "log_neo_hookean", "corotated"):
        pairs = zip(lissom(program, model, mesh, tags), expected, strict=True)
        errors = [np.abs(ours - theirs).max() / np.abs(theirs).max() for ours, theirs in pairs]
        print(f"{model:16} displacement {errors[0]:.1e} stress {errors[1]:.1e}")


if __name__ == "__main__":
    main()
