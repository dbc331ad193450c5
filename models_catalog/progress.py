"""How long work reports where it is, to a terminal or to a job record."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Protocol


class Progress(Protocol):
    def __call__(self, step: str, done: int = 0, total: int | None = None) -> None:
        """Note that `done` of `total` units of `step` are finished. Raises to cancel the work."""


def silent(step: str, done: int = 0, total: int | None = None) -> None:
    """Report nowhere."""


@contextmanager
def terminal_progress() -> Iterator[Progress]:
    """Show a bar on standard error, or a line per step where that is not a terminal."""
    from rich.console import Console
    from rich.progress import Progress as Bars

    console = Console(stderr=True)
    bars = Bars(
        console=console, transient=True, redirect_stdout=False, disable=not console.is_terminal
    )
    current = ""

    def report(step: str, done: int = 0, total: int | None = None) -> None:
        nonlocal current
        if step != current:
            current = step
            for bar in bars.task_ids:
                bars.remove_task(bar)
            bars.add_task(step, total=total)
            if not console.is_terminal:
                console.out(f"{step}…", highlight=False)
        bars.update(bars.task_ids[0], completed=done, total=total)

    with bars:
        yield report
