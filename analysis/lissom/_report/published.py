"""A pipeline's results beside the published ones, laid out as a paper would."""

from collections import Counter
from dataclasses import replace

from .cells import TIME, Result
from .document import Block, Cell, Row, Table
from .study import Study
from .wording import as_real, figure

# A grid with more columns is turned on its side, if that makes it narrower.
MOST_COLUMNS = 8
# More cells than this are left to table.csv.
MOST_RESULTS = 3000


def result_blocks(study: Study, results: list[Result]) -> list[Block]:
    """A grid for each metric that fills one, and a list of the rest."""
    shown = results[:MOST_RESULTS]
    meanings = study.wishes.get("metrics", {})
    grids = [grid for own in _by_metric(shown) for grid in _find_grids(own)]
    in_grids = {id(result) for grid in grids for result in grid}
    tables = [(grid, _grid(grid, meanings)) for grid in grids]
    if rest := [result for result in shown if id(result) not in in_grids]:
        leads = rest[0] is shown[0] or not grids
        table = _list(rest, meanings, "Results" if leads else "Other results")
        tables.insert(0 if leads else len(tables), (rest, table))
    for own, table in tables:
        table.caption = " ".join(filter(None, [table.caption, _basis(study, own)]))
    blocks: list[Block] = [table for _, table in tables]
    if len(results) > len(shown):
        blocks.append(f"These are the first {len(shown):,} of {len(results):,} cells of table.csv.")
    return blocks


def _by_metric(results: list[Result]) -> list[list[Result]]:
    groups: dict[str, list[Result]] = {}
    for result in results:
        groups.setdefault(result.metric, []).append(result)
    return list(groups.values())


def _find_grids(results: list[Result]) -> list[list[Result]]:
    """Cells that share rows or columns belong together. A lone row joins the grid of its metric."""
    places = Counter((result.row, result.column) for result in results)
    results = [result for result in results if places[result.row, result.column] == 1]
    families: list[set[tuple[str, str]]] = []
    for result in results:
        family = {("row", result.row), ("column", result.column)}
        related = [other for other in families if other & family]
        families = [other for other in families if not other & family] + [family.union(*related)]
    groups = [[r for r in results if ("row", r.row) in family] for family in families]
    grids = [group for group in groups if len(group) >= 6 and min(_shape(group)) >= 2]
    for group in groups:
        if grids and len(group) >= 3 and min(_shape(group)) == 1:
            joined = {id(result) for result in grids[0] + group}
            grids[0] = [result for result in results if id(result) in joined]
    return grids


def _shape(results: list[Result]) -> tuple[int, int]:
    return len({result.row for result in results}), len({result.column for result in results})


def _basis(study: Study, results: list[Result]) -> str:
    """What a table must say even when it is copied out alone."""
    counts = {len(result.means) for result in results if result.means}
    seeds = "One seed." if counts else ""
    if several := sorted(counts - {1}):
        over = str(several[0]) + (f" to {several[-1]}" if len(several) > 1 else "")
        seeds = f"Mean ± standard deviation over {over} seeds"
        seeds += "; a value without ± is from one." if 1 in counts else "."
    return f"{seeds} Budget: {study.config['budget']}.".strip()


def _ours(result: Result, digits: int = 4) -> Cell:
    if not result.means:
        return Cell(result.absence)
    # Further digits of a time, or of what is all but zero, are noise.
    is_rough = result.metric.startswith(TIME) or abs(result.mean) < 1e-9
    return figure(result.mean, result.spread, 2 if is_rough else digits)


def _published(result: Result) -> Cell:
    return Cell() if result.published is None else figure(result.published, digits=10)


def _marks(table: Table, notes: list[str]) -> str:
    return ",".join(sorted(table.mark(note) for note in notes))


def _shared_notes(results: list[Result]) -> list[str]:
    return [note for note in results[0].notes if all(note in other.notes for other in results)]


def _sentence(text: str) -> str:
    return text if not text or text.endswith((".", "!", "?")) else text + "."


def _shared_key(labels: list[str]) -> str:
    """Empty unless all are numbers of one swept key."""
    parts = [label.partition(" = ") for label in labels]
    is_shared = all(key == parts[0][0] and as_real(value) is not None for key, _, value in parts)
    return parts[0][0] if is_shared else ""


def _in_order(labels: list[str]) -> list[str]:
    labels = list(dict.fromkeys(labels))
    if _shared_key(labels):
        labels.sort(key=lambda label: float(label.partition(" = ")[2]))
    return labels


def _grid(results: list[Result], meanings: dict[str, str]) -> Table:
    height, width = _shape(results)
    if width > MOST_COLUMNS and height < width:
        results = [replace(result, row=result.column, column=result.row) for result in results]
    columns = _in_order([result.column for result in results])
    has_parts = any(result.published is not None or result.beside for result in results)
    everywhere = _shared_notes(results)
    metric = results[0].metric
    remarks = [f"Note: {note}" if note[:1].islower() else note for note in everywhere]
    caption = " ".join(map(_sentence, filter(None, [meanings.get(metric), *remarks])))
    labels = [""] * (1 + has_parts)
    names = columns
    if key := _shared_key(columns):
        labels[-1], names = f"{key}:", [column.partition(" = ")[2] for column in columns]
    table = Table(metric, labels + names, caption=caption, labels=len(labels))

    for name in _in_order([result.row for result in results]):
        own = {result.column: result for result in results if result.row == name}
        in_row = _shared_notes(list(own.values()))
        label = Cell(name, marks=_marks(table, [n for n in in_row if n not in everywhere]))
        ours = {
            column: replace(_ours(r), marks=_marks(table, [n for n in r.notes if n not in in_row]))
            for column, r in own.items()
        }

        def spread_out(cells: dict[str, Cell]) -> list[Cell]:
            return [cells.get(column, Cell()) for column in columns]

        table.rows.append(Row([label, *[Cell("ours")] * has_parts, *spread_out(ours)]))
        if any(result.published is not None for result in own.values()):
            theirs = spread_out({column: _published(r) for column, r in own.items()})
            table.rows.append(Row([Cell(), Cell("published"), *theirs], "published"))
        for other in dict.fromkeys(other for result in own.values() for other in result.beside):
            values = {c: figure(r.beside[other]) for c, r in own.items() if other in r.beside}
            table.rows.append(Row([Cell(), Cell(other), *spread_out(values)], "aside"))
    return table


def _list(results: list[Result], meanings: dict[str, str], title: str) -> Table:
    has_published = any(result.published is not None for result in results)
    has_beside = any(result.beside for result in results)
    header = ["", "", "Metric", "Ours", *["Published"] * has_published, *["Beside"] * has_beside]
    table = Table(title, header, labels=3)
    above = None
    for result in results:
        meaning = (
            [f"{result.metric}: {meanings[result.metric]}"] if result.metric in meanings else []
        )
        beside = ", ".join(f"{name} {figure(value).text}" for name, value in result.beside.items())
        table.add(
            "" if result.row == above else result.row,
            result.column,
            Cell(result.metric, marks=_marks(table, meaning)),
            replace(_ours(result, 6), marks=_marks(table, result.notes)),
            *[_published(result)] * has_published,
            *[beside] * has_beside,
        )
        above = result.row
    return table
