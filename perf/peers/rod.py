"""Times explicit rods against PyElastica on one core. Start it with perf/peers/python.

steps: vertex-steps a second, for 64 rods of 50 edges. accuracy: the time for one second of 64
falling cantilevers, each program with the fewest edges that bring its tip within a tolerance.
Only steps are timed. coiling: vertex-steps in a CPU second of that whole task, which has no arm
dynamics, beside ropes of as many vertices that may touch themselves and nothing else.
"""

import argparse
import os
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from rod_runs import Result, Rods, coiling, lissom, pyelastica
from turns import fastest

DT = 1e-4
FALLING = Rods("cantilever", modulus=1e8, duration=1, count=1)


def compare_steps(program: Path, repeats: int) -> None:
    for scene in ("free", "cantilever", "contact"):
        rods = Rods(scene, modulus=1e6, duration=2, dt=DT)
        contenders = {
            "PyElastica": partial(pyelastica, replace(rods, duration=400 * DT)),
            "Lissom, double": partial(lissom, program, rods, "double"),
            "Lissom, single": partial(lissom, program, rods, "single"),
        }
        if scene == "free":
            contenders["Lissom, double, elliptical"] = partial(
                lissom, program, rods, "double", True
            )
        results = fastest(repeats, *contenders.values())
        for name, result in zip(contenders, results, strict=True):
            ratio = result.rate / results[0].rate
            print(f"{scene:10} {name:27} {result.rate / 1e6:6.1f} million/s {ratio:5.1f} times")


def compare_coiling(program: Path, repeats: int) -> None:
    ropes = Rods("contact", modulus=1e6, duration=400 * DT, dt=DT, edges=59)
    contenders = {"PyElastica": partial(pyelastica, ropes, time.process_time)}
    for precision in ("double", "single"):
        contenders[f"Lissom, {precision}"] = partial(coiling, program, precision)
    results = fastest(repeats, *contenders.values())
    for name, result in zip(contenders, results, strict=True):
        ratio = result.rate / results[0].rate
        print(f"{name:15} {result.rate / 1e6:6.2f} million/s {ratio:5.1f} times")


def with_stable_step(rods: Rods) -> Rods:
    """The largest step, to a tenth, at which PyElastica gets through the second."""
    steps = 10_000
    while not np.linalg.norm(pyelastica(replace(rods, dt=1 / steps)).tip) < 1.1:
        steps = round(1.1 * steps)
    return replace(rods, dt=1 / steps)


def compare_accuracy(program: Path, tolerance: float) -> None:
    """Shear and rotary inertia, which only PyElastica has, are far below the tolerance."""
    ours = partial(lissom, program, precision="double")
    exact = ours(replace(FALLING, edges=300)).tip

    def coarsest(
        name: str, run: Callable[[Rods], Result], prepare: Callable[[Rods], Rods]
    ) -> float:
        for edges in (8, 11, 16, 22, 32, 45, 64, 90):
            rods = prepare(replace(FALLING, edges=edges))
            error = np.linalg.norm(run(rods).tip - exact)
            if error < tolerance:
                seconds = run(replace(rods, count=64)).seconds
                print(f"{name:10} {edges} edges, tip off by {1000 * error:.1f} mm, {seconds:.3g} s")
                return seconds
        raise SystemExit(f"{name} is still off by {error:.3g} m")

    peer = coarsest("PyElastica", pyelastica, with_stable_step)
    print(f"{peer / coarsest('Lissom', ours, lambda rods: rods):.0f} times")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mode", choices=["steps", "accuracy", "coiling"])
    parser.add_argument("--program", type=Path, default=Path("build/lissom"))
    parser.add_argument("--repeats", type=int, default=1, help="the fastest is shown")
    parser.add_argument("--tolerance", type=float, default=0.005, help="of the tip, in metres")
    options = parser.parse_args()
    if options.repeats < 1 or not options.tolerance > 0:
        parser.error("--repeats must be at least 1, and --tolerance positive")

    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    if options.mode == "steps":
        compare_steps(options.program, options.repeats)
    elif options.mode == "coiling":
        compare_coiling(options.program, options.repeats)
    else:
        compare_accuracy(options.program, options.tolerance)


if __name__ == "__main__":
    main()
