"""Progress of a long job, on standard error. It shows only in a terminal, and goes when the job is done."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from rich.console import Console
from rich.progress import track


def progress_bar(description: str) -> Callable[[Sequence[Any]], Iterable[Any]]:
    console = Console(stderr=True)
    return lambda items: track(items, description, console=console, transient=True, disable=not console.is_terminal)
