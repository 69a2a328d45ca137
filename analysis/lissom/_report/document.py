"""What a report is made of, in no format yet. Every string here is plain text."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from .._case import Array


@dataclass(frozen=True)
class Cell:
    text: str = ""
    # What the text rounds, if it is a number.
    value: float | None = None
    spread: float | None = None
    # The letters of the table's notes that apply.
    marks: str = ""
    # From 0 to 1, for a bar beside the text.
    share: float | None = None


@dataclass(frozen=True)
class Row:
    cells: list[Cell]
    # The last two belong to the plain row above them.
    role: Literal["plain", "published", "aside"] = "plain"


@dataclass
class Table:
    title: str
    header: list[str]
    rows: list[Row] = field(default_factory=list)
    caption: str = ""
    notes: list[str] = field(default_factory=list)
    # How many leading columns name the row. They are repeated if a wide table is split.
    labels: int = 1

    def add(self, *cells: Cell | str) -> None:
        self.rows.append(Row([Cell(cell) if isinstance(cell, str) else cell for cell in cells]))

    def mark(self, note: str) -> str:
        """The letter of a note, which is added if it is new."""
        if note not in self.notes:
            self.notes.append(note)
        return letter(self.notes.index(note))

    def is_numeric(self, column: int) -> bool:
        cells = (row.cells[column] for row in self.rows)
        return column >= self.labels and any(cell.value is not None for cell in cells)

    def split(self, most: int) -> Iterator["Table"]:
        """Even parts with at most this many columns besides the labels."""
        count = len(self.header) - self.labels
        parts = max(1, -(-count // most))
        for part in range(parts):
            start, stop = (self.labels + count * k // parts for k in (part, part + 1))
            kept = [*range(self.labels), *range(start, stop)]
            yield Table(
                self.title + (", continued" if part else ""),
                [self.header[k] for k in kept],
                [Row([row.cells[k] for k in kept], row.role) for row in self.rows],
                "" if part else self.caption,
                self.notes if part == parts - 1 else [],
                self.labels,
            )


def letter(number: int) -> str:
    return chr(ord("a") + number % 26) + (str(number // 26) if number >= 26 else "")


@dataclass(frozen=True)
class Line:
    label: str
    x: Array
    y: Array
    # The edges of a band around it.
    band: tuple[Array, Array] | None = None
    style: Literal["solid", "dashed", "marked", "dots", "steps", "guide"] = "solid"
    # Its place in the palette, if not its place in the chart.
    color: int | None = None


@dataclass(frozen=True)
class Chart:
    title: str
    x_label: str
    y_label: str
    lines: list[Line]
    log_x: bool = False
    log_y: bool = False
    x_ticks: list[float] | None = None
    from_zero: bool = False


@dataclass(frozen=True)
class Picture:
    jpeg: bytes
    caption: str


@dataclass(frozen=True)
class Listing:
    """Text that keeps its lines, folded away under a title."""

    title: str
    text: str


# A string is a paragraph.
Block: TypeAlias = str | Table | list[Chart] | Picture | Listing


@dataclass(frozen=True)
class Section:
    """Left out if it has no blocks."""

    title: str
    blocks: list[Block]


@dataclass(frozen=True)
class Document:
    title: str
    about: list[str]
    facts: dict[str, str]
    # What a reader must know before trusting any number.
    cautions: list[str]
    sections: list[Section]

    def tables(self) -> list[Table]:
        blocks = (block for section in self.sections for block in section.blocks)
        return [block for block in blocks if isinstance(block, Table)]
