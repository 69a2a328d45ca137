"""Opening Lissom's HDF5 files: without locks, and once in each process."""

import os
import weakref
from collections import OrderedDict
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import h5py
import numpy as np

FORMAT_VERSION = 1

# Well below the usual limit of 1024 descriptors, so that several datasets can be open at once.
MOST_OPEN_FILES = 128

OpenFiles = OrderedDict[Path, tuple[h5py.File, ExitStack]]


class RunError(Exception):
    """A run is missing, unfinished, damaged, or in a newer format than this package reads."""


def _open(path: Path) -> tuple[h5py.File, ExitStack]:
    # HDF5 takes no lock on a Python file object. Its own option, locking=False, would make a
    # plain h5py.File of the same path fail for as long as ours is open.
    with ExitStack() as stack:
        try:
            stream = stack.enter_context(path.open("rb", buffering=0))
        except OSError as error:
            raise RunError(f"cannot open {path}: {error.strerror}") from error
        try:
            file = stack.enter_context(h5py.File(stream, "r"))
        except OSError as error:
            raise RunError(f"{path} is damaged or is not HDF5: {error}") from error
        version = file.attrs.get("format_version")
        if not isinstance(version, np.integer):
            raise RunError(f"{path} was not written by Lissom: it has no format_version of ours")
        if version > FORMAT_VERSION:
            raise RunError(
                f"{path} has format version {version}, and this package reads up to version "
                f"{FORMAT_VERSION}; install a newer lissom package"
            )
        return file, stack.pop_all()


def _close(files: OpenFiles) -> None:
    while files:
        _, (_, closer) = files.popitem()
        closer.close()


class Files:
    """The files of a run that were read last. A copy, pickled or forked, opens its own."""

    def __init__(self) -> None:
        self._open: OpenFiles = OrderedDict()
        self._process = os.getpid()
        weakref.finalize(self, _close, self._open)

    def __reduce__(self) -> tuple[type["Files"], tuple[()]]:
        return Files, ()

    def get(self, path: Path) -> h5py.File:
        if self._process != os.getpid():
            # An inherited descriptor shares its position with the parent's.
            self.close()
            self._process = os.getpid()
        if path not in self._open:
            self._open[path] = _open(path)
            if len(self._open) > MOST_OPEN_FILES:
                _, (_, closer) = self._open.popitem(last=False)
                closer.close()
        self._open.move_to_end(path)
        return self._open[path][0]

    def close(self) -> None:
        _close(self._open)


@dataclass(frozen=True)
class Place:
    """A group in a file. Unlike an h5py.Group, it stays valid when the file is closed."""

    files: Files
    path: Path
    name: str

    def open(self) -> h5py.Group:
        try:
            return self.files.get(self.path)[self.name]
        except KeyError:
            raise RunError(f"{self.path} has no {self.name}; it is damaged or replaced") from None


def plain(attribute: Any) -> Any:
    """An attribute as a Python number or string, or as an array if it is one."""
    value = attribute.item() if getattr(attribute, "shape", None) == () else attribute
    return value.decode() if isinstance(value, bytes) else value
