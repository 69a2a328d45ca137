"""Times the vortex tree against FMM3D and cfsem on one core. Start it with perf/peers/python.

Each program's error is measured against its own direct sum, since their cores differ.
"""

import argparse
import os
from pathlib import Path
from statistics import fmean

import vortex_sums as sums
from vortex_sums import Lissom, Scene, relative_error

SCENES = {"cube": sums.cube, "ring": sums.ring, "filament": sums.filament}
CHECKED_TARGETS = 1000


def row(name: str, error: float, seconds: float, remark: str = "") -> None:
    print(f"{name:24} error {error:7.1e}  {seconds:7.2f} s  {remark}", flush=True)


def time_lissom(program: Path, scene: Scene, tolerances: list[float], repeats: int) -> None:
    lissom = Lissom(program, scene)
    exact = lissom.exact(scene.targets[:CHECKED_TARGETS])
    for tolerance in tolerances:
        best = min((lissom.tree(tolerance) for _ in range(repeats)), key=lambda run: run.seconds)
        memory = best.peak_bytes / len(scene.start)
        remark = f"(process: {best.process_seconds:.2f} s, {memory:.0f} bytes a segment)"
        error = relative_error(best.velocities, exact)
        row(f"Lissom, tolerance {tolerance:.0e}", error, best.seconds, remark)


def time_growth(program: Path, small: Scene, large: Scene, tolerance: float, rounds: int) -> None:
    """Means over equal work, in turns. The fastest of each would favour the short run, which alone
    can fall within a quiet spell of the machine."""
    factor = len(large.start) // len(small.start)
    few, many = Lissom(program, small), Lissom(program, large)
    short_runs, long_runs = [], []
    for _ in range(rounds):
        short_runs += [few.tree(tolerance).seconds for _ in range(factor)]
        long_runs.append(many.tree(tolerance))
    long_seconds = [run.seconds for run in long_runs]
    for scene, seconds in ((small, short_runs), (large, long_seconds)):
        spread = f"{min(seconds):.2f} to {max(seconds):.2f}"
        print(f"{len(scene.start):10,} segments: {fmean(seconds):6.2f} s ({spread})")
    memory = max(run.peak_bytes for run in long_runs) / len(large.start)
    print(
        f"{fmean(long_seconds) / fmean(short_runs):.1f} times as long, {memory:.0f} bytes a segment"
    )


def time_fmm3d(scene: Scene, repeats: int) -> None:
    exact = sums.fmm3d(scene.first_targets(CHECKED_TARGETS), None).velocities
    best = min((sums.fmm3d(scene, 1e-3) for _ in range(repeats)), key=lambda run: run.seconds)
    row("FMM3D, eps 1e-03", relative_error(best.velocities, exact), best.seconds)


def time_cfsem(scene: Scene, thetas: list[float]) -> None:
    """It takes each target alone, so the set-up and some targets give the time for all."""
    some = scene.first_targets(CHECKED_TARGETS)
    scale = len(scene.targets) / len(some.targets)
    exact = sums.filaments(some, None)
    row("cfsem, direct", 0, scale * exact.seconds, "(scaled)")
    for theta in thetas:
        set_up = sums.filaments(scene.first_targets(1), theta).seconds
        result = sums.filaments(some, theta)
        error = relative_error(result.velocities, exact.velocities)
        row(f"cfsem, theta {theta}", error, set_up + scale * (result.seconds - set_up), "(scaled)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scene", choices=SCENES)
    parser.add_argument("--program", type=Path, default=Path("build/lissom"))
    parser.add_argument("--counts", type=int, nargs="+", default=[100_000])
    parser.add_argument("--tolerances", type=float, nargs="+", default=[5e-3, 1e-3, 1e-4])
    parser.add_argument("--thetas", type=float, nargs="+", default=[0.4, 0.1])
    parser.add_argument("--repeats", type=int, default=2, help="the fastest is shown")
    parser.add_argument("--no-peers", action="store_true")
    parser.add_argument("--growth", action="store_true", help="against ten times the first count")
    options = parser.parse_args()

    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    if options.growth:
        small, large = (SCENES[options.scene](k * options.counts[0]) for k in (1, 10))
        time_growth(options.program, small, large, options.tolerances[0], options.repeats)
        return
    for count in options.counts:
        print(f"{options.scene}: {count:,} segments and as many targets")
        scene = SCENES[options.scene](count)
        time_lissom(options.program, scene, options.tolerances, options.repeats)
        if not options.no_peers:
            time_fmm3d(scene, options.repeats)
            time_cfsem(scene, options.thetas)


if __name__ == "__main__":
    main()
