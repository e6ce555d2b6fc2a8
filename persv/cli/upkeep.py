"""Commands that apply retention limits, and vouch for the clock."""

import click

from persv import clock
from persv.cli.output import say
from persv.cli.site import columns, json_option, open_office
from persv.formats.json_text import to_json
from persv.formats.text import counted


@click.command()
@click.option("--yes", is_flag=True, help="Erase it.")
@json_option
def tidy(yes: bool, as_json: bool) -> None:
    """Show what is past its retention limit, or erase it.

    A running kiosk or telephone server does this by itself, unless the clock seems to have jumped.
    """
    from persv.store import retention

    office = open_office()
    store, settings = office.site.store, office.site.settings
    if yes:
        due = retention.tidy(store, settings.retention, office.operator)
    else:
        due = retention.overdue(store, settings.retention)
        store.erasures.finish()
    if as_json:
        say(to_json({"erased": yes, **vars(due)}))
        return
    if due.voices:
        say(columns([("ID", "VOICE"), *due.voices.items()]))
    what = f"{counted(len(due.voices), 'voice')} and {counted(due.records, 'audit record')}"
    now = clock.show_moment(clock.now(), settings.zone)
    preview = f"Past their limit: {what}. If it is really {now}, run `persv tidy --yes` to erase them."
    say("Nothing is past its retention limit." if not due else f"Erased {what}." if yes else preview)


@click.group("clock")
def clock_commands() -> None:
    """Confirm the time, after the clock has been put back."""


@clock_commands.command()
def accept() -> None:
    """Say that the clock is right now, though records show later times.

    Until then, schedules and dates admit nobody.
    """
    office = open_office()
    office.rules.accept_clock()
    say(f"The time is taken to be {clock.show_second(clock.now(), office.site.settings.zone)}.")
