"""What a folder holds, and in one line why it cannot be opened."""

import json
import os
import re
from pathlib import Path
from typing import Any

from ._files import RunError

DATA_FILES = ("dataset.h5", "trajectory.vtkhdf")


class UnfinishedError(RunError):
    """A run has started, and has not yet published its data."""


def existing(path: str | os.PathLike[str]) -> Path:
    resolved = Path(path).expanduser().resolve()
    if not resolved.exists():
        raise RunError(f"{resolved} does not exist")
    return resolved


def is_pipeline(folder: str | os.PathLike[str]) -> bool:
    """Whether a folder is the output of `kind: pipeline`, which `open_pipeline` opens."""
    return _kind_of(Path(folder).expanduser()) == b"pipeline"


def _kind_of(folder: Path) -> bytes | None:
    config = folder / "config.yaml"
    found = config.is_file() and re.search(rb"^kind: *(\w+)", config.read_bytes(), re.MULTILINE)
    return found[1] if found else None


def manifest_of(folder: Path) -> dict[str, Any]:
    """Empty if there is none."""
    path = folder / "manifest.json"
    if not path.is_file():
        return {}
    try:
        manifest = json.loads(path.read_bytes())
        texts = [manifest["config"], *manifest["children"]]
    except (ValueError, TypeError, KeyError, RecursionError):
        texts = [None]
    if not all(isinstance(text, str) for text in texts):
        raise RunError(f"{path} is damaged or was not written by Lissom")
    return dict(manifest)


def stage_names(folder: Path) -> list[str]:
    """Of a pipeline, in order, whether they have started or not."""
    if manifest := manifest_of(folder):
        return list(manifest["children"])
    return sorted(config.parent.name for config in folder.glob("*/config.yaml"))


def data_file(path: Path) -> Path:
    """The file that holds a run's cases. If there is none, RunError says why."""
    if path.is_file():
        return path
    for name in DATA_FILES:
        if (path / name).is_file():
            return path / name
    if is_pipeline(path):
        stages = ", ".join(stage_names(path))
        raise RunError(f"{path} is a pipeline; open the folder of one of its stages: {stages}")
    if _kind_of(path):
        raise UnfinishedError(
            f"the run in {path} is unfinished. `lissom status` shows how far it is, and the "
            "command that started it resumes it"
        )
    if not any(path.iterdir()):
        raise RunError(f"{path} is not a run: it is empty")
    inside = sorted(manifest.parent.name for manifest in path.glob("*/manifest.json"))
    hint = f". Runs inside it: {', '.join(inside[:5])}" if inside else ""
    raise RunError(f"{path} is not a run: it has no trajectory.vtkhdf or dataset.h5{hint}")
