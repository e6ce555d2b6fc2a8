"""Checks of the database, of what it holds, and of the clock that it goes by."""

import subprocess
from contextlib import suppress

from persv import clock
from persv.access.credentials import Kind
from persv.doctor.patient import Concern, Patient, Skipped
from persv.errors import PersvError
from persv.settings import LOCAL
from persv.store import Store
from persv.store.backends import StoreDamaged, StoreUnavailable
from persv.store.retention import overdue

NTP_QUESTION = ["timedatectl", "show", "--property=NTPSynchronized", "--value"]
MAX_IDS_SHOWN = 5


def database(patient: Patient) -> str:
    try:
        store = patient.open_store()
        with store.transaction(writes=True):
            store.ping()
        with store.database.transaction() as connection:
            if damage := store.database.backend.damage(connection):
                raise StoreDamaged(store.database.backend.name, damage)
    except StoreUnavailable as error:
        if not patient.settings("database").database_url:
            raise
        raise PersvError(f"{error}. Check the server, and `database` in config.yaml") from error
    return store.database.backend.name


def audit_trail(patient: Patient) -> str:
    with patient.store.transaction(writes=False):
        anchor, head = patient.store.audit.anchor(), patient.store.audit.head()
    if head is None or (anchor and anchor.id > head.last.id):
        raise PersvError("its end was altered or cut off; run `persv audit check`, and find out who had the database")
    return "its end is sealed; `persv audit check` reads all of it"


def time_of_day(patient: Patient) -> str:
    """As much as can be checked, with or without the settings and the database."""
    found, concerns = f"{clock.now():%Y-%m-%d %H:%M %Z}", []
    with suppress(Skipped):
        if patient.store.audit.trusted_now() is None:
            raise PersvError(f"{found} is before the latest record; set the clock or, if right, `persv clock accept`")
    with suppress(Skipped):
        settings = patient.settings("time_zone")
        now = clock.now().astimezone(settings.zone)
        found = f"{now:%Y-%m-%d %H:%M %Z}"
        if settings.time_zone == LOCAL and now.tzname() == "UTC" and patient.store.rules.schedules():
            concerns.append("schedules follow this machine's zone, UTC; set time_zone in config.yaml")
    synchronised = _ntp_answer()
    if synchronised == "no":
        concerns.append("it is not synchronised; run `timedatectl set-ntp true`, or fit a clock with a battery")
    if concerns:
        raise Concern(f"{found}, but {'. Also, '.join(concerns)}")
    return f"{found}, {'synchronised' if synchronised == 'yes' else 'with no way to tell if it is synchronised'}"


def rules(patient: Patient) -> str:
    doors, groups = patient.settings("door", "other_doors").doors, patient.store.rules.groups()
    concerns = [
        f"config.yaml lacks the door {door} of the group {group.name}; add the door, or change the group"
        for group in groups.values()
        for door in group.doors or ()
        if door not in doors
    ]
    if patient.store.rules.lockdown():
        concerns.append("the site is in lockdown, so nobody is admitted until it is lifted")
    asking = {name for name, door in doors.items() if door.pin}
    asked = {name for name, group in groups.items() if asking & set(doors if group.doors is None else group.doors)}
    if lacking := _without_pin(patient.store, asked):
        examples = ", ".join(lacking[:MAX_IDS_SHOWN])
        concerns.append(f"issue a PIN to those whose door asks for one: {len(lacking)} in all, such as {examples}")
    if concerns:
        raise Concern("\n".join(concerns))
    return "they fit the doors"


def retention(patient: Patient) -> str:
    if due := overdue(patient.store, patient.settings("retention").retention):
        raise Concern(
            f"past their limit: voices {len(due.voices)}, records {due.records}; check the clock, then `persv tidy`"
        )
    return "nothing is past its limit"


def _without_pin(store: Store, groups: set[str]) -> list[str]:
    members = (person.id for person in store.people.all() if person.enrolled and groups & set(person.groups))
    return sorted(set(members) - store.credentials.holders(Kind.PIN, clock.now()))


def _ntp_answer() -> str:
    try:
        return subprocess.run(NTP_QUESTION, capture_output=True, text=True, timeout=3).stdout.strip()
    except (OSError, subprocess.TimeoutExpired):
        return ""
