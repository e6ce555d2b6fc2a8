"""A person's standing and enrolment, in words."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from rich.table import Table
from rich.text import Text

from persv import clock
from persv.access.lockouts import Scope, Strikes
from persv.access.people import Person, Quality
from persv.access.refusals import Refusal
from persv.office.directory import ACTIVE, Held, Summary, state_of
from persv.ui.console.look import BAD, GOOD, QUIET, WARN, facts, plain
from persv.ui.console.session import Session
from persv.wording.records import REFUSALS, enrolment_words

QUALITIES = {
    Quality.GOOD: (GOOD, ""),
    Quality.FAIR: (WARN, "Some digits were said only once or twice."),
    Quality.POOR: (BAD, "A digit is missing: let them enrol again."),
}
WHERE = {
    Scope.DOOR: "at the door",
    Scope.PHONE: "by phone",
    Scope.DOOR_PAUSE: "at the door",
    Scope.PHONE_PAUSE: "by phone",
    Scope.CONSOLE: "signing in",
}


def standing(person: Person) -> Text:
    state = state_of(person)
    return plain(state.replace("-", " "), "" if state == ACTIVE else BAD if person.suspended else WARN)


def voice(person: Person) -> Text:
    if not person.enrolled:
        return plain("not enrolled", QUIET)
    return plain(person.quality, QUALITIES[person.quality][0]) if person.quality else plain("enrolled")


def profile(session: Session, summary: Summary, obstacles: Mapping[str, Sequence[Refusal]]) -> Table:
    person = summary.person
    start, end = clock.show_moment(person.starts_at, session.zone), session.show_end(person.expires_at)
    period = (start and f", from {start}") + (end and f", until {end}")
    return facts(
        [
            ("ID", Text.assemble(plain(person.id), ("    Keypad number  ", QUIET), person.keypad)),
            ("Access", standing(person) + plain(period)),
            ("Groups", ", ".join(person.groups) or plain("none, so no door opens for them", WARN)),
            ("Voice", _enrolment(session, summary)),
            ("Consent", summary.history.consent),
            ("Codes", ", ".join(_code(session, each) for each in summary.credentials) or plain("none", QUIET)),
            ("Failures", plain("; ".join(_failures(session, each) for each in summary.failures), WARN)),
            ("Right now", _prospects(obstacles)),
        ]
    )


def _enrolment(session: Session, summary: Summary) -> Text:
    person, enrolled_at = summary.person, summary.history.enrolled_at
    if not enrolled_at:
        return voice(person) + plain(". With an enrolment code (c) they can enrol themselves.", QUIET)
    said = enrolment_words(person)
    remark = QUALITIES[person.quality][1] if person.quality else ""
    return voice(person) + plain(f", {said}, from {enrolled_at.astimezone(session.zone):%Y-%m-%d}. {remark}")


def _code(session: Session, held: Held) -> str:
    if held.expires_at and held.expires_at <= clock.now():
        return f"{held.kind.label} (expired)"
    return held.kind.label + (f" (until {session.show_end(held.expires_at)})" if held.expires_at else "")


def _failures(session: Session, strikes: Strikes) -> str:
    wait = f", locked out until {session.when(strikes.locked_until)}" if strikes.locked(clock.now()) else ""
    return f"{strikes.failures} {WHERE[strikes.scope]}{wait}"


def _prospects(obstacles: Mapping[str, Sequence[Refusal]]) -> Text:
    """One line for the doors that would treat them alike."""
    doors = defaultdict(list)
    for door, refusals in obstacles.items():
        doors[REFUSALS[refusals[0]] if refusals else ""].append(door)
    lines = []
    for reason, names in doors.items():
        where = "every door" if len(names) == len(obstacles) > 1 else ", ".join(names)
        lines.append(plain(f"refused at {where}: {reason}", WARN) if reason else plain(f"may enter at {where}", GOOD))
    return Text("\n").join(lines)
