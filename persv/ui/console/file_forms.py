"""Imports and exports. The console writes no file but those named here, and replaces none unless told to."""

import os
import re
from collections.abc import Callable, Sequence
from pathlib import Path

from rich.console import Group
from rich.text import Text

from persv.access.credentials import Kind
from persv.access.people import Person
from persv.errors import PersvError
from persv.formats.text import counted
from persv.office.roster_file import COLUMNS
from persv.office.roster_plan import Plan
from persv.store import AuditFilter
from persv.ui.console.background import Job
from persv.ui.console.fields import Choice, Line, Tick
from persv.ui.console.forms import Answers, Question
from persv.ui.console.look import WARN, facts, plain
from persv.ui.console.session import Session

CHANGES_SHOWN = 200
DATE_ORDERS = {None: "as the file shows", True: "day/month/year", False: "month/day/year"}


def import_people(session: Session) -> None:
    def work(answers: Answers) -> Plan:
        plan = session.office.roster.plan(_path(answers), answers["day_first"])
        plan.check()
        return plan

    text = f"A CSV file from a spreadsheet, with the headings id and name, and any of {', '.join(COLUMNS[2:-1])}."
    fields = [_file_line(""), Choice("day_first", "Dates", DATE_ORDERS, note="How to read a date such as 01/02/2027.")]
    session.ask(Question("Import people", "Preview", text, fields), work, lambda plan: _preview(session, plan))


def export_people(session: Session, people: Sequence[Person]) -> None:
    text = (
        f"{counted(len(people), 'person', 'people')}, as listed, in a CSV file that can be edited and imported again."
    )
    _export(session, "Export people", text, "people.csv", lambda path: session.office.roster.export(path, people))


def export_person(session: Session, person: Person) -> None:
    text = "A zip file of all that the site holds on them: their details, consent, records and enrolment recordings."
    name = re.sub(r"\W", "-", person.id) + ".zip"
    _export(
        session,
        f"Export the data of {person.name}",
        text,
        name,
        lambda path: session.office.exports.person(person.id, path),
    )


def export_audit(session: Session, wanted: AuditFilter) -> None:
    job = Job()
    which = "The whole trail" if wanted == AuditFilter() else "Every record that the filter lets through"
    text = f"{which}, oldest first. A name that ends in .json gives JSON, and any other gives CSV."
    _export(
        session,
        "Export the audit trail",
        text,
        "audit.csv",
        lambda path: session.office.exports.audit(path, wanted, advance=job.advance),
        job=job,
    )


def hand_out_codes(session: Session) -> None:
    def work(answers: Answers) -> str:
        path, kind = _path(answers), answers["kind"]
        if not (people := session.office.credentials.lacking(kind, answers["group"])):
            raise PersvError(f"nobody there needs a new {kind.label}")
        session.office.credentials.hand_out(path, people, kind)
        return f"Saved {counted(len(people), kind.label)} in {path}"

    text = "One for each person who lacks it, in a CSV file for a mail merge. Delete the file once they are handed out."
    fields = [
        Choice("kind", "Which", {kind: f"{kind.label}s" for kind in (Kind.ENROLMENT, Kind.PIN)}),
        Choice("group", "Group", {None: "everyone"} | {name: name for name in session.seen.groups}),
        _file_line("codes.csv"),
    ]
    session.ask(Question("Codes for many people", "Issue", text, fields), work, session.tell)


def _preview(session: Session, plan: Plan) -> None:
    if not plan.changes:
        session.tell(f"Nothing to import: {plan.summary}.")
        return
    rows = [(change.after.id, f"{change.after.name}: {change.words}") for change in plan.changes[:CHANGES_SHOWN]]
    rest = len(plan.changes) - len(rows)
    preview = Group(
        plain(f"{plan.summary}. Nothing has been changed yet.", "bold"),
        *(plain(note, WARN) for note in plan.notes),
        Text(),
        facts([*rows, ("…", f"and {rest:,} more" if rest else None)]),
    )
    session.ask(
        Question("Import these people?", "Import", preview, grave=True),
        lambda _: session.office.roster.apply(plan),
        f"Imported: {plan.summary}.",
    )


def _export(
    session: Session,
    heading: str,
    text: str,
    name: str,
    write: Callable[[Path], object],
    job: Job | None = None,
) -> None:
    def work(answers: Answers) -> Path:
        if os.path.lexists(path := _path(answers)) and not answers["replace"]:
            raise PersvError(f"{path} exists; choose another name, or tick Replace")
        write(path)
        return path

    fields = [_file_line(name), Tick("replace", "Replace", "a file of that name")]
    session.ask(Question(heading, "Save", text, fields, job=job), work, lambda path: session.tell(f"Saved {path}"))


def _file_line(name: str) -> Line:
    return Line("file", "File", name, note="A full path, or a name in the folder where you started persv.")


def _path(answers: Answers) -> Path:
    if not (text := answers["file"].strip("'\"")):  # a file that is dragged into a terminal arrives in quotes
        raise PersvError("give the name of a file")
    return Path(os.path.expanduser(text)).absolute()  # noqa: PTH111 (Path's own raises for an unknown ~user)
