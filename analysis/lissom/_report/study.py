"""All that a folder holds, finished or not: one run with its extra splits, or a pipeline."""

import json
import re
import warnings
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

import numpy as np

from .._case import Array, Case
from .._files import RunError, plain
from .._folders import UnfinishedError, data_file, existing, manifest_of
from .._run import Run, open_run
from .._tables import read_columns
from .config import Config, abridged, case_count, parse, swept_keys
from .wording import setting, spelled

NO_CASES = {
    "case": np.zeros(0, int),
    "status": np.zeros(0, object),
    "message": np.zeros(0, object),
}
LONG_REAL = re.compile(r"\d+\.\d{9,}(e[-+]\d+)?")


def _rounded(real: re.Match[str]) -> str:
    return f"{float(real[0]):.6g}"


@dataclass
class Experiment:
    """A run, a stage or an extra split. Its cases are the rows of `results`."""

    name: str
    folder: Path
    config: Config
    state: Literal["finished", "unfinished", "not started", "damaged"] = "not started"
    manifest: dict[str, Any] = field(default_factory=dict)
    counters: dict[str, Any] = field(default_factory=dict)
    results: dict[str, Array] = field(default_factory=NO_CASES.copy)
    # What could not be read.
    problems: list[str] = field(default_factory=list)

    @cached_property
    def run(self) -> Run | None:
        """None where there are no data, as in a copy of a run's small files."""
        if self.state in ("not started", "damaged"):
            return None
        try:
            with warnings.catch_warnings(action="ignore"):
                return open_run(self.folder, partial=True)
        except UnfinishedError:
            if self.state == "finished":
                self.problems.append(f"{self.name} lacks its HDF5 files, so it is not drawn")
        except RunError as error:
            self.problems.append(str(error))
        return None

    def case(self, row: int) -> Case | None:
        if self.run is None:
            return None
        return self.run[int(self.results["case"][row]) if self.is_dataset else self.run.numbers[0]]

    @property
    def is_dataset(self) -> bool:
        return "sweep" in self.config and "only" not in self.config["sweep"]

    @property
    def done(self) -> int:
        return len(self.results["case"])

    @property
    def total(self) -> int:
        return self.done if self.state == "finished" else case_count(self.config)

    @cached_property
    def ok(self) -> Array:
        return np.asarray(self.results["status"] == "ok", dtype=bool)

    @cached_property
    def keys(self) -> list[str]:
        """The swept ones."""
        return [key for key in swept_keys(self.config) if key in self.results]

    @cached_property
    def so_far(self) -> "Experiment":
        """With the cases that have started and not ended as further rows."""
        if self.state != "unfinished" or self.run is None or self.run.finished:
            return self
        more = replace(self, results=self.run.results)
        more.run = self.run
        return more

    @cached_property
    def commit(self) -> str:
        """In full, and with "-dirty" after it for a changed checkout. Empty until it is packed."""
        if self.state != "finished" or self.run is None:
            return ""
        return str(plain(self.run._root().attrs.get("commit", "")))

    @cached_property
    def metrics(self) -> dict[str, Array]:
        """NaN for a failed case."""
        return {
            name.removeprefix("metrics."): np.where(self.ok, values, np.nan)
            for name, values in self.results.items()
            if name not in NO_CASES and name not in self.keys and values.dtype != object
        }

    def swept(self, key: str) -> list[str]:
        if key not in self.keys:
            return [""] * self.done
        return [spelled(value) for value in self.results[key].tolist()]

    @cached_property
    def telling_keys(self) -> list[str]:
        """The swept keys that tell cases apart, without the seed and what is drawn at random."""
        drawn = self.config.get("sweep", {}).get("random", {})
        keys = [key for key in self.keys if key != "seed" and key not in drawn]
        return [key for key in keys if len(set(self.swept(key))) > 1]

    @cached_property
    def groups(self) -> dict[tuple[str, ...], list[int]]:
        """The rows that share each combination of the telling keys."""
        columns = [self.swept(key) for key in self.telling_keys]
        groups: dict[tuple[str, ...], list[int]] = {}
        for row in range(self.done):
            groups.setdefault(tuple(column[row] for column in columns), []).append(row)
        return groups

    def describe(self, row: int, most: int = 4) -> str:
        values = [(key, spelled(self.results[key][row])) for key in self.keys]
        shown = [setting(key, LONG_REAL.sub(_rounded, value)) for key, value in values if value]
        return ", ".join(shown[:most])


@dataclass
class Study:
    folder: Path
    config: Config
    config_text: str
    manifest: dict[str, Any]
    experiments: list[Experiment]

    @property
    def is_pipeline(self) -> bool:
        return bool(self.config["kind"] == "pipeline")

    @property
    def finished(self) -> bool:
        return all(experiment.state == "finished" for experiment in self.experiments)

    @property
    def wishes(self) -> Config:
        """A pipeline's key `report`."""
        return dict(self.config.get("report", {})) if self.is_pipeline else {}

    def stage(self, name: str) -> Experiment:
        return {experiment.name: experiment for experiment in self.experiments}[name]


def open_study(path: Path) -> Study:
    folder = existing(path)
    if folder.is_file():
        open_run(folder).close()
        folder = folder.parent
    manifest = manifest_of(folder)
    if not manifest:
        if not (folder / "config.yaml").is_file():
            data_file(folder)
        raise RunError(f"{folder} is not the whole folder of a run: it has no manifest.json")
    text = abridged(manifest["config"])
    config = parse(text, folder / "manifest.json")
    study = Study(folder, config, text, manifest, [])
    if study.is_pipeline:
        for stage in config["stages"]:
            study.experiments += _open_child(stage["name"], folder, stage["name"], stage["config"])
    else:
        study.experiments = [_read(Experiment(folder.name, folder, config), manifest)]
        study.experiments += _open_extras("", folder, config)
    return study


def _open_extras(prefix: str, folder: Path, config: Config) -> list[Experiment]:
    found = []
    if "only" not in config.get("sweep", {}):
        for name, sweep in config.get("dataset", {}).get("extra", {}).items():
            own = {**config, "sweep": {**config["sweep"], **sweep}, "dataset": {}}
            found += _open_child(f"{prefix}extra/{name}", folder / "extra", name, own)
    return found


def _open_child(name: str, parent: Path, child: str, config: Config) -> list[Experiment]:
    """One that is damaged does not hide the others."""
    if not re.fullmatch(r"[\w-]+", child):
        raise RunError(f"{parent} is damaged: {child!r} is not the name of a stage or a split")
    experiment = Experiment(name, parent / child, config)
    try:
        if manifest := manifest_of(experiment.folder):
            text = abridged(manifest["config"])
            experiment.config = parse(text, experiment.folder / "manifest.json")
            _read(experiment, manifest)
    except RunError as error:
        experiment.state = "damaged"
        experiment.problems.append(str(error))
    return [experiment, *_open_extras(f"{name}/", experiment.folder, config)]


def _read(experiment: Experiment, manifest: dict[str, Any]) -> Experiment:
    folder = experiment.folder
    experiment.manifest = manifest
    experiment.counters = _read_counters(folder / "counters.json", experiment.problems)
    if (folder / "results.csv").exists() and not (folder / "unfinished").exists():
        results = read_columns(folder / "results.csv")
        if not results.keys() >= NO_CASES.keys() or results["case"].dtype.kind != "i":
            raise RunError(f"{folder / 'results.csv'} is damaged: it has lost Lissom's columns")
        experiment.results = results
        # Raising sweep.samples changes the manifest before any work starts.
        whole = experiment.done >= case_count(experiment.config)
        experiment.state = "finished" if whole else "unfinished"
    elif manifest.get("build"):
        experiment.state = "unfinished"
        try:
            if experiment.run is not None:
                experiment.results = _ended(experiment.run.results)
        except RunError:
            # The run may just have packed its cases, and removed what was being read.
            if (folder / "unfinished").exists() or not (folder / "results.csv").exists():
                raise
            del experiment.run
            return _read(experiment, manifest)
    return experiment


def _ended(results: dict[str, Array]) -> dict[str, Array]:
    ended = np.isin(results["status"], ["ok", "failed"])
    return {name: values[ended] for name, values in results.items()}


def _read_counters(path: Path, problems: list[str]) -> dict[str, Any]:
    """Only the numbers that are numbers, so that no section has to check."""
    if not path.exists():
        return {}
    try:
        counters = dict(json.loads(path.read_bytes()))
        for key in ("wall_seconds", "peak_rss_bytes", "ranks", "threads", "invocations"):
            counters[key] += 0
        for phase in counters["phases"].values():
            for key in ("calls", "seconds", "seconds_max", "work"):
                phase[key] += 0
    except (ValueError, TypeError, KeyError, AttributeError):
        problems.append(f"{path} is damaged, so its times are left out")
        return {}
    return counters
