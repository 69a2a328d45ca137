"""The numbers, charts and escapes of reports, apart from any run."""

import re
from pathlib import Path
from types import SimpleNamespace
from xml.etree import ElementTree

import numpy as np
import pytest

from lissom._report.chart import draw_chart
from lissom._report.config import abridged, case_count, parse
from lissom._report.curves import curve_blocks
from lissom._report.document import Chart, Line, Table
from lissom._report.latex import escape
from lissom._report.study import Experiment, Study
from lissom._report.wording import figure


@pytest.mark.parametrize(
    ("value", "spread", "text"),
    [
        (26740.4, None, "26,740"),
        (9999.7, None, "10,000"),
        (-0.000123456, None, "-0.0001235"),
        (3.2e-7, None, "3.2e-7"),
        (123456789.0, None, "1.235e8"),
        (-0.0, None, "0"),
        (0.271828, 0.0412, "0.272 ± 0.041"),
        (0.9, 0.0022, "0.9000 ± 0.0022"),
        (3.21e-9, 2e-10, "3.21e-9 ± 2e-10"),
        (20.0, 0.0, "20 ± 0"),
        (float("inf"), float("nan"), "inf"),
    ],
)
def test_figures_keep_the_digits_that_count(value, spread, text):
    assert figure(value, spread).text == text


def drawn(chart):
    """The points of the first line, and the places of the labels along and up the axes."""
    svg = ElementTree.fromstring(draw_chart(chart))
    path = next(p for p in svg.iter("path") if p.get("class").startswith("line"))
    points = np.array(re.findall(r"([\d.]+),([\d.]+)", path.get("d")), dtype=float)
    texts = list(svg.iter("text"))
    along = {t.text: float(t.get("x", 0)) for t in texts if t.get("text-anchor") == "middle"}
    up = {t.text: float(t.get("y")) - 3 for t in texts if t.get("text-anchor") == "end"}
    return points, along, up


def test_points_lie_at_their_ticks():
    line = Line("", np.array([0.0, 40, 100]), np.array([1, 0.01, 1e-4]))
    points, along, up = drawn(Chart("", "x", "y", [line], log_y=True))
    expected = [(along[x], up[y]) for x, y in [("0", "1"), ("40", "0.01"), ("100", "0.0001")]]
    np.testing.assert_allclose(points, expected, atol=0.11)
    assert up["1"] < up["0.01"]


def test_a_long_line_is_thinned_and_keeps_its_spike():
    y = np.zeros(1_000_000)
    y[654_321] = 10
    points, _, up = drawn(Chart("", "x", "y", [Line("", np.arange(len(y)), y)]))
    assert len(points) < 300
    assert points[:, 1].min() == pytest.approx(up["10"], abs=0.11)


@pytest.mark.parametrize("log", [False, True])
@pytest.mark.parametrize(
    "y", [[], [np.nan] * 2, [0, 0], [1, 1 + 1e-15], [-1, np.inf, 2], [1e-320, 0], [-1e308, 1e308]]
)
def test_a_chart_of_odd_values_is_still_well_formed(y, log):
    line = Line("a < b", np.arange(len(y)), np.array(y, dtype=float))
    markup = draw_chart(Chart("", "x", "y", [line], log_y=log))
    assert "nan" not in markup
    assert "inf" not in markup
    assert ElementTree.fromstring(markup).find("div/span/i").tail == "a < b"


def test_learning_curves_are_means_over_the_seeds_of_each_setting():
    config = {"kind": "x", "sweep": {"grid": {"model": ["a", "b"], "seed": ["0", "1"]}}}
    results = {
        "case": np.arange(4),
        "status": np.array(["ok"] * 4, dtype=object),
        "model": np.array(list("aabb"), dtype=object),
        "seed": np.array([0, 1, 0, 1]),
    }
    experiment = Experiment("x", Path(), config, "finished", results=results)
    decay = np.array([100.0, 10, 1])
    experiment.run = [
        SimpleNamespace(
            status="ok", history={"update": np.arange(1, 4), "rate": decay, "n/loss": k * decay}
        )
        for k in (1, 3, 10, 20)
    ]
    _, (chart,) = curve_blocks(Study(Path(), config, "", {}, [experiment]))
    assert (chart.x_label, chart.y_label, chart.log_y) == ("update", "loss", True)
    assert [line.label for line in chart.lines] == ["a", "b"]
    np.testing.assert_allclose([line.y for line in chart.lines], [2 * decay, 15 * decay])
    np.testing.assert_allclose(chart.lines[1].band, [10 * decay, 20 * decay])


def test_a_long_list_of_cases_is_counted_without_being_parsed():
    def config(last):
        cases = "".join(f"    - {{rate: {k}}}\n" for k in [*range(9999), last])
        return abridged(f"kind: x\nsweep:\n  cases:\n{cases}  samples: 3\nseed: 0\n")

    assert len(config(1)) < 20_000
    assert case_count(parse(config(1), Path())) == 30_000
    assert config(1) != config(2)


def test_a_wide_table_is_split_with_its_labels_and_loses_no_column():
    table = Table("wide", ["name", *"abcde"])
    table.add("row", *"12345")
    parts = [[cell.text for cell in part.rows[0].cells] for part in table.split(3)]
    assert parts == [["row", "1", "2"], ["row", "3", "4", "5"]]


def test_latex_gets_no_ligature_argument_or_paragraph_from_text():
    assert escape("[a] --b\n\nc") == "{[}a] -{}-b c"
    assert escape("Γ é") == r"$\Gamma$ é"
    assert "U+4E2D" in escape("中")
