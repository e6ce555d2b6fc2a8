import csv
from dataclasses import replace
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from persv.access.people import Person, checked_name
from persv.errors import PersvError
from persv.formats.tables import write_spreadsheet
from persv.office import Office, roster_file
from persv.office.roster_file import COLUMNS, cells_of, read_roster
from persv.office.roster_plan import Planner
from persv.store.audit_check import check_trail
from sql import records


@pytest.fixture
def plan(office, tmp_path):
    def planned(text, **options):
        (tmp_path / "staff.csv").write_text(text, encoding="utf-8")
        return office.roster.plan(tmp_path / "staff.csv", **options)

    return planned


@pytest.fixture
def load(office, plan):
    def loaded(text, **options):
        office.roster.apply(plan(text, **options))
        return {person.id: person for person in office.site.store.people.all()}

    return loaded


def test_an_import_adds_changes_and_swaps_numbers_and_a_repeat_does_nothing(either_site, tmp_path):
    office, path = Office(either_site, "tester"), tmp_path / "staff.csv"
    office.rules.set_group("Night shift", None, None)
    office.people.add("ann", "Ann", "1")
    office.people.add("bob", "Bob", "2")
    path.write_text('id,name,keypad,groups\nann,Ann,2,default\nbob,Rob,1,\n0042,Zoë,,"night SHIFT; default"\n', "utf-8")
    plan = office.roster.plan(path)
    assert len(either_site.store.people.all()) == 2
    office.roster.apply(plan)
    assert either_site.store.people.all() == [
        Person("0042", "Zoë", "0042", groups=("Night shift", "default")),
        Person("ann", "Ann", "2", groups=("default",)),
        Person("bob", "Rob", "1"),
    ]
    assert plan.notes == ["In no group, so no door opens for them: bob"]
    trail = records(either_site)
    assert [(each.operator, each.person_id, each.detail) for each in trail[-3:]] == [
        ("tester", "ann", "keypad number changed"),
        ("tester", "bob", "name changed; keypad number changed; groups: none"),
        ("tester", "0042", "added; groups: Night shift, default"),
    ]
    office.roster.apply(again := office.roster.plan(path))
    assert (again.summary, records(either_site)) == ("0 added, 0 changed, 3 unchanged", trail)
    assert check_trail(either_site.store).problems == []


def test_absent_columns_and_people_are_left_alone(office, load):
    end = datetime(2031, 1, 1, tzinfo=UTC)
    ann, bob = (office.people.add(each, "Old", expires_at=end, suspended=True) for each in ("ann", "bob"))
    assert load("id,name,keypad,suspended\nann,New,,\n") == {"ann": replace(ann, name="New"), "bob": bob}
    assert load("id,until,suspended\nbob,,No\n")["bob"] == replace(bob, expires_at=None, suspended=False)


def test_every_wrong_row_is_named_and_nothing_is_imported(office, plan):
    office.people.add("old", "Old", "7")
    wrong = {
        "a b,Spaced,,,,": "an ID is up to",
        ",Nobody,,,,": "the ID is missing",
        "1.2E+11,Long,,,,": "a spreadsheet has rewritten the ID as 1.2E+11",
        "43.0,Float,,,,": "a spreadsheet has rewritten the ID as 43.0",
        "nameless,,,,,": "nameless is new, and needs a name",
        "fine,Twice,,,,": "the ID fine is on line 2 too",
        "FINE,Fine,,,,": "the ID FINE is on line 2 too",
        "c,C,7,,,": "old has the keypad number 7 too",
        "7,Seven,,,,": "old has the keypad number 7 too",
        "d,D,,cooks,,": "there is no group called cooks",
        "e,E,,,01/02/2031,": "until is ambiguous",
        "f,F,,,2031-02-30,": "until must be a date",
        "g,G,,,,perhaps": "suspended must be yes or no",
        "h,Example, Hal,,,,no": "has 7 cells, but the header has 6",
    }
    with pytest.raises(PersvError) as raised:
        office.roster.apply(plan("\n".join(["id,name,keypad,groups,until,suspended", "fine,Fine,,,,", *wrong])))
    heading, *lines = str(raised.value).splitlines()
    assert heading == f"nothing was imported, since {len(wrong)} rows are wrong:"
    for number, (line, problem) in enumerate(zip(lines, wrong.values(), strict=True), start=3):
        assert line.startswith(f"  line {number}: {problem}")
    assert [person.id for person in office.site.store.people.all()] == ["old"]


def test_zeros_that_a_spreadsheet_dropped_make_no_second_person(office, plan, load):
    zoe = office.people.add("0042", "Zoë Example")
    assert load("id,name,keypad\n42,Zoë Example,42\n") == {"0042": zoe}
    assert "42 as 0042" in plan("id,name\n42,Zoë Example\n").notes[0]
    for text in ("id,name\n42,Someone Else\n", "id,until\n042,2031-01-01\n"):
        assert "looks like the ID 0042, of Zoë Example" in plan(text).problems[0]
    assert plan("id\n'0042\n").unchanged == plan('id\n"=""0042"""\n').unchanged == 1
    assert load("id,name\n0042,Zoë Example\n42,Someone Else\n").keys() == {"0042", "42"}


@pytest.mark.parametrize(
    "text",
    [
        "Staff\n\nEmployee No.;Surname;First name;End date;Desk\r\n0042;Example;Zoe\u0308;31.03.2031;7\r\n;;;;\r\n",
        "\ufeffsep=,\nSTAFF_ID,Name,Surname,Valid until\n0042,Zoë,Example,3/31/2031\n",
        "id,name,first name,until\n0042,Example,Zoë,2031-03-31 00:00:00\n",
        "id,name,surname,until\n0042,Zoë Example,Example,2031-03-31\n",
        'User ID\tFull name\tExpires\n0042 \t"Zoë\xa0 Example"\t31 March 2031\n',
    ],
)
def test_files_read_alike_however_they_were_written(load, text):
    end = datetime(2031, 4, 1).astimezone()
    assert load(text) == {"0042": Person("0042", "Zoë Example", "0042", expires_at=end, groups=("default",))}


def test_a_file_shows_the_order_of_its_dates_or_the_operator_does(plan):
    def month(text, **options):
        return plan(f"id,name,from\nann,Ann,01/02/2031\n{text}", **options).added[0].starts_at.astimezone().month

    assert [month("bob,Bob,13/02/2031"), month("bob,Bob,02/13/2031"), month("", day_first=True)] == [2, 1, 2]
    assert "ambiguous" in plan("id,name,from\na,A,01/02/2031\nb,B,13/02/2031\nc,C,02/13/2031\n").problems[0]


def test_a_misspelled_column_is_not_ignored(plan):
    with pytest.raises(PersvError, match="a column called 'Untill'; call it until"):
        plan("id,name,Untill\nann,Ann,2031-01-01\n")
    assert plan("id,name,groups,Status,State\nann,Ann,default\n").notes == ["Columns that are ignored: Status, State"]


def test_too_many_rows_are_refused(plan, monkeypatch):
    monkeypatch.setattr(roster_file, "MAX_ROWS", 1)
    with pytest.raises(PersvError, match="too many rows; the limit is 1"):
        plan("id,name\na,A\nb,B\n")


@pytest.mark.parametrize(
    "meanwhile",
    [
        lambda office: office.people.change("ann", suspended=True),
        lambda office: office.people.remove("ann"),
        lambda office: office.people.add("cat", "Cat", "5"),
        lambda office: office.rules.remove_group("cooks"),
    ],
)
def test_a_preview_that_has_been_overtaken_is_not_applied(office, plan, meanwhile):
    office.people.add("ann", "Ann")
    office.rules.set_group("cooks", None, None)
    preview = plan("id,keypad,groups\nann,5,cooks\n")
    meanwhile(office)
    before = office.site.store.people.all()
    with pytest.raises(PersvError, match="changed meanwhile"):
        office.roster.apply(preview)
    assert office.site.store.people.all() == before


def test_a_failure_at_the_last_step_leaves_nobody_imported(office, plan, monkeypatch):
    monkeypatch.setattr(office.site.store.audit, "append_all", lambda entries: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        office.roster.apply(plan("id,name\nann,Ann\n"))
    assert office.site.store.people.all() == []


names = st.text("=+-@'\";,ë名 a", min_size=1, max_size=8).filter(str.strip).map(checked_name)
moments = st.none() | st.datetimes(datetime(2027, 10, 30), datetime(2027, 11, 1), timezones=st.just(UTC))


@given(name=names, end=moments, suspended=st.booleans())
def test_an_export_holds_no_formula_and_imports_unchanged(tmp_path_factory, name, end, suspended):
    path, zone = tmp_path_factory.getbasetemp() / "round-trip.csv", ZoneInfo("Europe/Stockholm")
    person = Person("0042", name, "007", suspended=suspended, expires_at=end, groups=("a b", "c"))
    with path.open("w", encoding="utf-8", newline="") as file:
        write_spreadsheet(file, COLUMNS, [cells_of(person, zone)])
    assert path.read_bytes().startswith(b"\xef\xbb\xbfid,")
    for delimiter in ",;":
        cells = [cell for row in csv.reader(path.read_text("utf-8").splitlines(), delimiter=delimiter) for cell in row]
        assert not [cell for cell in cells if cell.lstrip().startswith(tuple("=+-@"))]
    plan = Planner(read_roster(path), [person], person.groups, zone).plan()
    assert (plan.unchanged, plan.problems, plan.notes) == (1, [], [])
