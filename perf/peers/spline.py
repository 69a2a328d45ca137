"""Times a spline of 12 control points against Exudyn's cable elements, on one core. Start it with
perf/peers/python.

Both swing the paper's beam for 10 s. First both must give the same motion with 25 elements. Then,
for each of three steps of ours, Exudyn gets the fastest of its solvers, rules, meshes and steps
that is about as accurate. Times are CPU seconds of the steps alone.
"""

import argparse
import os
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import product
from pathlib import Path

import numpy as np
from spline_runs import DURATION, INTERVAL, LENGTH, Array, Cable, Spline, errors

# Exudyn's errors may be this much above ours.
SLACK = 1.1


def require_same_motion(program: Path) -> None:
    ours = Spline(program, ("model=beam_elements", "time.dt=0.002")).motion()
    theirs = Cable(25, 0.002, linear_solver="EigenSparse", tolerance=1e-6).motion()
    apart = 100 * np.linalg.norm(ours[:, :2] - theirs[:, :2], axis=1).max() / LENGTH
    energies = [motion[:, 2:] - motion[0, 2:] for motion in (ours, theirs)]
    energy = 100 * np.abs(energies[0] - energies[1]).max() / energies[1].sum(axis=1).max()
    print(f"25 elements in both: tips {apart:.3f}% apart, energies {energy:.3f}%")
    if not (apart < 0.05 and energy < 0.1):
        raise SystemExit("they do not compute the same thing")


@cache
def errors_of(cable: Cable) -> Array:
    try:
        with np.errstate(all="ignore"):
            return errors(cable.motion())
    except (RuntimeError, ValueError):  # It diverged.
        return np.full(2, np.inf)


def contenders(allowed: Array) -> Iterator[Cable]:
    """For each solver and rule, the fewest element-steps that are accurate enough."""
    sizes = sorted(product(range(3, 11), range(1, 9)), key=lambda size: size[0] * size[1])
    solvers = ("TrapezoidalIndex2", "GeneralizedAlpha", "VelocityVerlet")
    for solver, rule in product(solvers, range(3)):
        for elements, steps in sizes:
            cable = Cable(elements, INTERVAL / steps, solver, integration=rule)
            if (errors_of(cable) <= allowed).all():
                for linear in ("EXUdense", "EigenDense", "EigenSparse"):
                    yield replace(cable, linear_solver=linear)
                break


def compare(program: Path, dt: float, repeats: int) -> None:
    ours = Spline(program, (f"time.dt={dt}",))
    own = errors(ours.motion())
    theirs = min(contenders(SLACK * own), key=lambda cable: min(cable.seconds() for _ in range(3)))
    # They take turns, so that a busy spell of the machine does not fall on one alone.
    rounds = [
        (ours.seconds(), np.mean([theirs.seconds() for _ in range(5)])) for _ in range(repeats)
    ]
    seconds, peer = np.median(np.array(rounds), axis=0)
    with tempfile.TemporaryDirectory() as folder:
        whole = min(ours.command_seconds(folder) for _ in range(repeats))
    for name, (tip, energy), time in (
        ("Lissom", own, seconds),
        ("Exudyn", errors_of(theirs), peer),
    ):
        print(f"{name}: tip {tip:.2f}%, energy {energy:.2f}%, {1000 * time:.1f} ms")
    print(f"  Exudyn's best: {theirs}")
    print(
        f"  dt {dt}: {peer / seconds:.2f} times as fast, and {DURATION / seconds:.0f} times real "
        f"time; the whole command with 1,001 frames, {DURATION / whole:.0f} times"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=Path("build/lissom"))
    parser.add_argument("--repeats", type=int, default=5, help="the median is shown")
    options = parser.parse_args()
    if options.repeats < 1:
        parser.error("--repeats must be at least 1")
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    require_same_motion(options.program)
    for dt in (0.01, 0.005, 0.0025):
        compare(options.program, dt, options.repeats)


if __name__ == "__main__":
    main()
