"""A case's contact sheet, for use from Python."""

import io

from ._case import Case


def contact_sheet(
    case: Case, frames: list[int] | None = None, *, title: str = "", width: int = 1500
) -> bytes:
    """A PNG, `width` pixels wide, of these frames or of six evenly spaced ones.

    A training shows its learning curves, and a case without positions its series. Raises RunError
    if the case has nothing to draw.
    """
    from ._render.pictures import Order, sheet_of

    picture = io.BytesIO()
    sheet_of(case, frames, Order(title, width)).save(picture, format="png")
    return picture.getvalue()
