"""HTML in which text cannot become markup: whatever is not an `Html` is escaped."""

import html
import re

# They would be dropped, shown as boxes, or reverse the text around them.
UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
VOID = ("meta", "img")


class Html(str):
    """Markup that is already safe. Any operation on it gives a plain string again."""


def printable(text: str) -> str:
    return UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def join(*parts: str) -> Html:
    return Html("".join(p if isinstance(p, Html) else html.escape(printable(p)) for p in parts))


def tag(name: str, /, *children: str, **attributes: str | float | None) -> Html:
    """`class_` gives class, and `stroke_width` stroke-width. None leaves an attribute out."""
    start = name
    for key, value in attributes.items():
        if value is not None:
            text = f"{value:.1f}" if isinstance(value, float) else printable(str(value))
            start += f' {key.rstrip("_").replace("_", "-")}="{html.escape(text)}"'
    return Html(f"<{start}>" if name in VOID else f"<{start}>{join(*children)}</{name}>")
