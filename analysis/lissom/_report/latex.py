"""The tables of a document as LaTeX, for pdfLaTeX, XeLaTeX or LuaLaTeX."""

import re
import unicodedata
from collections.abc import Iterator

from .document import Cell, Document, Table, letter
from .markup import printable
from .wording import EXPONENT

MOST_COLUMNS = 8
# Characters across the page, at the size of each command.
SIZES = [(r"\small", 100), (r"\footnotesize", 112)]
# A longer table may break across pages, and is no float.
MOST_FLOATING_ROWS = 45
PREAMBLE = r"""\documentclass{article}
% A table that is copied from here needs booktabs. A long one needs longtable, and two passes.
\usepackage{booktabs}
\usepackage{longtable}
\usepackage[T1]{fontenc}
\usepackage[a4paper,margin=15mm]{geometry}
\setlength{\LTcapwidth}{\textwidth}
\setlength{\parindent}{0pt}
\sloppy
\begin{document}"""

SPECIAL = {character: "\\" + character for character in "#$%&_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\textasciigrave{}",
    '"': r"\texttt{\char34}",
    # After \\ or a rule, these would be read as its arguments.
    "[": "{[}",
    "*": "{*}",
    "(": "{(}",
    "\N{MINUS SIGN}": "$-$",
    "≤": r"$\le$",
    "≥": r"$\ge$",
    "≈": r"$\approx$",
}
GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau "
    "upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
)
for _name in GREEK.split():
    _size = "CAPITAL" if _name[0].isupper() else "SMALL"
    _spelled = _name.upper().replace("LAMBDA", "LAMDA")
    SPECIAL[unicodedata.lookup(f"GREEK {_size} LETTER {_spelled}")] = f"$\\{_name}$"
for _digit in range(10):
    SPECIAL["⁰¹²³⁴⁵⁶⁷⁸⁹"[_digit]] = rf"\textsuperscript{{{_digit}}}"
    SPECIAL["₀₁₂₃₄₅₆₇₈₉"[_digit]] = rf"\textsubscript{{{_digit}}}"
# What pdfLaTeX reads as it is, with the T1 encoding.
KNOWN = re.compile(
    r"[ -~\xa1-\xac\xae-\u0125\u0128-\u0137\u0139-\u013e\u0141-\u0148\u014a-\u0165\u0168-\u017e"
    r"\u2013\u2014\u2018\u2019\u201c\u201d\u2026]"
)


def escape(text: str) -> str:
    """On one line. A character that pdfLaTeX lacks appears there as its code."""

    def one(character: str) -> str:
        if character in SPECIAL or KNOWN.match(character):
            return SPECIAL.get(character, character)
        return rf"\ifdefined\Umathcode{{}}{character}\else{{[}}U+{ord(character):04X}]\fi{{}}"

    text = " ".join(printable(unicodedata.normalize("NFC", text)).split())
    return re.sub(r"([-,'])(?=\1)", r"\1{}", "".join(map(one, text)))


def as_latex(document: Document) -> str:
    lines = [PREAMBLE, rf"\section*{{{escape(document.title)}}}"]
    lines += [escape(text) + r"\par\medskip" for text in document.about + document.cautions]
    for place, table in enumerate(document.tables()):
        # LaTeX holds only so many floats that wait for a page.
        lines += [r"\clearpage"] * (place % 12 == 11)
        for number, part in enumerate(_parts(table)):
            lines += ["", *_table(part, continued=number > 0)]
    return "\n".join([*lines, "", r"\end{document}", ""])


def _cell(cell: Cell) -> str:
    text = escape(cell.text)
    if cell.value is not None:
        text = EXPONENT.sub(r"\1$\\times10^{\2}$", text).replace("±", r"$\pm$")
        text = re.sub(r"^-", "$-$", text)
    return text + (rf"\textsuperscript{{{cell.marks}}}" if cell.marks else "")


def _widths(table: Table) -> tuple[list[int], list[int], int]:
    """Each column's characters, the columns whose text may wrap, and the least width of all."""
    columns = range(len(table.header))
    widths = [
        max(len(table.header[k]), *(len(row.cells[k].text) for row in table.rows), 0) + 2
        for k in columns
    ]
    wraps = [k for k in columns if not table.is_numeric(k) and widths[k] > 30]
    return widths, wraps, sum(24 if k in wraps else widths[k] for k in columns)


def _parts(table: Table) -> list[Table]:
    """As few as fit across the page."""
    for most in range(MOST_COLUMNS, 2, -1):
        parts = list(table.split(most))
        if all(_widths(part)[2] <= SIZES[-1][1] for part in parts):
            break
    return parts


def _layout(table: Table) -> tuple[str, list[str]]:
    """The largest type that fits, and the columns. Long text wraps in what room the rest leave."""
    widths, wraps, least = _widths(table)
    size, room = next((size for size in SIZES if least <= size[1]), SIZES[-1])
    kinds = ["r" if table.is_numeric(k) else "l" for k in range(len(widths))]
    spare = max(room - least + 24 * len(wraps), 12) / room
    for k in wraps if sum(widths) > room else []:
        share = spare * widths[k] ** 0.5 / sum(widths[other] ** 0.5 for other in wraps)
        kinds[k] = rf"p{{{0.95 * share:.2f}\linewidth}}"
    return size, kinds


def _table(table: Table, *, continued: bool) -> Iterator[str]:
    size, kinds = _layout(table)
    style = size + r"\setlength{\tabcolsep}{4pt}"
    caption = rf"\caption{{{escape(f'{table.title}. {table.caption}')}}}"
    names = " & ".join(map(escape, table.header))
    head = [r"\toprule", *[names + r" \\", r"\midrule"] * any(table.header)]
    notes = [
        rf"\noindent\textsuperscript{{{letter(number)}}} {escape(note)}\par"
        for number, note in enumerate(table.notes)
    ]
    if continued:
        yield r"\addtocounter{table}{-1}"
    if len(table.rows) <= MOST_FLOATING_ROWS:
        yield from [r"\begin{table}[!htbp]", caption, r"\smallskip\centering" + style]
        yield from [rf"\begin{{tabular}}{{{''.join(kinds)}}}", *head, *_rows(table, kinds)]
        yield from [r"\bottomrule", r"\end{tabular}"]
        yield from [r"\par\smallskip\raggedright", *notes] * bool(notes)
        yield r"\end{table}"
    else:
        yield from [r"\clearpage", r"\begingroup" + style]
        yield from [rf"\begin{{longtable}}{{{''.join(kinds)}}}", caption + r" \\"]
        yield from [*head, r"\endfirsthead", *head, r"\endhead", *_rows(table, kinds)]
        yield from [r"\bottomrule", r"\end{longtable}", *notes, r"\endgroup"]


def _rows(table: Table, kinds: list[str]) -> Iterator[str]:
    for number, row in enumerate(table.rows):
        cells = [_cell(cell) for cell in row.cells]
        if row.role == "published":
            cells = [cell and rf"\textit{{{cell}}}" for cell in cells]
        for k, kind in enumerate(kinds):
            if kind.startswith("p") and cells[k]:
                broken = re.sub(r"(\\_|/)", r"\1\\allowbreak{}", cells[k])
                cells[k] = rf"\raggedright {broken}"
        if number and row.role == "plain" and table.rows[number - 1].role != "plain":
            yield r"\addlinespace"
        # \raggedright redefines \\.
        yield " & ".join(cells) + (r" \tabularnewline" if kinds[-1].startswith("p") else r" \\")
