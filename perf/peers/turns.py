"""Timing several programs fairly."""

from collections.abc import Callable
from typing import Protocol, TypeVar


class Timed(Protocol):
    @property
    def rate(self) -> float: ...


Run = TypeVar("Run", bound=Timed)


def fastest(repeats: int, *contenders: Callable[[], Run]) -> list[Run]:
    """They take turns, so that a busy spell of the machine does not fall on one alone."""
    rounds = [[run() for run in contenders] for _ in range(repeats)]
    return [max(runs, key=lambda run: run.rate) for runs in zip(*rounds, strict=True)]
