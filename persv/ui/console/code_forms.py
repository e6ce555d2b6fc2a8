"""Giving out PINs and codes, and taking them back."""

from datetime import datetime

from rich.align import Align

from persv.access.credentials import Kind
from persv.formats.text import counted
from persv.office.credentials import spaced
from persv.office.directory import Summary
from persv.ui.console.dialogs import Notice
from persv.ui.console.fields import Choice, Field, Line
from persv.ui.console.forms import Answers, Question
from persv.ui.console.look import GOOD, WARN, facts, plain
from persv.ui.console.person_forms import DATES
from persv.ui.console.session import Session

USES = {
    Kind.ENROLMENT: "With it they enrol their own voice, once, at a kiosk or on the enrolment line.",
    Kind.PIN: "They key it after speaking, by phone and at doors that ask for one.",
    Kind.DURESS: "Keyed in place of a PIN or pass code, it opens the door as usual and raises a silent alarm.",
    Kind.PASS: "It stands in for their voice: for a cold, or for someone who would rather not enrol.",
}


def issue(session: Session, summary: Summary, kind: Kind) -> None:
    person, held = summary.person, [each.kind for each in summary.credentials]
    credentials, replaces_voice = session.office.credentials, kind is Kind.ENROLMENT and person.enrolled

    def work(answers: Answers) -> tuple[str, datetime | None]:
        expires_at = credentials.expiry(kind, session.read_moment(answers["until"], "Until", end_of_day=True))
        return credentials.issue(person.id, kind, answers.get("chosen") or None, expires_at, replaces_voice), expires_at

    def show(issued: tuple[str, datetime | None]) -> None:
        secret, expires_at = issued
        details = [
            ("For", person.name),
            ("Keypad number", person.keypad),
            ("Valid until", session.show_end(expires_at)),
        ]
        warning = plain("Pass it on now. It is stored as a hash, and cannot be shown again.", WARN)
        code = Align.center(plain(spaced(secret), f"bold {GOOD}"))
        session.open(Notice(f"New {kind.label}", code, facts(details), USES[kind], warning))

    text = USES[kind] + (" It replaces the one that they have." if kind in held else "")
    text += " They are enrolled already: whoever uses this code replaces that voice." if replaces_voice else ""
    fields: list[Field] = [Line("until", "Until", if_empty=_usual_expiry(session, kind), note=DATES)]
    if kind is not Kind.ENROLMENT:
        fields.append(Line("chosen", "Their choice", if_empty="random", note="Let them type it.", secret=True))
    session.ask(Question(f"New {kind.label} for {person.name}", "Issue", text, fields, replaces_voice), work, show)


def revoke(session: Session, summary: Summary) -> None:
    person, choice = (
        summary.person,
        Choice("kind", "Which", {each.kind: each.kind.label for each in summary.credentials}),
    )
    session.ask(
        Question(f"Revoke a code of {person.name}?", "Revoke", "It stops working at once.", [choice], grave=True),
        lambda answers: session.office.credentials.revoke(person.id, answers["kind"]),
        "Revoked.",
    )


def _usual_expiry(session: Session, kind: Kind) -> str:
    days = session.settings.access.enrolment_code_days
    return f"{counted(days, 'day')} from now" if kind is Kind.ENROLMENT else "further notice"
