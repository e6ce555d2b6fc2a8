"""A small site with something in every table, and a way to compare sites that does not go through persv."""

import shutil
from datetime import date, timedelta
from pathlib import Path

from persv import clock
from persv.access.credentials import Kind
from persv.access.records import Entry, Topic
from persv.office import Office
from persv.site import Site
from persv.store import Prints, Recording, schema
from persv.store.audit_check import check_trail
from sql import sql


def enrol(site, person_id, voice=b"voice"):
    """With filler for a voice."""
    takes = [Recording("04719", voice * 4000), Recording("23568", voice * 3000)]
    with site.store.transaction():
        site.store.enrolments.add(person_id, takes, Prints("v1", voice, b"name"), "signed form", replace=True)
        site.store.heard.add(person_id, b"fingerprint", "accepted", keep=5)
        site.store.audit.append(Entry(Topic.ENROLLED, "tester", person_id))


def furnish(site):
    """Alice and Bob are enrolled and have PINs. Carol has an enrolment code."""
    office = Office(site, "tester")
    office.rules.set_schedule("days", "Mon-Fri 08:00-18:00")
    office.rules.set_group("staff", ["main"], "days")
    office.rules.set_holiday(date(2031, 12, 25), "Jul")
    office.people.add("alice", "Alice Exämple", "11", groups=["staff"])
    office.people.add("bob", "Bob Example", "22", expires_at=clock.now() + timedelta(days=400))
    office.people.add("carol", "Carol Example", "33")
    office.people.add("gone", "Gone Example", "44")
    office.people.remove("gone")
    for person_id in ("alice", "bob"):
        enrol(site, person_id, person_id.encode())
        office.credentials.issue(person_id, Kind.PIN, "4719")
    office.credentials.issue("carol", Kind.ENROLMENT, "47190358")
    site.store.operators.set("olga", "a hash")
    site.store.lockouts.count("door", "bob", site.backoff, clock.now())
    site.store.audit.append(Entry(Topic.ATTEMPT, None, "alice", "main", admitted=True, score=0.1 + 0.2, threshold=-1))
    return office


def contents(site):
    """Every row but those of the audit trail and the state, with each enrolment named by its owner."""
    tables = {
        name: sql(site, f"SELECT {', '.join(table.columns.keys())} FROM {name}")
        for name, table in schema.metadata.tables.items()
        if name not in ("audit", "state")
    }
    owners = {number: owner for number, owner, *_ in tables["enrolments"]}
    for name in ("enrolments", "recordings"):
        tables[name] = [(owners[number], *rest) for number, *rest in tables[name]]
    return {name: sorted(rows, key=repr) for name, rows in tables.items()}


def ids(site, enrolled=False):
    return [person.id for person in site.store.people.all() if person.enrolled or not enrolled]


def problems(folder):
    with Site(folder) as site:
        return check_trail(site.store).problems


def released_site(folder):
    """A copy of the site that persv 0.1.0 made."""
    return shutil.copytree(Path(__file__).parent / "released" / "site-0.1.0", folder)
