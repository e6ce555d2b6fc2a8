"""Progress of a long job, on standard error."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, TypeVar

import rich.progress
from rich.console import Console

T = TypeVar("T")


def track(items: Sequence[T], description: str, *, lasting: bool = True) -> Iterable[T]:
    """Yield the items under a bar in a terminal. A lasting bar stays when it is full, and is one line in a log."""
    console = Console(stderr=True)
    if console.is_terminal:
        return rich.progress.track(items, f"{description:<28}", console=console, transient=not lasting)
    if lasting:
        console.out(description, highlight=False)
    return items


def progress_bar(description: str) -> Callable[[Sequence[Any]], Iterable[Any]]:
    """`track` for a job of one stage, which leaves no trace."""
    return partial(track, description=description, lasting=False)
