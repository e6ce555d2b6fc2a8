"""The `persv` command. Commands import what they need when they run, so that `--help` answers at once."""

import atexit
import gc
import os
from pathlib import Path
from typing import Any

import click

from persv.cli import accuracy, lab, site, train, verify, visits, voices
from persv.errors import PersvError
from persv.text import printable

BLAS_THREAD_SETTINGS = ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
OBJECTS_PER_COLLECTION = 50_000


class _Failure(click.ClickException):
    exit_code = 2


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except PersvError as error:
            raise _Failure(printable(str(error))) from error


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.option(
    "--site",
    "folder",
    type=click.Path(path_type=Path, file_okay=False),
    envvar="PERSV_SITE",
    help="The site's folder. Default: $PERSV_SITE, or else persv in your data folder.",
)
@click.version_option(package_name="persv")
@click.pass_context
def main(ctx: click.Context, folder: Path | None) -> None:
    """Voice access control for a door kiosk or a telephone line."""
    # An attempt's matrices are small: more threads would cost CPU and save no time.
    for setting in BLAS_THREAD_SETTINGS:
        os.environ.setdefault(setting, "1")
    # Imports make many objects that last. Searching them for garbage, and again at exit, would slow every command.
    gc.set_threshold(OBJECTS_PER_COLLECTION)
    atexit.register(gc.freeze)
    ctx.obj = folder


for command in (
    *(site.init, site.people, voices.enrol, verify.verify, accuracy.accuracy),
    *(visits.demo, visits.call, visits.kiosk),
    *(train.train, lab.evaluate, lab.transcribe),
):
    main.add_command(command)
