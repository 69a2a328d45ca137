"""What a pipeline's budget cut from the study as it was published."""

import re

from .config import Config, flatten
from .document import Block, Table
from .study import Study
from .wording import as_real, listed, number

UNSET = "not set"
IN_A_CASE = re.compile(r"sweep\.cases\.\d+\.(.+)")


def reductions(study: Study) -> dict[tuple[str, str, str], list[str]]:
    """The stages in which each key has a value here and another under the budget paper."""
    found: dict[tuple[str, str, str], list[str]] = {}
    seeds = len(study.config.get("seeds", []))
    for stage in study.config["stages"] if study.is_pipeline else []:
        changes = _changes(stage)
        if (
            stage.get("seeds") == "each_for_paper"
            and study.config["budget"] != "paper"
            and seeds > 1
        ):
            changes.insert(0, ("seeds", "1", str(seeds)))
        for change in changes:
            found.setdefault(change, []).append(stage["name"])
    return found


def _changes(stage: Config) -> list[tuple[str, str, str]]:
    """A key that differs in several listed cases comes once, with the range of its values."""
    reduced = stage.get("reduced", [])
    base = dict(flatten(stage["config"]))
    paper_base = base | {change["key"]: change["paper"] for change in reduced}
    sides: dict[str, tuple[list[str], list[str]]] = {}
    for change in reduced:
        key, here, paper = change["key"], change["here"], change["paper"]
        if in_a_case := IN_A_CASE.fullmatch(key):
            key = in_a_case[1]
            here = base.get(key, UNSET) if here == UNSET else here
            paper = paper_base.get(key, UNSET) if paper == UNSET else paper
        own = sides.setdefault(key, ([], []))
        own[0].append(here)
        own[1].append(paper)
    ranges = [(key, _range(here), _range(paper)) for key, (here, paper) in sides.items()]
    return [(key, here, paper) for key, here, paper in ranges if here != paper]


def _range(values: list[str]) -> str:
    reals = [real for real in map(as_real, values) if real is not None]
    if len(reals) == len(values):
        return " to ".join(dict.fromkeys(number(end, 10) for end in (min(reals), max(reals))))
    return " or ".join(dict.fromkeys(values))


def budget_blocks(study: Study) -> list[Block]:
    found = reductions(study)
    if not found:
        return []
    table = Table(
        "What was reduced",
        ["Key", f"Here ({study.config['budget']})", "At the full budget (paper)", "Stages"],
        caption="The differences between this run and the same pipeline with budget=paper.",
    )
    if not any("reduced" in stage for stage in study.config["stages"]):
        table.caption = "The folder records only its seeds, and not what else its budget changed."
    keys = list(dict.fromkeys(key for key, _, _ in found))
    for change in sorted(found, key=lambda change: keys.index(change[0])):
        table.add(*change, listed(found[change], 6))
    return [table]


def budget_cautions(study: Study) -> list[str]:
    budget = study.config.get("budget")
    if not study.is_pipeline or budget == "paper":
        return []
    if budget == "smoke":
        return [
            "This is a smoke run. It shows that the stages work, and its numbers are no results."
        ]
    if reductions(study):
        return [
            f"This run has the reduced budget “{budget}”. The section Budget lists what was cut."
        ]
    return []
