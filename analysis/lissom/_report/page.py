"""A document as one HTML page, which has no script and loads nothing."""

import base64
import re
from collections.abc import Iterator
from importlib.resources import files
from itertools import count

from .chart import draw_chart
from .document import Block, Cell, Document, Listing, Picture, Row, Table, letter
from .latex import as_latex
from .markup import Html, join, tag
from .plain import as_csv
from .wording import EXPONENT

POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
# What fits across a sheet of paper.
MOST_COLUMNS = 8


def _data(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"


def as_html(document: Document) -> str:
    sections = [section for section in document.sections if section.blocks]
    anchors = [section.title.lower().replace(" ", "-") for section in sections]
    links = [
        tag("a", section.title, href=f"#{anchor}")
        for section, anchor in zip(sections, anchors, strict=True)
    ]
    for name, suffix, write in [("LaTeX", "tex", as_latex), ("CSV", "csv", as_csv)]:
        content = _data("text/plain;charset=utf-8", write(document).encode())
        links.append(tag("a", f"Tables as {name}", href=content, download=f"tables.{suffix}"))
    facts = [tag("div", tag("dt", name), tag("dd", text)) for name, text in document.facts.items()]
    header = tag(
        "header",
        tag("h1", document.title),
        *(tag("p", text) for text in document.about),
        tag("dl", *facts),
        *(tag("p", text, class_="caution") for text in document.cautions),
        tag("nav", *links),
    )
    tables, figures = count(1), count(1)
    body = [
        tag(
            "section",
            tag("h2", section.title),
            *(_block(block, tables, figures) for block in section.blocks),
            id=anchor,
        )
        for section, anchor in zip(sections, anchors, strict=True)
    ]
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", http_equiv="Content-Security-Policy", content=POLICY),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", document.title),
        tag("style", Html(files(__package__).joinpath("page.css").read_text(encoding="utf-8"))),
    )
    page = tag("html", head, tag("body", header, tag("main", *body)), lang="en")
    return f"<!doctype html>\n{page}\n"


def _block(block: Block, tables: Iterator[int], figures: Iterator[int]) -> Html:
    if isinstance(block, Table):
        number = next(tables)
        return join(*(_table(part, number) for part in block.split(MOST_COLUMNS)))
    if isinstance(block, list):
        return tag("div", *map(draw_chart, block), class_="charts")
    if isinstance(block, Picture):
        image = tag("img", src=_data("image/jpeg", block.jpeg), alt=block.caption or "The run")
        caption = tag("figcaption", tag("b", f"Figure {next(figures)}."), " ", block.caption)
        return tag("figure", image, caption, class_="picture")
    if isinstance(block, Listing):
        return tag("details", tag("summary", block.title), tag("pre", block.text))
    return tag("p", block)


def _table(table: Table, number: int) -> Html:
    sides = ["number" if table.is_numeric(k) else None for k in range(len(table.header))]
    names = (
        tag("th", _breakable(name), class_=side, scope="col")
        for name, side in zip(table.header, sides, strict=True)
    )
    # A row and those that belong to it stay on one page.
    groups: list[list[Row]] = []
    for row in table.rows:
        if row.role == "plain" or not groups:
            groups.append([])
        groups[-1].append(row)
    bodies = (tag("tbody", *(_row(row, sides) for row in group)) for group in groups)
    head = tag("thead", tag("tr", *names)) if any(table.header) else ""
    notes = (tag("li", tag("sup", letter(k)), " ", note) for k, note in enumerate(table.notes))
    classes = ["table", *["short"] * (len(table.rows) <= 24)]
    classes += ["wide"] * (sides.count("number") >= 6)
    return tag(
        "figure",
        tag("figcaption", tag("b", f"Table {number}. {table.title}."), " ", table.caption),
        tag("div", tag("table", head, *bodies), class_="scroll"),
        tag("ul", *notes, class_="notes") if table.notes else "",
        class_=" ".join(classes),
    )


def _breakable(name: str) -> Html:
    """A long key may wrap after its dots and underscores."""
    return (
        Html(join(name).replace("_", "_<wbr>").replace(".", ".<wbr>"))
        if len(name) > 12
        else join(name)
    )


def _row(row: Row, sides: list[str | None]) -> Html:
    cells = (tag("td", *_cell(c), class_=side) for c, side in zip(row.cells, sides, strict=True))
    return tag("tr", *cells, class_=None if row.role == "plain" else row.role)


def _cell(cell: Cell) -> Iterator[str]:
    if cell.share is not None:
        width = f"width:{100 * min(max(cell.share, 0), 1):.1f}%"
        yield tag("span", tag("i", style=width), class_="bar")
    mark = tag("sup", cell.marks, class_="mark") if cell.marks else ""
    if cell.value is None:
        yield tag("span", cell.text, class_="label") if 0 < len(cell.text) <= 20 else cell.text
        yield mark
    else:
        text = EXPONENT.sub(r"\1&times;10<sup>\2</sup>", join(cell.text))
        text = re.sub(r"-(?=\d|inf)", "&minus;", text)
        value, _, spread = text.partition(" ± ")
        if spread:
            yield join(tag("span", Html(value)), " ")
            yield tag("span", Html(f"± {spread}"), mark, class_="spread")
        else:
            yield tag("span", Html(value), mark)
