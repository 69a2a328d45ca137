"""A finished run: one trajectory, or a dataset of cases."""

import csv
import json
import operator
import os
import re
import warnings
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, Self, SupportsIndex, TextIO

import h5py
import numpy as np

from ._case import Array, Case
from ._files import Files, Place, RunError, plain


class Stats(NamedTuple):
    """One value for each component of a field's last axis; a single value for scalars."""

    mean: Array
    std: Array


def open_run(path: str | os.PathLike[str]) -> "Run":
    """Opens a run's folder, or its trajectory.vtkhdf or dataset.h5.

    Raises RunError if the run is missing, unfinished or in a newer format. Warns of a dataset
    that is gaining cases, which opens as it was before.
    """
    file = _data_file(Path(path).expanduser().resolve())
    run = Run(file)
    if file.name == "dataset.h5" and (run.folder / "unfinished").is_dir():
        warnings.warn(
            f"the run in {run.folder} is unfinished, so its {len(run)} cases, splits and "
            "statistics are those from before it was extended. `lissom status` shows how far it is",
            stacklevel=2,
        )
    return run


def _data_file(path: Path) -> Path:
    if path.is_file():
        return path
    if not path.exists():
        raise RunError(f"{path} does not exist")
    for name in ("dataset.h5", "trajectory.vtkhdf"):
        if (path / name).is_file():
            return path / name
    if not (path / "config.yaml").is_file():
        raise RunError(f"{path} is not a run: it has no trajectory.vtkhdf or dataset.h5")
    if re.search(rb"^kind: *pipeline\b", (path / "config.yaml").read_bytes(), re.MULTILINE):
        raise RunError(f"{path} is a pipeline; open the folder of one of its stages")
    raise RunError(
        f"the run in {path} is unfinished. `lissom status` shows how far it is, and the command "
        "that started it resumes it"
    )


def _column(name: str, cells: list[str]) -> Array:
    """Integers or reals if every cell is one, with NaN for an empty cell; otherwise strings."""
    if name not in ("status", "message"):
        for convert, dtype in ((int, np.int64), (float, np.float64)):
            try:
                return np.array([convert(cell or "nan") for cell in cells], dtype=dtype)
            except (ValueError, OverflowError):
                continue
    return np.array(cells, dtype=object)


class Run:
    """The cases of a run, as `run[number]`, and what was recorded about them. See `open_run`."""

    def __init__(self, file: Path) -> None:
        self._file = file
        self._files = Files()
        root = self._root()
        self._is_dataset = "cases" in root
        if self._is_dataset and "index" not in root:
            raise RunError(f"{file} is one shard of a dataset; open the dataset's folder")
        self._count = len(root["index/frames"]) if self._is_dataset else 1

    @property
    def folder(self) -> Path:
        return self._file.parent

    @property
    def config(self) -> str:
        """The resolved config, as YAML text."""
        return str(plain(self._root().attrs["config"]))

    @cached_property
    def results(self) -> dict[str, Array]:
        """The columns of results.csv, with a row for each case."""
        with self._open_text("results.csv") as stream:
            header, *rows = list(csv.reader(stream)) or [[]]
        if not header or any(len(row) != len(header) for row in rows):
            raise RunError(f"{self.folder / 'results.csv'} is damaged: it is not a whole table")
        return {name: _column(name, [row[i] for row in rows]) for i, name in enumerate(header)}

    @cached_property
    def counters(self) -> dict[str, Any]:
        """The content of counters.json: time, memory, and work by phase."""
        with self._open_text("counters.json") as stream:
            try:
                return dict(json.load(stream))
            except ValueError as error:
                raise RunError(f"{self.folder / 'counters.json'} is damaged: {error}") from error

    @property
    def splits(self) -> dict[str, Array]:
        """The case numbers of each split. Failed cases are in none."""
        return {name: cases[()] for name, cases in self._root().get("splits", {}).items()}

    @property
    def stats(self) -> dict[str, Stats]:
        """Each field's mean and population deviation over the split "train", if there is one."""
        return {
            f"{set_name}/{name}": Stats(field["mean"][()], field["std"][()])
            for set_name, fields in self._root().get("stats", {}).items()
            for name, field in fields.items()
        }

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, number: SupportsIndex) -> Case:
        number = operator.index(number)
        if not -len(self) <= number < len(self):
            raise IndexError(f"there is no case {number}: {self._file} has 0 to {len(self) - 1}")
        number %= len(self)
        return Case(self._locate(number), number)

    def __iter__(self) -> Iterator[Case]:
        return (self[number] for number in range(len(self)))

    def close(self) -> None:
        """Closes the open files. A later read opens them again."""
        self._files.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Run {self._file}, cases: {len(self)}>"

    def _root(self) -> h5py.File:
        return self._files.get(self._file)

    def _locate(self, number: int) -> Place:
        if not self._is_dataset:
            return Place(self._files, self._file, "/")
        # Followed here, because HDF5 would lock the shard and open it anew for every case.
        link = self._root()["cases"].get(f"{number:06d}", getlink=True)
        if not isinstance(link, h5py.ExternalLink):
            raise RunError(f"{self._file} is damaged: it has no link to case {number}")
        return Place(self._files, self.folder / link.filename, link.path)

    def _even_frames(self) -> Array:
        """For each case, how many of its leading frames are evenly spaced."""
        if self._is_dataset:
            return np.asarray(self._root()["index/even_frames"][()])
        gaps = np.diff(self[0].step)
        last_is_off_grid = len(gaps) > 1 and gaps[-1] != gaps[0]
        return np.array([len(self[0].step) - last_is_off_grid])

    def _open_text(self, name: str) -> TextIO:
        try:
            return (self.folder / name).open(encoding="utf-8", errors="replace", newline="")
        except OSError as error:
            raise RunError(f"cannot open {self.folder / name}: {error.strerror}") from error
