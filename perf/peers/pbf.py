"""Times position based fluids on a 3D dam break. Start it with perf/peers/python.

peer: against SPlisHSPlasH on one core. size: against ten times the particles. ranks: two against
one. Both programs have single precision, a support of two spacings and the same start, and only
steps are timed. Both have the cubic spline, which the peer tabulates and is fastest with; --kernel
poly6 gives it Poly6 and Spiky. Density errors are given by both kernels.
"""

import argparse
import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
import pbf_dam_break as dam
from pbf_dam_break import Result, Scene


def fastest(repeats: int, *contenders: Callable[[], Result]) -> list[Result]:
    """They take turns, so that a busy spell of the machine does not fall on one alone."""
    rounds = [[run() for run in contenders] for _ in range(repeats)]
    return [min(runs, key=lambda run: run.step_seconds) for runs in zip(*rounds, strict=True)]


def row(name: str, result: Result, remark: str = "") -> None:
    rate = len(result.positions) / result.step_seconds
    milliseconds = 1000 * result.step_seconds
    print(f"{name:20} {milliseconds:8.1f} ms a step {rate:11,.0f} particle-steps/s  {remark}")


def against_peer(program: Path, scene: Scene, repeats: int, kernel: str) -> None:
    ours, peer = fastest(
        repeats, lambda: dam.lissom(program, scene), lambda: dam.splishsplash(scene, kernel)
    )
    for name, result in (("Lissom", ours), ("SPlisHSPlasH", peer)):
        front = np.percentile(result.positions[:, 0], 99.5) + dam.SPACING / 2
        row(name, result, f"front at {front:.3f} m")
        errors = [f"{k} {dam.density_error(scene, result.positions, k):.3%}" for k in dam.KERNELS]
        print(f"  density error: {', '.join(errors)}; by its own count {result.reported_error:.3%}")
    print(f"Lissom is {peer.step_seconds / ours.step_seconds:.2f} times as fast")


def against_size(program: Path, scene: Scene, repeats: int) -> None:
    wide = replace(scene, count=10 * scene.count)
    small, large = fastest(
        repeats, lambda: dam.lissom(program, scene), lambda: dam.lissom(program, wide)
    )
    for result in (small, large):
        count = len(result.positions)
        row(f"{count:,} particles", result, f"{result.peak_bytes / count:.0f} bytes a particle")
    print(
        f"Ten times the particles take {large.step_seconds / small.step_seconds:.2f} times as long"
    )


def against_ranks(program: Path, scene: Scene, repeats: int) -> None:
    one, two = fastest(
        repeats, lambda: dam.lissom(program, scene), lambda: dam.lissom(program, scene, ranks=2)
    )
    same = np.array_equal(one.positions, two.positions)
    row("One rank", one)
    row("Two ranks", two, "the same positions" if same else "OTHER POSITIONS")
    print(f"Two ranks are {one.step_seconds / two.step_seconds:.2f} times as fast")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mode", choices=["peer", "size", "ranks"])
    parser.add_argument("--program", type=Path, default=Path("build/lissom"))
    parser.add_argument("--count", type=int, default=100_000)
    parser.add_argument("--steps", type=int, default=200, help=f"of {dam.DT} s")
    parser.add_argument("--iterations", type=int, default=10)
    parser.add_argument("--kernel", choices=dam.KERNELS, default="cubic", help="the peer's")
    parser.add_argument("--repeats", type=int, default=1, help="the fastest is shown")
    options = parser.parse_args()
    layer = dam.LENGTH * dam.HEIGHT
    if options.count % layer != 0 or options.count < 5 * layer:
        parser.error(f"--count must be a multiple of {layer}, and at least {5 * layer}")
    if options.steps < 2 or min(options.iterations, options.repeats) < 1:
        parser.error("--steps must be at least 2, and --iterations and --repeats at least 1")

    scene = Scene(options.count, options.steps, options.iterations)
    print(
        f"{scene.count:,} particles, {scene.steps} steps of {scene.iterations} iterations",
        flush=True,
    )
    if options.mode == "ranks":
        against_ranks(options.program, scene, options.repeats)
        return
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    if options.mode == "peer":
        against_peer(options.program, scene, options.repeats, options.kernel)
    else:
        against_size(options.program, scene, options.repeats)


if __name__ == "__main__":
    main()
