"""Commands that give out enrolment codes, PINs and pass codes, and take them back."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from persv import clock
from persv.access.credentials import Kind
from persv.cli.inputs import file_or_stdout, moment, new_secret, people_argument
from persv.cli.output import print_list, remark, say
from persv.cli.site import json_option, open_office
from persv.formats.text import counted

LASTING_KINDS = [kind.value for kind in Kind if kind is not Kind.ENROLMENT]


def _recipients(command: Callable[..., None]) -> Callable[..., None]:
    for option in (
        json_option,
        click.option("--out", metavar="FILE", type=click.Path(path_type=Path), help="Write the list as private CSV."),
        click.option("--until", metavar="DATE", help="The last day that it works, or a date and time."),
        click.option("--again", is_flag=True, help="With --all: also those who hold one, which then stops working."),
        click.option("--group", metavar="NAME", help="With --all: only its members."),
        click.option("--all", "everyone", is_flag=True, help="For everyone who needs one and has none."),
        click.argument("person_ids", metavar="[ID]...", nargs=-1),
    ):
        command = option(command)
    return command


@click.command()
@_recipients
@click.option("--replace", "replace_voice", is_flag=True, help="Let the code replace the voice of someone enrolled.")
def invite(**options: Any) -> None:
    """Give out the codes with which people enrol themselves.

    Each works once, at a kiosk or on the enrolment line, and by default for a week. It cannot be shown again.
    """
    _give_out(Kind.ENROLMENT, **options)


@click.command()
@click.argument("kind", metavar="pin|duress|pass", type=click.Choice(LASTING_KINDS, case_sensitive=False))
@_recipients
@click.option("--choose", is_flag=True, help="Type it in, or pipe it in, in place of a random one.")
def issue(kind: str, **options: Any) -> None:
    """Give out PINs, duress PINs or pass codes.

    A PIN goes with the voice, and a pass code stands in for it. A duress PIN works as either, and raises a silent
    alarm. A new one replaces the old, and cannot be shown again.
    """
    _give_out(Kind(kind), **options)


@click.command()
@click.argument("kind", metavar="pin|duress|pass|enrolment", type=click.Choice([kind.value for kind in Kind], False))
@people_argument
def revoke(kind: str, person_ids: tuple[str, ...]) -> None:
    """Take back a PIN or a code."""
    office = open_office()
    with office.site.store.transaction():
        for person_id in dict.fromkeys(person_ids):
            office.credentials.revoke(person_id, Kind(kind))
    say(f"Revoked the {Kind(kind).label} of {', '.join(person_ids)}.")


def _give_out(
    kind: Kind,
    person_ids: tuple[str, ...],
    everyone: bool,
    group: str | None,
    again: bool,
    until: str | None,
    out: Path | None,
    as_json: bool,
    replace_voice: bool = False,
    choose: bool = False,
) -> None:
    if everyone == bool(person_ids):
        raise click.UsageError("give either IDs or --all")
    if (group or again) and not everyone:
        raise click.UsageError("--group and --again go with --all")
    if choose and (len(person_ids) != 1 or out or as_json):
        raise click.UsageError("--choose goes with one ID, and prints no list; the secret is asked for afterwards")
    if out and as_json:
        raise click.UsageError("give either --out or --json")
    office = open_office()
    desk, zone = office.credentials, office.site.settings.zone
    looks_chosen = kind is not Kind.ENROLMENT and len(person_ids) == 2 and person_ids[1].isdigit()
    if looks_chosen and not office.site.store.people.find(person_ids[1]):
        raise click.UsageError("the last number is nobody's ID. If it is a secret, give a chosen one with --choose")
    expires_at = desk.expiry(kind, moment(until, zone, "--until"))
    people = (
        desk.lacking(kind, group, again) if everyone else office.site.store.people.get_all(dict.fromkeys(person_ids))
    )
    if choose:
        desk.issue(people[0].id, kind, new_secret(kind.label), expires_at)
        say(f"The {kind.label} of {people[0].id} is set.")
    elif out and people:
        desk.hand_out(file_or_stdout(out), people, kind, expires_at, replace_voice)
        if file_or_stdout(out):
            say(f"Wrote {counted(len(people), kind.label)} to {out}. Delete it once they are handed out.")
    else:
        secrets = desk.issue_all([person.id for person in people], kind, expires_at, replace_voice)
        last_day = clock.show_moment(expires_at, zone, end_of_day=True) or "revoked"
        print_list(
            people,
            as_json,
            lambda each: (
                {"id": each.id, "name": each.name, "keypad": each.keypad, "code": secrets[each.id]}
                | {"kind": kind, "expires_at": expires_at}
            ),
            "ID KEYPAD CODE UNTIL NAME",
            lambda each: [each.id, each.keypad, secrets[each.id], last_day, each.name],
            f"Nobody needs a new {kind.label}.",
        )
        if people and not as_json:
            remark("Note these now: they cannot be shown again.")
