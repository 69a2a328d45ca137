"""Speed-up and efficiency, from runs on several numbers of ranks or threads."""

from dataclasses import dataclass

import numpy as np

from .document import Block, Chart, Line, Table
from .provenance import origins
from .study import Study
from .timing import Totals, totals
from .wording import figure, listed, measured, percent

MOST_PHASES = 5


@dataclass(frozen=True)
class Point:
    name: str
    ranks: int
    threads: int
    total: Totals

    @property
    def cores(self) -> int:
        return self.ranks * self.threads


def scaling_blocks(
    studies: list[Study], names: list[str], *, same: bool, weak: bool
) -> list[Block]:
    """`same` says that all are one experiment, and `weak` that their work grows with the cores."""
    timed = {name: totals(study.experiments) for name, study in zip(names, studies, strict=True)}
    if len({shape for total in timed.values() for shape in total.shapes}) < 2:
        return ["There is no scaling to show: the runs have the same ranks and threads."] * weak
    sound = [
        Point(name, *total.shapes[0], total)
        for (name, total), study in zip(timed.items(), studies, strict=True)
        if study.finished and len(total.shapes) == 1 and not total.resumed and total.seconds > 0
    ]
    remarks = []
    if left_out := [name for name in names if name not in {point.name for point in sound}]:
        remarks.append(
            f"Left out: {listed(left_out)}. A time counts if the run finished in one invocation."
        )
    slowest_first = sorted(sound, key=lambda point: -point.total.seconds)
    fastest = {(point.ranks, point.threads): point for point in slowest_first}
    points = sorted(fastest.values(), key=lambda point: (point.cores, point.ranks))
    if len(points) < 2:
        return list(remarks)
    if len(points) < len(sound):
        remarks.append("Of runs with the same ranks and threads, the fastest counts.")
    made = [origins(studies[names.index(point.name)]) for point in points]
    remarks += [
        f"The runs differ in their {what.lower()}, which enters the times too."
        for what in ("Device", "Program's hash")
        if len({own[what] for own in made}) > 1
    ]
    if not (same or weak):
        remarks.append(
            "The configs differ, so no speed-up is given. If the work grows in proportion to the "
            "cores, pass --weak."
        )
    return [*remarks, *_show(points, rated=same or weak, weak=weak)]


def _show(points: list[Point], *, rated: bool, weak: bool) -> list[Block]:
    seconds = np.array([point.total.seconds for point in points])
    growth = np.array([point.cores / points[0].cores for point in points])
    speed_up = seconds[0] / seconds * (growth if weak else 1)
    efficiency = speed_up / growth

    header = ["Run", "Ranks", "Threads", "Wall time", "Communication", "Files"]
    title = "Weak scaling" if weak else "Strong scaling" if rated else "Time by ranks"
    table = Table(title, header + ["Scaled speed-up" if weak else "Speed-up", "Efficiency"] * rated)
    table.caption = "Communication includes waiting for other ranks."
    if rated:
        table.caption += (
            f" Speed-up is against {points[0].name}; efficiency is speed-up over the growth in "
            "ranks times threads."
        )
    for k, point in enumerate(points):
        phases = point.total.phases.items()
        parts = [sum(p.seconds for n, p in phases if n.startswith(s)) for s in ("comm.", "io.")]
        table.add(
            point.name,
            figure(point.ranks),
            figure(point.threads),
            measured(seconds[k], "s"),
            *(percent(part / seconds[k]) for part in parts),
            *[figure(speed_up[k], digits=3), percent(efficiency[k])] * rated,
        )

    axes = {
        "ranks": [point.ranks for point in points],
        "threads": [point.threads for point in points],
        "ranks times threads": [point.cores for point in points],
    }
    across = next((a for a in axes if len(set(axes[a])) == len(points)), "ranks times threads")
    order = np.argsort(axes[across], kind="stable")
    x = np.array(axes[across], dtype=float)[order]
    ticks = sorted(set(x.tolist()))

    def line(label: str, y: list[float], color: int = 0) -> Line:
        return Line(label, x, np.array(y)[order], style="marked", color=color)

    def ideal(y: list[float]) -> Line:
        return Line("ideal", x, np.array(y)[order], style="guide")

    times = [line("wall time", list(seconds))]
    for k, name in enumerate(list(points[-1].total.phases)[:MOST_PHASES], start=1):
        own = [p.total.phases[name].seconds if name in p.total.phases else np.nan for p in points]
        times.append(line(name, own, k))
    charts = [Chart("Time", across, "seconds", times, True, True, ticks)]
    if rated:
        speeds = [ideal(list(growth)), line("measured", list(speed_up))]
        shares = [ideal([100.0] * len(x)), line("measured", list(100 * efficiency))]
        charts += [
            Chart(table.header[-2], across, "speed-up", speeds, True, True, ticks),
            Chart("Efficiency", across, "efficiency [%]", shares, True, False, ticks, True),
        ]
    return [table, charts]
