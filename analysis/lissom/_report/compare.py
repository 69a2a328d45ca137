"""How several folders differ: in config, in results and in counters. The first is the reference."""

import os
from collections.abc import Mapping
from itertools import takewhile
from pathlib import Path

import numpy as np

from .cases import pooled
from .cells import gather
from .config import flatten
from .document import Block, Cell, Document, Section, Table, letter
from .provenance import builds, inputs, origins
from .scaling import scaling_blocks
from .study import Experiment, Study
from .timing import totals
from .troubles import failed_count, trouble_cautions
from .wording import figure, measured, number, shortened

MOST_ROWS = 200
MOST_PHASES = 15
# These change no result.
INCIDENTAL = ("checkpoint.", "dataset.shard_mb", "report.", "table.")


def compare(studies: list[Study], *, weak: bool) -> Document:
    names = [letter(k).upper() for k in range(len(studies))]
    settings = [_settings(study) for study in studies]
    essential = [{k: v for k, v in own.items() if not _is_incidental(k)} for own in settings]
    same = all(own == essential[0] for own in essential)
    sections = [
        Section("Runs", [_runs(studies, names)]),
        Section("Config", _config(settings, names)),
        Section("Metrics", _metrics(studies, names)),
        Section("Counters", _counters(studies, names)),
        Section("Scaling", scaling_blocks(studies, names, same=same, weak=weak)),
    ]
    cautions = [
        f"{name}: {caution.removesuffix(' The page shows what there is so far.')}"
        for name, study in zip(names, studies, strict=True)
        for caution in trouble_cautions(study)
    ]
    return Document(f"Comparison of {len(studies)} runs", [], {}, cautions, sections)


def _is_incidental(key: str) -> bool:
    inner = key.split(".", 2)[2] if key.startswith("stages.") else key
    return inner.startswith(INCIDENTAL)


def _runs(studies: list[Study], names: list[str]) -> Table:
    common = Path(os.path.commonpath([study.folder.parent for study in studies]))
    table = Table("Runs", ["", "Folder", "Kind", "Cases", "Failed", "Build", "Device"])
    for name, study in zip(names, studies, strict=True):
        table.add(
            name,
            str(study.folder.relative_to(common)),
            study.config["kind"],
            figure(sum(experiment.done for experiment in study.experiments)),
            figure(failed_count(study)),
            "; ".join(builds(study)),
            origins(study)["Device"],
        )
    return table


def _settings(study: Study) -> dict[str, str]:
    """By dotted key, with stages by name, and each file with the start of its hash."""
    config = dict(study.config)
    if study.is_pipeline:
        config["stages"] = {stage["name"]: stage["config"] for stage in config["stages"]}
    files = inputs(study)
    return {
        key: f"{Path(text).name} (hash {files[text][:12]})" if text in files else text
        for key, text in flatten(config)
    }


def _names(maps: list[dict[str, Cell]] | list[dict[str, str]]) -> list[str]:
    return list(dict.fromkeys(name for own in maps for name in own))


def _limited(table: Table) -> Table:
    if len(table.rows) > MOST_ROWS:
        table.caption += f" The first {MOST_ROWS} of {len(table.rows):,} rows."
        del table.rows[MOST_ROWS:]
    return table


def _config(settings: list[dict[str, str]], names: list[str]) -> list[Block]:
    table = Table("Differences in config", ["Key", *names])
    for key in _names(settings):
        values = [own.get(key, "not set") for own in settings]
        if len({own.get(key) for own in settings}) > 1:
            table.add(key, *_telling_parts(values))
    return [_limited(table)] if table.rows else ["The configs and the input files are the same."]


def _telling_parts(values: list[str]) -> list[str]:
    """Long values are shown from just before where they part."""
    shared = sum(1 for _ in takewhile(lambda own: len(set(own)) == 1, zip(*values, strict=False)))
    if shared > 40:
        values = ["…" + value[shared - 15 :] for value in values]
    return [shortened(value, 60) for value in values]


def _change(reference: Cell, other: Cell) -> Cell:
    a, b = reference.value, other.value
    if a is None or b is None or a == b or (np.isnan(a) and np.isnan(b)):
        return Cell("same" if a is not None and b is not None else "")
    if a == 0 or not np.isfinite(b - a):
        return Cell()
    change = (b - a) / abs(a)
    if b / a >= 10:
        return Cell(f"{number(b / a, 3)} times", change)
    return Cell(f"{'+' * (change > 0)}{number(100 * change, 3)}%", change)


def _side_by_side(
    title: str, caption: str, columns: list[dict[str, Cell]], names: list[str]
) -> Table:
    """With two or three runs, each one's change from the first stands beside it."""
    changes = range(1, len(names)) if len(names) <= 3 else range(0)
    header = ["", *names, *(f"{names[k]} against A" for k in changes)]
    table = Table(title, header, caption=caption)
    for name in _names(columns):
        cells = [own.get(name, Cell()) for own in columns]
        table.add(name, *cells, *(_change(cells[0], cells[k]) for k in changes))
    return table


def _figures(study: Study) -> dict[str, Cell]:
    if results := gather(study):
        return {
            f"{r.stage}: {r.row}, {r.column}, {r.metric}": (
                figure(r.mean, r.spread, 6) if r.means else Cell(r.absence)
            )
            for r in results
        }
    return {
        _qualified(study, experiment, name): pooled(values, 6)
        for experiment in study.experiments
        for name, values in experiment.metrics.items()
    }


def _qualified(study: Study, experiment: Experiment, name: str) -> str:
    return name if experiment.folder == study.folder else f"{experiment.name}: {name}"


def _metrics(studies: list[Study], names: list[str]) -> list[Block]:
    figures = [_figures(study) for study in studies]
    several = any(own.total > 1 for study in studies for own in study.experiments)
    caption = "Means ± standard deviations, over seeds or cases." if several else ""
    table = _side_by_side("Metrics", caption, figures, names)
    if len(table.rows) > 40:
        count, last = len(table.rows), len(names) + 1
        table.rows = [row for row in table.rows if len(set(row.cells[1:last])) > 1]
        if count > len(table.rows):
            table.caption += f" {count - len(table.rows)} of {count} are the same, and left out."
    verdicts = [
        _verdict(name, studies[0], study)
        for name, study in zip(names[1:], studies[1:], strict=True)
    ]
    return [*[_limited(table)] * bool(table.rows), *filter(None, verdicts)]


def _by_case(study: Study) -> Mapping[str, Experiment]:
    return {_qualified(study, own, ""): own for own in study.experiments}


def _verdict(name: str, reference: Study, study: Study) -> str:
    """Equal means can hide unequal cases, so cases with one number are compared too."""
    ours, theirs = _by_case(reference), _by_case(study)
    compared, differing, worst, where = 0, 0, 0.0, ""
    for prefix in (prefix for prefix in ours if prefix in theirs):
        a, b = ours[prefix], theirs[prefix]
        cases, in_a, in_b = np.intersect1d(
            a.results["case"], b.results["case"], return_indices=True
        )
        metrics = [metric for metric in a.metrics if metric in b.metrics]
        if not metrics or not len(cases) or a.keys != b.keys:
            continue
        if any(np.any(np.array(a.swept(k))[in_a] != np.array(b.swept(k))[in_b]) for k in a.keys):
            continue
        differs = a.ok[in_a] != b.ok[in_b]
        for metric in metrics:
            x, y = a.metrics[metric][in_a], b.metrics[metric][in_b]
            differs |= (x != y) & ~(np.isnan(x) & np.isnan(y))
            with np.errstate(all="ignore"):
                gaps = np.nan_to_num(np.abs(x - y) / np.maximum(np.abs(x), np.abs(y)))
            if gaps.max() > worst:
                worst, where = float(gaps.max()), f"{prefix}{metric} of case {cases[gaps.argmax()]}"
        compared += len(cases)
        differing += int(differs.sum())
    if not compared:
        return ""
    shared = "the one case" if compared == 1 else f"the {compared:,} cases"
    if not differing:
        return f"{name} and A agree to the last digit in every metric of {shared} that they share."
    largest = (
        f" The largest relative difference is {number(worst, 2)}, in {where}." if worst else ""
    )
    some = "" if compared == 1 else f"{differing:,} of "
    return f"{name} differs from A in {some}{shared} that they share.{largest}"


def _counters(studies: list[Study], names: list[str]) -> list[Block]:
    general, times, work = [], [], []
    for study in studies:
        total = totals(study.experiments)
        own: dict[str, Cell] = {}
        if total.shapes:
            own["Wall time"] = measured(total.seconds, "s")
            own["Memory of the largest rank"] = measured(total.peak_bytes, "B")
        if len(total.shapes) == 1:
            own["Ranks"], own["Threads of a rank"] = map(figure, total.shapes[0])
        for key in ("invocations", "cycles", "instructions"):
            counts = [experiment.counters.get(key) for experiment in study.experiments]
            if all(isinstance(count, int) for count in counts):
                own[key.capitalize()] = figure(sum(filter(None, counts)))
        general.append(own)
        phases = list(total.phases.items())
        times.append({name: measured(phase.seconds, "s") for name, phase in phases})
        work.append({f"{name} [{p.unit}]": figure(p.work) for name, p in phases if p.work})
    by_time = _side_by_side("Time by phase", "The mean over ranks.", times, names)
    by_time.rows.sort(key=lambda row: -max(c.value or 0 for c in row.cells[: len(names) + 1]))
    if len(by_time.rows) > MOST_PHASES:
        by_time.caption += f" The {MOST_PHASES} longest of {len(by_time.rows)}."
        del by_time.rows[MOST_PHASES:]
    by_work = _side_by_side("Work by phase", "Summed over ranks, where it differs.", work, names)
    by_work.rows = [row for row in by_work.rows if len(set(row.cells[1 : len(names) + 1])) > 1]
    tables = [_side_by_side("Counters", "", general, names), by_time, by_work]
    return [table for table in tables if table.rows]
