"""Adding, changing and erasing a person."""

from collections.abc import Callable
from typing import Any

from persv import clock
from persv.access.people import Person
from persv.access.rules import DEFAULT_GROUP
from persv.ui.console.fields import Field, Line, Ticks
from persv.ui.console.forms import Answers, Question
from persv.ui.console.session import Session

DATES = "Such as 2027-03-31, or 2027-03-31 17:00."


def add(session: Session, then: Callable[[Person], object]) -> None:
    def work(answers: Answers) -> Person:
        details = _details(session, answers)
        return session.office.people.add(details.pop("id"), keypad=details.pop("keypad") or None, **details)

    note = "Such as 0042 or alice. It cannot be changed later."
    fields = [Line("id", "ID", note=note), *_fields(session, Person("", "", "", groups=(DEFAULT_GROUP,)))]
    session.ask(Question("Add a person", "Add", fields=fields), work, then)


def edit(session: Session, person: Person) -> None:
    shown = _shown(session, person)

    def work(answers: Answers) -> None:
        # Only what was changed here, so that what someone else has changed meanwhile is not put back.
        changed = {key: answer for key, answer in answers.items() if answer != shown[key]}
        session.office.people.change(person.id, **_details(session, changed))

    session.ask(Question(f"Edit {person.name}", "Save", fields=_fields(session, person)), work, "Saved.")


def suspend(session: Session, person: Person) -> None:
    """Or reinstate them."""
    if person.suspended:
        question = Question(
            f"Reinstate {person.name}?", "Reinstate", "Their groups will let them in again.", grave=True
        )
    else:
        text = "They will be refused from their very next attempt. Their voice and codes are kept."
        question = Question(f"Suspend {person.name}?", "Suspend", text, grave=True)
    session.ask(
        question,
        lambda _: session.office.people.change(person.id, suspended=not person.suspended),
        f"{person.name} is {'reinstated' if person.suspended else 'suspended'}.",
    )


def release(session: Session, person: Person) -> None:
    text = "Their failures at the door and by phone are forgotten, and they can try again at once."
    session.ask(
        Question(f"Release {person.name}?", "Release", text, grave=True),
        lambda _: session.office.people.release(person.id),
        f"{person.name} can try again.",
    )


def erase_voice(session: Session, person: Person) -> None:
    text = (
        "Their recordings and voiceprint are erased for good. They stay listed, and can enrol again or use a pass code."
    )
    session.ask(
        Question(f"Erase the voice of {person.name}?", "Erase", text, grave=True),
        lambda _: session.office.people.erase_voice(person.id),
        f"The voice of {person.name} is erased.",
    )


def remove(session: Session, person: Person) -> None:
    text = (
        "Their name, recordings, voiceprint and codes are erased for good, and no backup brings them back. The audit "
        f"trail keeps only their ID, {person.id}. To keep them out for a while, suspend them instead."
    )
    session.ask(
        Question(f"Remove {person.name}?", "Remove", text, grave=True),
        lambda _: session.office.people.remove(person.id),
        f"{person.name} is removed.",
    )


def _shown(session: Session, person: Person) -> Answers:
    period = {"starts_at": clock.show_moment(person.starts_at, session.zone)}
    period["expires_at"] = session.show_end(person.expires_at)
    return {"name": person.name, "keypad": person.keypad, "groups": person.groups, **period}


def _fields(session: Session, person: Person) -> list[Field]:
    shown = _shown(session, person)
    chosen_for_them = "" if person.id else "their ID if it is digits, or else random"
    groups = dict.fromkeys([*session.seen.groups, *(person.groups if person.id else ())])
    return [
        Line("name", "Name", shown["name"], note="As lists will show it."),
        Line("keypad", "Keypad number", shown["keypad"], chosen_for_them, "They can key it in place of their name."),
        Line("starts_at", "From", shown["starts_at"], "any time", DATES),
        Line("expires_at", "Until", shown["expires_at"], "further notice", f"{DATES} That day counts too."),
        Ticks("groups", "Groups", groups, person.groups, "With no group, no door opens for them."),
    ]


def _details(session: Session, answers: Answers) -> dict[str, Any]:
    dates = {"starts_at": ("From", False), "expires_at": ("Until", True)}
    return {key: session.read_moment(text, *dates[key]) if key in dates else text for key, text in answers.items()}
