"""Times explicit finite elements on a damped cantilever. Start it with perf/peers/python.

peer: against MuJoCo's flex on one core, with the same mesh and step. size: against ten times the
tetrahedra. memory: the peak for a million. Only steps are timed. MuJoCo's material is
St Venant-Kirchhoff and its nodes have equal masses, so the two beams move alike but not equally.
"""

import argparse
import os
from pathlib import Path

import fem_beam
from fem_beam import Beam, Result
from turns import fastest

BATCH = 16


def row(name: str, result: Result, remark: str) -> None:
    print(f"{name:28} {result.rate / 1e6:7.2f} million tet-steps/s  {remark}")


def against_peer(program: Path, steps: int, repeats: int) -> None:
    beam = Beam((21, 4, 4), steps)
    mesh = fem_beam.lissom(program, Beam(beam.cells, 1), "double")
    peer, alone, batch = fastest(
        repeats,
        lambda: fem_beam.mujoco(beam, mesh.positions[0], mesh.connectivity),
        lambda: fem_beam.lissom(program, beam, "double"),
        lambda: fem_beam.lissom(program, beam, "single", BATCH),
    )
    print(f"{beam.tets:,} tetrahedra, {steps} steps")
    for name, result in (
        ("MuJoCo", peer),
        ("Lissom, one case, double", alone),
        (f"Lissom, {BATCH} cases, single", batch),
    ):
        row(name, result, f"{result.rate / peer.rate:5.1f} times  sag {1000 * result.sag:.2f} mm")


def against_size(program: Path, steps: int, repeats: int) -> None:
    """The two of a pair do equal work, so that they are as likely to be disturbed."""
    few = max(steps // 100, 1)
    beams = [Beam((21, 4, 4), 10 * steps), Beam((210, 4, 4), steps)]
    beams += [Beam((42, 20, 20), 10 * few), Beam((420, 20, 20), few)]
    for small, large in (beams[:2], beams[2:]):
        results = fastest(
            repeats,
            lambda beam=small: fem_beam.lissom(program, beam, "double"),  # type: ignore[misc]
            lambda beam=large: fem_beam.lissom(program, beam, "double"),  # type: ignore[misc]
        )
        row(f"{small.tets:,} tetrahedra", results[0], "")
        ratio = 10 * results[0].rate / results[1].rate
        row(f"{large.tets:,} tetrahedra", results[1], f"{ratio:.1f} times as long a step")


def peak_memory(program: Path) -> None:
    beam = Beam((105, 40, 40), 20)
    result = fem_beam.lissom(program, beam, "double")
    row(f"{beam.tets:,} tetrahedra", result, f"{result.peak_bytes / 1e6:.0f} MB at the peak")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mode", choices=["peer", "size", "memory"])
    parser.add_argument("--program", type=Path, default=Path("build/lissom"))
    parser.add_argument("--steps", type=int, default=1000, help=f"of {fem_beam.DT} s")
    parser.add_argument("--repeats", type=int, default=1, help="the fastest is shown")
    options = parser.parse_args()
    if options.steps < 10 or options.repeats < 1:
        parser.error("--steps must be at least 10, and --repeats at least 1")

    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    if options.mode == "peer":
        against_peer(options.program, options.steps, options.repeats)
    elif options.mode == "size":
        against_size(options.program, options.steps, options.repeats)
    else:
        peak_memory(options.program)


if __name__ == "__main__":
    main()
