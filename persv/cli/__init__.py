"""The `persv` command. Commands import what they need when they run, so that `--help` answers at once."""

import atexit
import gc
import io
import os
import signal
import sys
from pathlib import Path
from typing import Any

import click

from persv.cli import (
    accuracy,
    admin,
    alarms,
    audit,
    doctor,
    doors,
    keeping,
    lab,
    operators,
    people,
    rules,
    serve,
    site,
    train,
    upkeep,
    verify,
    visits,
    voices,
)
from persv.cli.sections import Sections
from persv.errors import PersvError
from persv.formats.text import printable

BLAS_THREAD_SETTINGS = ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
OBJECTS_PER_COLLECTION = 50_000
SIGNALLED = 128  # plus the signal, as a shell reports it. Exit code 1 would read as a refusal or an altered trail.


class _Failure(click.ClickException):
    exit_code = 2


class _Commands(Sections):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            try:
                return super().invoke(ctx)
            finally:
                _flush_output()
        except PersvError as error:
            raise _Failure(printable(str(error))) from error
        except (KeyboardInterrupt, click.Abort):
            raise SystemExit(SIGNALLED + signal.SIGINT) from None
        except BrokenPipeError:
            raise SystemExit(SIGNALLED + signal.SIGPIPE) from None
        except OSError as error:
            raise _Failure(printable(str(error))) from error


def _flush_output() -> None:
    try:
        if sys.stdout:
            sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python would try again as it exits
        raise


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.option(
    "--site",
    "folder",
    type=click.Path(path_type=Path, file_okay=False),
    envvar="PERSV_SITE",
    help="The site's folder. Default: $PERSV_SITE, or else persv in your data folder.",
)
@click.option(
    "--operator",
    metavar="NAME",
    envvar="PERSV_OPERATOR",
    help="Sign in, so that changes are recorded under this name. Default: $PERSV_OPERATOR. The password is "
    "$PERSV_PASSWORD, or is asked for.",
)
@click.version_option(package_name="persv")
@click.pass_context
def main(ctx: click.Context, folder: Path | None, operator: str | None) -> None:
    """Voice access control for a door kiosk or a telephone line."""
    # An attempt's matrices are small: more threads would cost CPU and save no time.
    for setting in BLAS_THREAD_SETTINGS:
        os.environ.setdefault(setting, "1")
    # Imports make many objects that last. Searching them for garbage, and again at exit, would slow every command.
    gc.set_threshold(OBJECTS_PER_COLLECTION)
    atexit.register(gc.freeze)
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")  # looking for them reads every package's metadata
    if isinstance(sys.stdout, io.TextIOWrapper):  # a name that the locale cannot spell must not end a list
        sys.stdout.reconfigure(errors="backslashreplace")
    ctx.obj = folder


main.add_section("Start", visits.demo, site.init)
main.add_section("Run", admin.admin, visits.kiosk, serve.serve, visits.call)
main.add_section("People and rules", people.people, voices.enrol, rules.groups, rules.schedules, rules.holidays)
main.add_section("Day to day", doors.doors, doors.lockdown, doors.lockouts, alarms.alarms, audit.audit)
main.add_section("Keep safe", keeping.backup, keeping.restore, keeping.move)
main.add_section("Upkeep", doctor.doctor, operators.operators, accuracy.accuracy, upkeep.tidy, upkeep.clock_commands)
main.add_section("Recordings and models", verify.verify, lab.transcribe, train.train, lab.evaluate)
