"""Where the time went."""

from dataclasses import dataclass, field

from .document import Block, Cell, Table
from .study import Experiment, Study
from .wording import counted, figure, measured, number, percent

FEWEST_PHASES = 5
MOST_PHASES = 12
LEAST_SHARE = 0.001
MOST_STAGES = 15


@dataclass
class Phase:
    unit: str
    calls: float = 0
    seconds: float = 0
    slowest: float = 0
    work: float = 0


@dataclass
class Totals:
    """The counters of all the experiments of a study."""

    seconds: float = 0
    peak_bytes: float = 0
    # Each pair of ranks and threads that was used.
    shapes: list[tuple[int, int]] = field(default_factory=list)
    # Whether any took several invocations, of which only the last has left its shape.
    resumed: bool = False
    # The longest first.
    phases: dict[str, Phase] = field(default_factory=dict)


def totals(experiments: list[Experiment]) -> Totals:
    total = Totals()
    for counters in filter(None, (experiment.counters for experiment in experiments)):
        total.seconds += counters["wall_seconds"]
        total.peak_bytes = max(total.peak_bytes, counters["peak_rss_bytes"])
        total.resumed |= counters["invocations"] > 1
        if (shape := (counters["ranks"], counters["threads"])) not in total.shapes:
            total.shapes.append(shape)
        for name, own in counters["phases"].items():
            phase = total.phases.setdefault(name, Phase(str(own.get("unit", ""))))
            phase.calls += own["calls"]
            phase.seconds += own["seconds"]
            phase.slowest += own["seconds_max"]
            phase.work += own["work"]
    total.phases = dict(sorted(total.phases.items(), key=lambda item: -item[1].seconds))
    return total


def shape_text(total: Totals) -> str:
    shapes = [f"{counted(r, 'rank')} of {counted(t, 'thread')}" for r, t in total.shapes]
    return "; ".join(shapes)


def time_blocks(study: Study) -> list[Block]:
    total = totals(study.experiments)
    if total.seconds <= 0:
        return []
    text = (
        f"{measured(total.seconds, 's').text} of wall time on {shape_text(total)}. "
        f"The largest rank took {measured(total.peak_bytes, 'B').text} of memory."
    )
    if total.resumed:
        text += " The times are summed over several invocations; the ranks are those of the last."
    if not study.finished:
        text += " What is still running, or was killed, is not counted."
    blocks: list[Block] = [text, _phases(total)]
    if len(study.experiments) > 1:
        blocks.append(_stages(study, total))
    return blocks


def _phases(total: Totals) -> Table:
    several = any(ranks > 1 for ranks, _ in total.shapes)
    header = ["Phase", "Share", "Time", *["Slowest rank"] * several, "Calls", "Work", "Per second"]
    table = Table("Time by phase", header)
    table.caption = "Shares are of the wall time. One phase may lie within another."
    if several:
        table.caption += " Time is the mean over ranks; calls and work are their sums."
    for name, phase in list(total.phases.items())[:MOST_PHASES]:
        if phase.seconds < LEAST_SHARE * total.seconds and len(table.rows) >= FEWEST_PHASES:
            break
        has_rate = phase.work > 0 and phase.seconds > 0
        table.add(
            name,
            percent(phase.seconds / total.seconds, bar=True),
            measured(phase.seconds, "s"),
            *[measured(phase.slowest, "s")] * several,
            figure(phase.calls),
            Cell(f"{number(phase.work, 3)} {phase.unit}", phase.work) if phase.work else "",
            figure(float(f"{phase.work / phase.seconds:.3g}"), digits=3) if has_rate else "",
        )
    return table


def _stages(study: Study, total: Totals) -> Table:
    table = Table("Time by stage", ["Stage", "Share", "Time", "Cases", "Longest phase"])
    timed = [(own, totals([own])) for own in study.experiments if own.counters]
    timed.sort(key=lambda pair: -pair[1].seconds)
    for experiment, own in timed[:MOST_STAGES]:
        table.add(
            experiment.name,
            percent(own.seconds / total.seconds, bar=True),
            measured(own.seconds, "s"),
            figure(experiment.done),
            next(iter(own.phases), ""),
        )
    if rest := timed[MOST_STAGES:]:
        seconds = sum(own.seconds for _, own in rest)
        cases = figure(sum(experiment.done for experiment, _ in rest))
        share = percent(seconds / total.seconds, bar=True)
        table.add(f"{len(rest)} more", share, measured(seconds, "s"), cases, "")
    return table
