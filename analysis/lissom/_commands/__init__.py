"""The commands of `lissom-view`.

Every module here has `register(commands)`, which adds its parsers, each with
`set_defaults(act=function)`. The function takes the parsed options. For bad input it raises
RunError or calls `options.parser.error`. It imports Matplotlib itself, so that `--help` is quick.
"""

import argparse
import math
from collections.abc import Callable
from typing import Any, TypeAlias

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"


def within(kind: Callable[[str], Any], low: float, high: float = math.inf) -> Callable[[str], Any]:
    """The type of an option that lies in [low, high)."""

    def number(text: str) -> Any:
        if not low <= kind(text) < high:
            raise argparse.ArgumentTypeError(f"{text} is not in [{low:g}, {high:g})")
        return kind(text)

    return number
