"""One thing in a picture."""

from dataclasses import dataclass

import numpy as np

from ..._case import Array
from ..colors import Quantity
from ..shapes import Shape

NO_POINTS = np.zeros((0, 3))
# No line or point is drawn thinner than this share of the scene.
LEAST_RADIUS = 0.003


@dataclass(frozen=True)
class Setting:
    """What a layer may know of the whole scene."""

    # The width of what the camera frames.
    size: float
    # The corners of all that is framed in any frame.
    low: Array
    high: Array
    up: Array
    has_smoke: bool
    is_dark: bool


class Layer:
    # Its names for `--sets`. Without any, it always shows.
    sets: tuple[str, ...] = ()
    # Whether the camera frames all of it. Of scenery, it frames what is near.
    is_subject = True
    # Whether its frames can share a picture, in which they are coloured by time.
    leaves_trail = False
    # Whether it is one of the loose sets of a flow, which `plot` shows from two sides.
    is_flow = False
    # How far it reaches beyond its points.
    thickness = 0.0
    quantity: Quantity | None = None
    # The sets by whose fields it can be coloured, and the one that `quantity` is of.
    colorable: tuple[str, ...] = ()
    colored = ""

    def prepare(self, frames: list[int], setting: Setting) -> None:
        """May look at some frames, to choose what stays the same in all."""

    def points(self, frame: int) -> Array:
        """[N, 3], for the camera to frame."""
        return NO_POINTS

    def shapes(self, frame: int, setting: Setting) -> list[Shape]:
        raise NotImplementedError

    def legend(self, setting: Setting) -> dict[str, Array]:
        """The colours that stand for something other than a number."""
        return {}

    def paint(self, frame: int, plain: Array) -> Array:
        return plain if self.quantity is None else self.quantity.paint(frame)
