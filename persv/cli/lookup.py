"""Commands that look people up."""

from datetime import datetime, tzinfo
from typing import TYPE_CHECKING

import click

from persv import clock
from persv.access.lockouts import Scope
from persv.access.people import Person
from persv.access.refusals import Refusal
from persv.cli.inputs import dated, person_argument
from persv.cli.output import print_list, say
from persv.cli.site import columns, json_option, open_site
from persv.formats.json_text import to_json
from persv.formats.text import counted
from persv.wording.records import REFUSALS, enrolment_words, explain, outcome

if TYPE_CHECKING:
    from persv.office.directory import Summary

STATES = "active", Refusal.SUSPENDED.value, Refusal.EXPIRED.value, Refusal.NOT_STARTED.value


@click.command("list")
@click.argument("words", metavar="[WORD]...", nargs=-1)
@click.option("--group", metavar="NAME", help="Only its members.")
@click.option("--state", type=click.Choice(STATES, case_sensitive=False))
@click.option("--enrolled/--not-enrolled", default=None, help="Only those with a voice, or without.")
@json_option
def list_people(
    words: tuple[str, ...], group: str | None, state: str | None, enrolled: bool | None, as_json: bool
) -> None:
    """List everyone, or search by name, ID or keypad number."""
    from persv.office.directory import Directory, state_of

    now = clock.now()

    def cells(person: Person) -> list[str]:
        voice = enrolment_words(person), str(person.refreshes)
        return [person.id, person.keypad, *voice, person.name, state_of(person, now), ", ".join(person.groups)]

    narrowed = words or group or state or enrolled is not None
    print_list(
        Directory(open_site()).search(" ".join(words), group, state, enrolled),
        as_json,
        lambda person: vars(person) | {"state": state_of(person, now)},
        "ID KEYPAD ENROLLED REFRESHES NAME STATE GROUPS",
        cells,
        "Nobody matches." if narrowed else "Nobody yet. Add someone with `persv people add`.",
    )


@click.command()
@person_argument
@json_option
def show(person_id: str, as_json: bool) -> None:
    """Show a person's details, codes and latest attempts."""
    from persv.office.directory import Directory

    site = open_site()
    summary = Directory(site).summary(person_id)
    say(to_json(summary.as_json(), indent=2) if as_json else columns(_describe(summary, site.settings.zone)))


@click.command()
@person_argument
@click.option("--door", metavar="NAME", help="Default: each door.")
@click.option("--at", metavar="TIME", help='Such as "2027-03-31 19:30" or "tomorrow 07:00". Default: now.')
@click.option("--phone", is_flag=True, help="Calling from elsewhere, not standing at the door.")
@json_option
def check(person_id: str, door: str | None, at: str | None, phone: bool, as_json: bool) -> None:
    """Tell whether a person would get in, and if not, why.

    It takes their voice and PIN to be right, and opens and records nothing. Exits 1 if no door would open.
    """
    from persv.office.directory import Directory

    site = open_site()
    zone = site.settings.zone
    when = None if at is None else clock.parse_time(dated(at, zone), zone, "--at")
    doors = list(site.settings.doors) if door is None else [site.settings.door_called(door).name]
    found = {name: Directory(site).obstacles(person_id, name, when, phone) for name in doors}
    print_list(
        doors,
        as_json,
        lambda name: {"door": name, "admitted": not found[name], "reasons": found[name]},
        "DOOR OPENS WHY",
        lambda name: [name, "no" if found[name] else "yes", "; ".join(REFUSALS[each] for each in found[name])],
        "",
    )
    if all(found.values()):
        raise SystemExit(1)


def _describe(summary: "Summary", zone: tzinfo | None) -> list[tuple[str, str]]:
    def when(moment: datetime | None, end_of_day: bool = False) -> str:
        return clock.show_moment(moment, zone, end_of_day)

    person, history, now = summary.person, summary.history, clock.now()
    voice = ["not enrolled"]
    if person.enrolled:
        quality = [f"{person.quality} quality"] if person.quality else []
        voice = [", ".join([enrolment_words(person), *quality, counted(person.refreshes, "refresh", "refreshes")])]
        voice += [f"enrolled {when(history.enrolled_at)}, last used {when(history.voice_used_at)}"]
    codes, failures = [], []
    for held in summary.credentials:
        ends = "until" if held.expires_at and now < held.expires_at else "expired"
        codes.append(held.kind.label + (f", {ends} {when(held.expires_at, True)}" if held.expires_at else ""))
    for strikes in summary.failures:
        until = strikes.locked_until if strikes.locked(now) else None
        wait = f", locked out until {clock.show_second(until, zone)}" if until else ""
        failures.append(f"{strikes.failures} {'at the door' if strikes.scope is Scope.DOOR else 'by phone'}{wait}")
    attempts = [f"{when(each.at)}  {each.door or ''}  {outcome(each)}: {explain(each)}" for each in summary.attempts]
    parts = {
        "ID": [person.id],
        "Name": [person.name],
        "Keypad": [person.keypad],
        "State": [summary.state],
        "Groups": [", ".join(person.groups) or "none, so no door opens"],
        "From": [when(person.starts_at) or "any time"],
        "Until": [when(person.expires_at, end_of_day=True) or "further notice"],
        "Voice": voice,
        "Consent": [history.consent] if history.consent else [],
        "Codes": codes,
        "Failures": failures,
        "Attempts": attempts,
    }
    return [
        ("" if row else title, line) for title, lines in parts.items() for row, line in enumerate(lines or ["none"])
    ]
