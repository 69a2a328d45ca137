"""How much too stiff each drone's mesh is, by scikit-fem. Start it with perf/peers/python.

The free body hovers: its rotors share the weight evenly, and its inertia takes up what is left. The
stiffening is the work of that load on quadratic elements of half the size, over its work on the
design's own linear ones. Both are of one material at small strain, without springs.
"""

import argparse
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import h5py
import numpy as np
import skfem  # type: ignore[import-not-found]
from numpy.typing import NDArray
from scipy.sparse.linalg import LinearOperator, eigsh, splu  # type: ignore[import-untyped]
from skfem.helpers import ddot, dot, sym_grad, trace  # type: ignore[import-not-found]

Array = NDArray[Any]

ROOT = Path(__file__).resolve().parents[2]
DESIGNS = ROOT / "configs" / "drones"
POISSON = 0.3
# [m] A rotor's force is spread as a Gaussian of this deviation.
SPREAD = 0.1
MODES = 4


def read_design(program: Path, config: Path) -> tuple[Any, Array]:
    """The mesh, and the rotors' places."""
    with tempfile.TemporaryDirectory() as out:
        command = [str(program), "run", str(config), "time.steps=0", "--quiet", "-o", out]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        with h5py.File(Path(out) / "trajectory.vtkhdf") as file:
            points = file["fields/nodes/position"][0].astype(float)
            cells = file["constants/elements/connectivity"][()]
            rotors = file["constants/rotors/at"][()]
    form = skfem.MeshTri if points.shape[1] == 2 else skfem.MeshTet
    return form(points.T.copy(), cells.T.copy()), rotors


def respond(mesh: Any, element: Any, rotors: Array) -> tuple[float, Array]:
    """The work of the hovering load and the lowest elastic eigenvalues, at a unit modulus."""
    dimensions = mesh.dim()
    mu = 1 / (2 + 2 * POISSON)
    lame = POISSON / (1 + POISSON) / (1 - (dimensions - 1) * POISSON)

    def energy(u: Any, v: Any, _: Any) -> Any:
        a, b = sym_grad(u), sym_grad(v)
        return 2 * mu * ddot(a, b) + lame * trace(a) * trace(b)

    basis = skfem.Basis(mesh, skfem.ElementVector(element), intorder=4)
    stiffness = skfem.BilinearForm(energy).assemble(basis)
    mass = skfem.BilinearForm(lambda u, v, _: dot(u, v)).assemble(basis)
    places = basis.global_coordinates().value
    distances = np.linalg.norm(places - rotors[:, :, None, None], axis=1)
    bells = np.exp(-0.5 * (distances / SPREAD) ** 2)
    lift = (bells / (bells * basis.dx).sum(axis=(1, 2), keepdims=True)).sum(axis=0)
    load = skfem.LinearForm(lambda v, w: w["lift"] * v[-1]).assemble(basis, lift=lift)

    # A shift far below the lowest elastic mode makes the free body's matrix regular.
    shift = 1e-9
    factors = splu(
        (stiffness + shift * mass).tocsc(),
        permc_spec="MMD_AT_PLUS_A",
        diag_pivot_thresh=0,
        options={"SymmetricMode": True},
    )
    rigid = 3 * (dimensions - 1)
    inverse = LinearOperator(mass.shape, factors.solve)
    values, modes = eigsh(stiffness, rigid + MODES, mass, sigma=-shift, OPinv=inverse, tol=1e-6)
    load -= mass @ modes[:, :rigid] @ (load @ modes[:, :rigid])
    return float(load @ factors.solve(load)), values[rigid:]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    shipped = [DESIGNS / f"{mesh.stem}.yaml" for mesh in sorted(DESIGNS.glob("meshes/*.mesh"))]
    parser.add_argument("designs", nargs="*", type=Path, default=shipped)
    parser.add_argument("--lissom", type=Path, default=ROOT / "build" / "lissom")
    parser.add_argument("--refinements", type=int, default=1, help="of the quadratic elements")
    arguments = parser.parse_args()
    for config in arguments.designs:
        mesh, rotors = read_design(arguments.lissom, config)
        is_flat = mesh.dim() == 2
        linear = skfem.ElementTriP1() if is_flat else skfem.ElementTetP1()
        quadratic = skfem.ElementTriP2() if is_flat else skfem.ElementTetP2()
        work, values = respond(mesh, linear, rotors)
        true_work, true_values = respond(mesh.refined(arguments.refinements), quadratic, rotors)
        ratios = ", ".join(f"{ratio:.3g}" for ratio in values / true_values)
        print(f"{config.stem}: {true_work / work:.3g} in hover; {ratios} in the lowest modes")


if __name__ == "__main__":
    main()
