"""Charts as inline SVG, of a few kilobytes however long their lines are."""

import math
from collections.abc import Iterator

import numpy as np

from .._case import Array
from .document import Chart, Line
from .markup import Html, tag
from .wording import number, shortened

WIDTH, HEIGHT = 330, 215
LEFT, RIGHT, TOP, BOTTOM = 64, WIDTH - 14, 8, HEIGHT - 36
# Okabe and Ito's, which colour-blind readers can tell apart; grey stands in for their yellow.
PALETTE = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#222", "#56b4e9", "#888"]
MOST_POINTS = 240
# Beyond this, the range of an axis would overflow.
LARGEST = 1e300


def is_wide(values: Array, ratio: float) -> bool:
    """Whether they suit a logarithmic axis."""
    finite = values[np.isfinite(values)]
    return bool(len(finite) and finite.min() > 0 and finite.max() / ratio >= finite.min())


class Axis:
    def __init__(self, values: Array, log: bool, start: float, end: float, pad: float) -> None:
        self._log, self._start, self._end = log, start, end
        scaled = self._scaled(values)
        scaled = scaled[np.isfinite(scaled)]
        low, high = (float(scaled.min()), float(scaled.max())) if len(scaled) else (0.0, 1.0)
        margin = pad * (high - low)
        if high - low <= max(1e-9 * abs(high), 1 / LARGEST):
            margin = 0.5 if log else max(abs(high) / 10, 1e-30) if high else 1
        self._low = 0 if low == 0 < high and not log else low - margin
        self._high = high + margin

    def _scaled(self, values: Array) -> Array:
        values = np.where(np.abs(values) < LARGEST, values, np.nan)
        return np.log10(np.where(values > 0, values, np.nan)) if self._log else values

    def place(self, values: Array) -> Array:
        share = (self._scaled(values) - self._low) / (self._high - self._low)
        return np.asarray(self._start + share * (self._end - self._start))

    def ticks(self) -> list[float]:
        low, high = self._low, self._high
        if self._log and high - low > 0.7:
            powers = range(math.floor(low), math.ceil(high) + 1)
            stride = math.ceil((high - low) / 6)
            factors = (1, 2, 5) if high - low < 1.7 else (1, 3) if high - low < 2.7 else (1,)
            ticks = [k * 10.0**p for p in powers if p % stride == 0 and p < 300 for k in factors]
            return [tick for tick in ticks if tick and low <= math.log10(tick) <= high]
        if self._log:
            low, high = 10**low, 10**high
        rough = (high - low) / 6.5
        unit = 10.0 ** math.floor(math.log10(rough))
        step = next(k * unit for k in (1, 2, 5, 10) if k * unit >= rough)
        return [k * step for k in range(math.ceil(low / step), math.floor(high / step + 1e-9) + 1)]


def _labels(ticks: list[float]) -> list[str]:
    """With as few digits as say where each tick is."""
    return [number(float(f"{tick:.12g}"), 12) for tick in ticks]


def _thinned(y: Array) -> Array:
    """The points to keep: each stretch's lowest and highest, so that no spike is lost."""
    if len(y) <= MOST_POINTS:
        return np.arange(len(y))
    kept = [0, len(y) - 1]
    for part in np.array_split(np.arange(len(y)), MOST_POINTS // 2):
        own = np.where(np.isnan(y[part]), -np.inf, y[part])
        kept += [part[own.argmin()], part[own.argmax()]]
    return np.unique(kept)


def _path(x: Array, y: Array) -> str:
    """With a gap wherever a value is missing."""
    steps, down = [], False
    for across, up in zip(x.tolist(), y.tolist(), strict=True):
        if known := math.isfinite(across + up):
            steps.append(f"{' ' if down else 'M'}{across:.1f},{up:.1f}")
        down = known
    return "".join(steps)


def _color(line: Line, place: int) -> str:
    chosen = place if line.color is None else line.color
    return "#999" if line.style == "guide" else PALETTE[chosen % len(PALETTE)]


def _draw(line: Line, color: str, across: Axis, up: Axis) -> Iterator[Html]:
    kept = _thinned(line.y)
    x, y = across.place(line.x[kept]), up.place(line.y[kept])
    if line.band:
        low, high = (up.place(edge[kept]) for edge in line.band)
        known = np.isfinite(x + low + high)
        outline = np.r_[x[known], x[known][::-1]], np.r_[low[known], high[known][::-1]]
        yield tag("path", d=_path(*outline), fill=color, class_="band")
    if line.style != "dots":
        yield tag("path", d=_path(x, y), stroke=color, class_=f"line {line.style}")
    if line.style in ("dots", "marked") or (len(x) <= 3 and line.style == "solid"):
        for k in np.flatnonzero(np.isfinite(x + y)):
            yield tag("circle", cx=float(x[k]), cy=float(y[k]), r="2.6", fill=color)


def _frame(chart: Chart, across: Axis, up: Axis) -> Iterator[Html]:
    ticks = up.ticks()
    labels = _labels(ticks)
    y_label = chart.y_label
    if max(map(len, labels), default=0) > 7:
        # Too long for the margin: what they share goes into the axis's label.
        if ticks[0] and ticks[-1] - ticks[0] < abs(ticks[0]) / 100:
            y_label += f" less {labels[0]}".replace("less -", "plus ")
            labels = [number(tick - ticks[0], 3) for tick in ticks]
        else:
            labels = [f"{tick:.2e}".replace(".00e", "e").replace("e+0", "e") for tick in ticks]
    for y, label in zip(up.place(np.array(ticks)).tolist(), labels, strict=True):
        yield tag("path", d=f"M{LEFT},{y:.1f}H{RIGHT}", class_="rule")
        yield tag("text", label, x=LEFT - 4, y=y + 3, text_anchor="end")
    ticks = chart.x_ticks or across.ticks()
    ticks = ticks[:: 1 + sum(len(label) + 2 for label in _labels(ticks)) // 48]
    for x, label in zip(across.place(np.array(ticks)).tolist(), _labels(ticks), strict=True):
        yield tag("path", d=f"M{x:.1f},{BOTTOM}v4", class_="edge")
        yield tag("text", label, x=x, y=BOTTOM + 15, text_anchor="middle")
    yield tag("path", d=f"M{LEFT},{BOTTOM}H{RIGHT}", class_="edge")
    middle = (LEFT + RIGHT) / 2
    yield tag("text", shortened(chart.x_label, 45), x=middle, y=HEIGHT - 5, text_anchor="middle")
    turn = f"translate(10,{(TOP + BOTTOM) / 2})rotate(-90)"
    yield tag("text", shortened(y_label, 36), transform=turn, text_anchor="middle")


def draw_chart(chart: Chart) -> Html:
    heights = [edge for line in chart.lines for edge in (line.y, *(line.band or ()))]
    heights.append(np.zeros(int(chart.from_zero)))
    pad = 0.04 if any(line.style in ("marked", "dots") for line in chart.lines) else 0
    across = Axis(
        np.concatenate([[], *(own.x for own in chart.lines)]), chart.log_x, LEFT, RIGHT, pad
    )
    up = Axis(np.concatenate(heights), chart.log_y, BOTTOM, TOP, 0.05)
    parts, legend = list(_frame(chart, across, up)), []
    for place, line in enumerate(chart.lines):
        color = _color(line, place)
        parts += _draw(line, color, across, up)
        if line.label:
            swatch = tag("i", class_=line.style, style=f"border-color:{color}")
            legend.append(tag("span", swatch, line.label))
    about = f"{chart.y_label} against {chart.x_label}"
    svg = tag("svg", *parts, viewBox=f"0 0 {WIDTH} {HEIGHT}", role="img", aria_label=about)
    return tag("figure", tag("figcaption", chart.title), svg, tag("div", *legend, class_="legend"))
