"""Making, changing and removing groups, schedules and holidays. With no name, a form makes a new one."""

from collections.abc import Callable, Collection
from datetime import date

from persv import clock
from persv.access.hours import EXAMPLE
from persv.access.rules import Group
from persv.errors import PersvError
from persv.office.desk import spelled
from persv.ui.console.fields import Choice, Field, Line, Ticks
from persv.ui.console.forms import Answers, Question
from persv.ui.console.session import Session

EVERY_DOOR = "every door, also those added later"  # no door's name has a space
HOURS = f"Days and then times, such as {EXAMPLE}. 22:00-06:00 runs overnight. On holidays, only hours for Hol apply."


def group(session: Session, before: Group | None, schedules: Collection[str]) -> None:
    def work(answers: Answers) -> None:
        doors = answers["doors"]
        if EVERY_DOOR in doors and len(doors) > 1:
            raise PersvError("tick either every door or single doors, not both")
        name = before.name if before else _unused(answers["name"], session.store.rules.groups(), "group")
        session.office.rules.set_group(name, None if EVERY_DOOR in doors else doors, answers["schedule"])

    ticked = () if before is None else [EVERY_DOOR] if before.doors is None else before.doors
    hours = {None: "any time, holidays too"} | {name: name for name in schedules}
    fields: list[Field] = [
        *([] if before else [Line("name", "Name", note="Such as Staff or Cleaners.")]),
        Ticks("doors", "Doors", [EVERY_DOOR, *session.settings.doors], ticked),
        Choice("schedule", "Schedule", hours, before and before.schedule, "Enter opens the list."),
    ]
    session.ask(
        Question(f"Edit the group {before.name}" if before else "Add a group", "Save", "", fields), work, "Saved."
    )


def schedule(session: Session, name: str | None = None, hours: str = "") -> None:
    def work(answers: Answers) -> None:
        chosen = name or _unused(answers["name"], session.store.rules.schedules(), "schedule")
        session.office.rules.set_schedule(chosen, answers["hours"])

    fields = [*([] if name else [Line("name", "Name", note="Such as Office hours.")]), Line("hours", "Hours", hours)]
    session.ask(
        Question(f"Edit the schedule {name}" if name else "Add a schedule", "Save", HOURS, fields), work, "Saved."
    )


def holiday(session: Session, day: date | None = None, name: str = "") -> None:
    def work(answers: Answers) -> None:
        session.office.rules.set_holiday(day or clock.parse_day(answers["day"], "Date"), answers["name"] or "Holiday")

    text = "On a holiday, a group with a schedule gets in only during that schedule's hours for Hol, if it has any."
    fields = [
        *([] if day else [Line("day", "Date", note="Such as 2027-12-25.")]),
        Line("name", "Name", name, "Holiday"),
    ]
    session.ask(Question(f"Edit the holiday {day}" if day else "Add a holiday", "Save", text, fields), work, "Saved.")


def remove(session: Session, what: str, work: Callable[[], None]) -> None:
    session.ask(
        Question("Remove it?", "Remove", f"The {what} will be removed.", grave=True), lambda _: work(), "Removed."
    )


def _unused(name: str, known: Collection[str], what: str) -> str:
    """Saving under a name that is taken would change who gets in, unseen."""
    if taken := spelled(" ".join(name.split()), known):
        raise PersvError(f"there is already a {what} called {taken}")
    return name
