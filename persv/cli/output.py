"""What the office's commands print. Nothing that a user has typed can steer the terminal."""

import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TypeVar

import click

from persv.cli.site import columns
from persv.formats.json_text import write_json_list
from persv.formats.text import printable

T = TypeVar("T")


def say(text: str) -> None:
    click.echo(printable(text))


def remark(text: str) -> None:
    """Something that is no part of the result."""
    click.echo(printable(text), err=True)


def print_list(
    items: Sequence[T],
    as_json: bool,
    describe: Callable[[T], Mapping[str, object]],
    header: str,
    cells: Callable[[T], Sequence[str]],
    if_empty: str,
) -> None:
    if as_json:
        write_json_list(sys.stdout, map(describe, items))
    elif items:
        click.echo(columns([header.split(), *map(cells, items)]))
    else:
        remark(if_empty)


@contextmanager
def progress(label: str) -> Iterator[Callable[[int], None]]:
    """Counts records on a terminal's standard error, and leaves no trace."""
    done = 0

    def advance(records: int) -> None:
        nonlocal done
        done += records
        if sys.stderr.isatty():
            click.echo(f"\r{label}: {done:,} records", err=True, nl=False)

    try:
        yield advance
    finally:
        if done and sys.stderr.isatty():
            click.echo("\r\x1b[K", err=True, nl=False)
