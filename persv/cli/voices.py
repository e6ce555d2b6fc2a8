"""The command that enrols a voice."""

from pathlib import Path

import click

from persv.access.people import Enrolee
from persv.cli.site import open_office, replace_option
from persv.formats.text import printable
from persv.wording.verdicts import EXPLANATIONS


@click.command()
@click.argument("person_id", metavar="ID")
@click.option("--from", "table", type=click.Path(path_type=Path), help="Use the rows of this enrol.tsv that are ID's.")
@click.option("--consent", metavar="NOTE", help="With --from: how and when the person agreed, for the record.")
@click.option("--no-name", is_flag=True, help="Digits only: the person will always key in their number.")
@replace_option
def enrol(person_id: str, table: Path | None, consent: str | None, no_name: bool, replace: bool) -> None:
    """Enrol a person at the microphone, or from recordings."""
    consent = (consent or "").strip()
    if table and not consent:
        raise click.UsageError("--from needs --consent, with a note of how and when the person agreed")
    if consent and not table:
        raise click.UsageError("--consent goes with --from; at the microphone, the person is asked")
    office = open_office()
    site = office.site
    site.store.enrolments.check_may_add(person_id, replace)
    keypad = site.store.people.get(person_id).keypad
    enrolee = Enrolee(person_id, not no_name, replace, office.operator)
    if table:
        from persv.voices import Voices
        from persv.voices.from_table import enrol_from_table

        done = enrol_from_table(Voices(site), enrolee, table, printable(consent))
        for where, problem in done.skipped.items():
            click.echo(printable(f"Left out {where}: {EXPLANATIONS[problem]}"), err=True)
        if done.missing_digits:
            click.echo(f"No recording holds {', '.join(done.missing_digits)}: expect more refusals.", err=True)
        click.echo(f"Enrolled {person_id} from {done.used} recordings. At the door, they key in {keypad}.")
    else:
        from persv.ui.kiosk import Kiosk

        ending = Kiosk(site).enrol(enrolee)
        if not ending.succeeded:
            click.echo(f"Nothing was stored for {person_id}: {ending}.")
            raise SystemExit(1)
        click.echo(f"Enrolled {person_id}. Their keypad number is {keypad}.")
