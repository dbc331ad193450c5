"""The bounds within which the validity benchmark's figures must lie."""

from collections.abc import Callable, Iterable


def rare(rate: float) -> bool:
    return rate <= 0.06


def covers(rate: float) -> bool:
    return 0.93 <= rate <= 0.98


def unbiased(points: float) -> bool:
    return abs(points) < 1


def cell(values: Iterable[float], form: str, holds: Callable[[float], bool]) -> str:
    values = list(values)
    return ", ".join(map(form.format, values)) + " (out of bounds)" * (not all(map(holds, values)))
