"""The report of one folder."""

from .budget import budget_blocks, budget_cautions
from .cases import case_blocks
from .cells import Result, gather, table_cautions
from .config import swept_values
from .curves import curve_blocks, series_blocks
from .document import Block, Document, Section, Table
from .pictures import picture_blocks
from .provenance import builds, origins, provenance_blocks
from .published import result_blocks
from .study import Study
from .timing import time_blocks, totals
from .troubles import (
    failed_count,
    failure_blocks,
    progress_blocks,
    trouble_cautions,
    warning_blocks,
)
from .wording import counted, measured

# Of a pipeline without a table.
MOST_STAGES_SHOWN = 12


def report(study: Study, pictures: int) -> Document:
    results = gather(study)
    sections = [
        Section("Results", _results(study, results)),
        Section("Budget", budget_blocks(study)),
        Section("Progress", progress_blocks(study)),
        Section("Learning curves", curve_blocks(study)),
        Section("Series", series_blocks(study)),
        Section("Pictures", picture_blocks(study, results, pictures)),
        Section("Failures and warnings", failure_blocks(study) + warning_blocks(study)),
        Section("Where the time went", time_blocks(study)),
        Section("Provenance", provenance_blocks(study)),
    ]
    cautions = [*trouble_cautions(study), *table_cautions(study, results), *budget_cautions(study)]
    if len(builds(study)) > 1:
        cautions.append(f"Its parts were computed by {len(builds(study))} builds of Lissom.")
    return Document(
        study.wishes.get("title", study.folder.name),
        [line for line in study.wishes.get("about", "").splitlines() if line.strip()],
        _facts(study),
        cautions,
        sections,
    )


def _results(study: Study, results: list[Result]) -> list[Block]:
    if results:
        return result_blocks(study, results)
    blocks: list[Block] = []
    for experiment in study.experiments[:MOST_STAGES_SHOWN]:
        own = case_blocks(experiment)
        if len(study.experiments) > 1:
            for table in (block for block in own if isinstance(block, Table)):
                table.title = f"{experiment.name}: {table.title.lower()}"
        blocks += own
    if len(study.experiments) > MOST_STAGES_SHOWN:
        blocks.append(f"These are the first {MOST_STAGES_SHOWN} stages. Each has its own report.")
    return blocks


def _facts(study: Study) -> dict[str, str]:
    done = sum(experiment.done for experiment in study.experiments)
    total = sum(experiment.total for experiment in study.experiments)
    seconds = totals(study.experiments).seconds
    made = origins(study)
    facts = {"Kind": study.config["kind"]}
    if study.is_pipeline:
        seeds = [len(swept_values(own.config, "seed")) or 1 for own in study.experiments]
        facts = {
            "Pipeline": counted(len(study.config["stages"]), "stage"),
            "Budget": study.config["budget"],
            "Seeds": " to ".join(map(str, dict.fromkeys([min(seeds), max(seeds)]))),
        }
    facts |= {
        "Cases": f"{done:,}" if done == total else f"{done:,} of {total:,}",
        "Failed": f"{failed_count(study):,}" if failed_count(study) else "none",
        "Wall time": measured(seconds, "s").text if seconds else "",
        "Device": made["Device"],
        "Lissom": made["Version"],
    }
    return {name: text for name, text in facts.items() if text}
