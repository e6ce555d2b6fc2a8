"""Commands that bring people in from a file, and write them out."""

from pathlib import Path

import click

from persv.cli.inputs import file_or_stdout, output_argument, person_argument
from persv.cli.output import remark, say
from persv.cli.paths import FILE
from persv.cli.site import columns, open_office
from persv.formats.json_text import to_json
from persv.formats.text import counted


@click.command("import")
@click.argument("path", metavar="FILE", type=FILE)
@click.option("--dry-run", is_flag=True, help="List what would change, and change nothing.")
@click.option("--day-first/--month-first", default=None, help="How to read 01/02/2027, if the file does not show it.")
@click.option("--json", "as_json", is_flag=True, help="Print the changes as JSON.")
def import_people(path: Path, dry_run: bool, day_first: bool | None, as_json: bool) -> None:
    """Add and update people from a CSV file, all or none.

    The columns are id, name, keypad, groups, from, until and suspended. Only id is needed, and name for someone new. A
    column that is left out changes nothing, and neither does a person who is.
    """
    roster = open_office().roster
    plan = roster.plan(path, day_first)
    plan.check()
    if not dry_run:
        roster.apply(plan)
    for note in plan.notes:
        remark(f"{note}.")
    if as_json:
        changes = [{"line": each.line, "id": each.after.id, "change": each.words} for each in plan.changes]
        counts = {"added": len(plan.added), "changed": len(plan.changed), "unchanged": plan.unchanged}
        say(to_json({"imported": not dry_run, **counts, "changes": changes, "notes": plan.notes}, indent=2))
        return
    if dry_run and plan.changes:
        rows = [(str(each.line), each.after.id, each.after.name, each.words) for each in plan.changes]
        say(columns([("LINE", "ID", "NAME", "CHANGE"), *rows]))
    say(f"Nothing was imported. Without --dry-run: {plan.summary}." if dry_run else f"Imported: {plan.summary}.")


@click.command()
@output_argument
@click.option("--group", metavar="NAME", help="Only its members.")
def export(path: Path, group: str | None) -> None:
    """Write people to a CSV file that `import` reads.

    FILE may be - for standard output.
    """
    office = open_office()
    count = office.roster.export(file_or_stdout(path), office.directory.search(group=group))
    if file_or_stdout(path):
        say(f"Wrote {counted(count, 'person', 'people')} to {path}.")


@click.command("export-data")
@person_argument
@click.argument("path", metavar="FILE", type=FILE)
def export_data(person_id: str, path: Path) -> None:
    """Write all that the site holds on a person to a zip file."""
    open_office().exports.person(person_id, path)
    say(f"Wrote the data of {person_id} to {path}. It is not encrypted: give it to them alone.")
