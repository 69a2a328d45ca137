"""Colours, and quantities that are shown by them."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass

import numpy as np
from matplotlib import colormaps
from matplotlib.cm import ScalarMappable
from matplotlib.colors import (
    Colormap,
    LinearSegmentedColormap,
    ListedColormap,
    Normalize,
    to_rgba_array,
)

from .._case import Array, Case

_ramp = LinearSegmentedColormap.from_list
SPEEDS = _ramp("speed", ["#1d54b4", "#1f9be0", "#5fd8cd", "#f6d04d", "#e2482d"])
STRESSES = _ramp("stress", ["#7fbdf0", "#8fe0cf", "#fbe06a", "#f2903a", "#e2482d", "#8f1445"])
TENSIONS = _ramp("tension", ["#2f7fd8", "#58c4d8", "#f6d04d", "#ef7f30", "#d4202d"])
STRENGTHS = _ramp("strength", ["#d3dce6", "#5fd0d0", "#2f8fe0", "#7a4fd0"])
THRUSTS = _ramp("thrust", ["#ffd84d", "#f2762e", "#c4202d"])
# Without viridis's darkest blues, which show no relief, and last yellows, which vanish on white.
SHADES = ListedColormap(colormaps["viridis"](np.linspace(0.12, 0.92, 256)))
GROUPS = to_rgba_array(
    ["#ef5b4c", "#3b9be8", "#f5b83d", "#35b597", "#a97bd6", "#8fb944", "#e87fb4", "#9aa3ad"]
)[:, :3]
# No colour bar has it.
NOT_A_NUMBER = np.array([1.0, 0.0, 1.0])
# Of each frame, when a range is chosen.
MOST_SAMPLES = 5000


def grey(level: float) -> Array:
    return np.array([0.97 * level, 0.985 * level, level])


def group_colors(groups: Array) -> Array:
    return np.take(GROUPS, groups, axis=0, mode="wrap")


def magnitudes(values: Array) -> Array:
    """[N]: scalars as they are, and the lengths of vectors."""
    return values if values.ndim == 1 else np.hypot.reduce(values.astype(float), axis=1)


@dataclass
class Quantity:
    """A number for each element of a set, on one scale through all frames."""

    label: str
    read: Callable[[int], Array]
    colormap: Colormap
    from_zero: bool = True
    low: float = 0.0
    high: float = 1.0
    # Which ends of the colour bar are exceeded, in Matplotlib's words.
    extend: str = "neither"
    varies: bool = True
    has_nan: bool = False

    def fit(
        self,
        frames: Iterable[int],
        ends: tuple[float, float] | None = None,
        doubted: Collection[int] = (),
    ) -> None:
        """Chooses the range. Outliers and `doubted` frames must not leave all in one colour."""
        samples, least, most = [np.zeros(0)], np.inf, -np.inf
        for frame in frames:
            values = self.read(frame)
            self.has_nan |= bool(np.isnan(values).any())
            values = values[np.isfinite(values)].astype(float)
            least, most = values.min(initial=least), values.max(initial=most)
            if frame not in doubted:
                samples.append(values[:: len(values) // MOST_SAMPLES + 1].copy())
        pooled = np.concatenate(samples)
        low, high = np.quantile(pooled, [0.005, 0.995]) if len(pooled) else (0.0, 0.0)
        if np.isfinite(most) and most - least < 1.3 * (high - low):
            low, high = least, most
        self.varies = ends is not None or most - least > 1e-6 * max(abs(most), abs(least))
        low = min(low, 0.0) if self.from_zero else low
        high = high if high > low else most if most > low else low + (abs(low) or 1.0)
        self.low, self.high = ends or (float(low), float(high))
        beyond = int(least < self.low) + 2 * int(most > self.high)
        self.extend = ["neither", "min", "max", "both"][beyond]

    def shares(self, frame: int) -> Array:
        """From 0 to 1 along the range."""
        return np.asarray(np.nan_to_num(self._shares(frame)))

    def paint(self, frame: int) -> Array:
        """[N, 3]"""
        shares = self._shares(frame)
        return np.where(np.isnan(shares)[..., None], NOT_A_NUMBER, self.colormap(shares)[..., :3])

    def scale(self) -> ScalarMappable:
        return ScalarMappable(Normalize(self.low, self.high), self.colormap)

    def _shares(self, frame: int) -> Array:
        values = self.read(frame).astype(float)
        return np.asarray(((values - self.low) / (self.high - self.low)).clip(0, 1))


def stored(
    case: Case, name: str, label: str, colormap: Colormap, from_zero: bool = True
) -> Quantity | None:
    """A field or a constant, "<set>/<name>", if it was written."""
    section = "fields" if name in case.fields else "constants"
    if section == "constants" and name not in case.constants:
        return None
    read = reader(case, name)
    unit = case._unit(f"{section}/{name}")
    label += f" [{pretty(unit)}]" if unit not in ("", "1") else ""
    return Quantity(label, lambda frame: magnitudes(read(frame)), colormap, from_zero)


def reader(case: Case, name: str) -> Callable[[int], Array]:
    """Gives a field's frames, or a constant for every frame."""
    if name in case.fields:
        return case.fields[name].__getitem__
    constant = case.constants[name]
    return lambda frame: constant


def pretty(unit: str) -> str:
    for power, raised in zip("234", "²³⁴", strict=True):
        unit = unit.replace(f"^{power}", raised)
    return unit
