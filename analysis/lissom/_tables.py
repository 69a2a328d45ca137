"""CSV files as columns."""

import csv
from pathlib import Path

import numpy as np

from ._case import Array
from ._files import RunError

TEXT_COLUMNS = ("status", "message", "row", "column", "metric")


def read_columns(path: Path) -> dict[str, Array]:
    try:
        with path.open(encoding="utf-8", errors="replace", newline="") as stream:
            header, *rows = list(csv.reader(stream)) or [[]]
    except OSError as error:
        raise RunError(f"cannot open {path}: {error.strerror}") from error
    except csv.Error as error:
        raise RunError(f"{path} is damaged: {error}") from error
    if not header or any(len(row) != len(header) for row in rows):
        raise RunError(f"{path} is damaged: it is not a whole table")
    return {name: column(name, [row[i] for row in rows]) for i, name in enumerate(header)}


def column(name: str, cells: list[str]) -> Array:
    """Integers or reals if every cell is one, with NaN for an empty cell; otherwise strings."""
    if name not in TEXT_COLUMNS:
        for convert, dtype in ((int, np.int64), (float, np.float64)):
            try:
                return np.array([convert(cell or "nan") for cell in cells], dtype=dtype)
            except (ValueError, OverflowError):
                continue
    return np.array(cells, dtype=object)
