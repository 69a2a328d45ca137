"""What computed a study, and from what."""

import re
import shlex
from collections.abc import Iterable
from pathlib import Path

from .document import Block, Listing, Table
from .study import Study
from .timing import shape_text, totals
from .troubles import log_lines
from .wording import listed

BUILD = re.compile(r"([^+]*)\+(.*)\.(\w+)")
MOST_INPUTS = 60
MOST_CONFIG_CHARACTERS = 400_000


def _distinct(values: Iterable[object]) -> str:
    return "; ".join(dict.fromkeys(str(value) for value in values if value))


def builds(study: Study) -> list[str]:
    """Each is a version, a commit and the hash of a program."""
    named = (experiment.manifest.get("build") for experiment in study.experiments)
    return list(dict.fromkeys(str(build) for build in named if build))


def origins(study: Study) -> dict[str, str]:
    experiments = study.experiments
    words = [
        match.groups() if (match := BUILD.fullmatch(build)) else (build, "", "")
        for build in builds(study)
    ]
    # One stage speaks for all of its build, since each has a file to be opened.
    speakers = {own.manifest.get("build"): own for own in experiments if own.state == "finished"}
    whole = [own.commit for own in speakers.values() if own.commit]
    return {
        "Version": _distinct(own[0] for own in words),
        "Commit": _distinct(
            [*whole, *(own[1] for own in words if not any(c.startswith(own[1]) for c in whole))]
        ),
        "Program's hash": _distinct(own[2] for own in words),
        "Compiler flags": _distinct(own.counters.get("build_flags") for own in experiments),
        "Device": _distinct(own.manifest.get("device_model") for own in experiments),
        "Ranks": shape_text(totals(experiments)),
        "Precision": _distinct(
            value
            for own in experiments
            for value in dict.fromkeys(filter(None, own.swept("precision")))
            or [own.config.get("precision")]
        ),
    }


def inputs(study: Study) -> dict[str, str]:
    """The hash of each file from outside. What one stage makes for another is no input."""
    return {
        name: str(digest)
        for name, digest in study.manifest.get("inputs", {}).items()
        if not Path(name).is_relative_to(study.folder)
    }


def provenance_blocks(study: Study) -> list[Block]:
    minutes = sorted(minute for own in study.experiments for minute, _, _ in log_lines(own))
    facts = origins(study) | {
        "Seeds": listed(study.config.get("seeds", [study.config.get("seed", "")]), 20),
        "Ran": " to ".join(dict.fromkeys(minutes[:1] + minutes[-1:])),
        "To repeat it": f"lissom run {shlex.quote(study.folder.name)}/config.yaml -o again",
    }
    made = Table("What computed it", ["", ""])
    for name, text in facts.items():
        if text:
            made.add(name, text)
    files = inputs(study)
    read = Table("Input files", ["File", "Hash (XXH3, 128 bits)"])
    for name, digest in list(files.items())[:MOST_INPUTS]:
        read.add(name, digest)
    if len(files) > MOST_INPUTS:
        read.caption = f"The first {MOST_INPUTS} of {len(files):,}; manifest.json has all."
    text = study.config_text[:MOST_CONFIG_CHARACTERS]
    whole = text == study.manifest["config"]
    config = Listing("The resolved config" + ("" if whole else ", abridged"), text)
    return [made, read, config] if read.rows else [made, config]
