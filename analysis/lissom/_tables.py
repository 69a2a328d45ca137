"""CSV files as columns."""

import csv
import re
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._case import Array
from ._files import RunError

TEXT_COLUMNS = ("status", "message", "row", "column", "metric")
MOST_PRINTED = 20
# What a spreadsheet would compute, were it not for the apostrophes. Lissom writes one more.
FORMULA = re.compile(r"[' \t\r\n]*[=+\-@]")


def guarded(text: str) -> str:
    return "'" + text if FORMULA.match(text) else text


def _unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and FORMULA.match(text) else text


class Table(dict[str, Array]):
    """Columns of one length, by name. It prints as a table."""

    def rows(self) -> list[dict[str, Any]]:
        columns = [values.tolist() for values in self.values()]
        return [dict(zip(self, row, strict=True)) for row in zip(*columns, strict=True)]

    def where(self, chosen: ArrayLike) -> "Table":
        """Some rows, by a mask or by their numbers: `table.where(table["status"] == "ok")`."""
        return Table({name: values[np.asarray(chosen)] for name, values in self.items()})

    def __repr__(self) -> str:
        count = len(next(iter(self.values()), ()))
        ends = MOST_PRINTED // 2
        shown = np.arange(count) if count <= MOST_PRINTED else np.r_[:ends, count - ends : count]
        columns = []
        for name, values in self.where(shown).items():
            cells = [f"{v:.6g}" if isinstance(v, float) else str(v) for v in values.tolist()]
            cells = [name, *cells[:ends], *["..."] * (count > MOST_PRINTED), *cells[ends:]]
            pad = str.ljust if values.dtype == object else str.rjust
            columns.append([pad(cell, max(map(len, cells))) for cell in cells])
        return "\n".join("  ".join(line).rstrip() for line in zip(*columns, strict=True))


def read_columns(path: Path) -> Table:
    try:
        with path.open(encoding="utf-8", errors="replace", newline="") as stream:
            header, *rows = list(csv.reader(stream)) or [[]]
    except OSError as error:
        raise RunError(f"cannot open {path}: {error.strerror}") from error
    except csv.Error as error:
        raise RunError(f"{path} is damaged: {error}") from error
    if not header or any(len(row) != len(header) for row in rows):
        raise RunError(f"{path} is damaged: it is not a whole table")
    table = Table({name: column(name, [row[i] for row in rows]) for i, name in enumerate(header)})
    for texts in (values for values in table.values() if values.dtype == object):
        texts[:] = [_unguarded(text) for text in texts]
    return table


def column(name: str, cells: list[str]) -> Array:
    """Integers or reals if every cell is one, with NaN for an empty cell; otherwise strings."""
    if name not in TEXT_COLUMNS:
        for convert, dtype in ((int, np.int64), (float, np.float64)):
            try:
                return np.array([convert(cell or "nan") for cell in cells], dtype=dtype)
            except (ValueError, OverflowError):
                continue
    return np.array(cells, dtype=object)
