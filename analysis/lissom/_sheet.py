"""A case's contact sheet, for use from Python."""

import io

from ._case import Case


def contact_sheet(
    case: Case, frames: list[int] | None = None, *, title: str = "", width: int = 1500
) -> bytes:
    """A PNG, `width` pixels wide, of these frames or of six evenly spaced ones.

    A training shows its learning curves. Raises RunError if the case has nothing to draw.
    """
    from ._frames import draw_frames
    from ._plot import draw

    figure = draw_frames(case, title, frames, None, None) if frames else draw(case, title)
    picture = io.BytesIO()
    figure.savefig(picture, format="png", dpi=width / figure.get_figwidth())
    return picture.getvalue()
