"""Unlocking a door by hand, and lockdown."""

from persv.ui.console.fields import Choice
from persv.ui.console.forms import Question
from persv.ui.console.session import Session


def unlock(session: Session, door: str | None) -> None:
    doors, lockdown = session.settings.doors, session.seen.lockdown  # one that starts after this still refuses
    text = "Whoever is there can walk in, and the record will bear your name."
    if lockdown:
        text = f"The site is in LOCKDOWN, and this overrides it. {text}"
    choices = {name: f"{name}, for {settings.unlock_seconds:g} seconds" for name, settings in doors.items()}
    session.ask(
        Question("Unlock a door?", "Unlock", text, [Choice("door", "Door", choices, door)], grave=True),
        lambda answers: session.office.doors.unlock(answers["door"], despite_lockdown=lockdown),
        lambda opened: session.tell(f"Unlocked {opened.name} for {opened.unlock_seconds:g} seconds."),
    )


def lockdown(session: Session) -> None:
    if start := not session.seen.lockdown:
        text = "Nobody will be admitted at any door, by voice, phone or code, until an operator lifts it."
        question = Question("Start a lockdown?", "Lock down", text, grave=True)
    else:
        question = Question("Lift the lockdown?", "Lift it", "The usual rules will apply again.", grave=True)
    session.ask(
        question,
        lambda _: session.office.doors.set_lockdown(start),
        "The site is in lockdown." if start else "The lockdown is lifted.",
    )
