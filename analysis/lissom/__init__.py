"""Reads the output of `lissom run`. The names exported here are the whole public interface."""

from ._case import Case, Field
from ._constraint import Constraint
from ._files import RunError
from ._network import Network
from ._run import Run, Stats, open_run
from ._windows import FrameWindows

__all__ = [
    "Case",
    "Constraint",
    "Field",
    "FrameWindows",
    "Network",
    "Run",
    "RunError",
    "Stats",
    "open_run",
]
