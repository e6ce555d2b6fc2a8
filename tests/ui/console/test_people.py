import csv
import re
from datetime import UTC, datetime
from zipfile import ZipFile

from persv.access.credentials import Kind
from persv.access.lockouts import Scope
from persv.access.people import Person
from persv.access.records import Entry, Topic
from persv.store import AuditFilter, Prints
from piloting import ASYNC, OPERATOR, console

pytestmark = ASYNC


async def test_an_error_keeps_what_was_typed_and_the_change_bears_the_operators_name(site):
    async with console(site) as screen:
        await screen.press("2", "a")
        await screen.fill(id="0007", name="Visitor Example", keypad="2002", expires_at="2031-07-01")
        await screen.press("enter")
        await screen.see("bob has the keypad number 2002", "Visitor Example", "2031-07-01")
        await screen.fill(keypad="")
        await screen.press("enter")
        await screen.see("active, until 2031-07-01", "not enrolled")
    added = site.store.people.get("0007")
    assert (added.keypad, added.groups) == ("0007", ("default",))
    assert added.expires_at == datetime(2031, 7, 1, 22, tzinfo=UTC)  # midnight in Stockholm
    assert site.store.audit.latest(AuditFilter(person_id="0007"))[0].operator == OPERATOR


async def test_an_edit_keeps_what_someone_else_changed_meanwhile(site, office):
    async with console(site) as screen:
        await screen.press("2", "e")
        office.people.change("0042", keypad="4242", groups=(), suspended=True)
        await screen.fill(name="Alice Renamed")
        await screen.press("enter")
        await screen.see("Alice Renamed 0042 not enrolled suspended none")
    assert site.store.people.get("0042") == Person("0042", "Alice Renamed", "4242", suspended=True)


async def test_search_filter_and_a_cursor_that_stays_on_its_person(site, office):
    async with console(site) as screen:
        await screen.press("2", "down")
        office.people.add("aaron", "Aaron Example", groups=())
        await screen.look()
        assert "Björn" in screen.row("▌")
        await screen.press("slash")
        await screen.pilot.press(*"bjorn q")
        await screen.see("Nobody matches")
        await screen.press("backspace", "enter")
        await screen.see("▌Björn Sample", "1 of 3 people")
        await screen.press("escape", "f", "enter", *["down"] * 5, "enter")
        await screen.confirm()
        await screen.see("People in no group", "▌Aaron", "1 of 3 people")


async def test_a_code_is_shown_once_works_and_can_be_revoked(site):
    credentials = site.store.credentials
    async with console(site) as screen:
        await screen.press("2", "enter", "o", "enter")
        await screen.see("cannot be shown again")
        [shown] = re.findall(r"\b\d{4} \d{4}\b", screen.text.partition("New pass code")[2])
        assert credentials.matching("0042", credentials.digest("0042", shown.replace(" ", ""))).kind is Kind.PASS
        await screen.press("escape")
        await screen.see("Codes pass code", "may enter at every door")
        assert shown not in screen.text
        await screen.press("d")
        await screen.fill(chosen="123456")
        await screen.press("enter")
        await screen.see("too easy to guess")
        await screen.press("escape", "k")
        await screen.confirm()
        await screen.see("Codes none", "refused at every door: they have not enrolled")
    assert credentials.of("0042") == []


async def test_release_export_erase_and_remove(site, tmp_path, time):
    site.store.enrolments.add("0042", [], Prints("any", b"voice", None), "signed a form", replace=False)
    for _ in range(5):
        site.store.lockouts.count(Scope.PHONE, "0042", site.backoff, time.now)
    async with console(site) as screen:
        await screen.press("5")
        await screen.see("Alice Example by phone 5", "waits till 13:00:30")
        await screen.press("enter")
        await screen.see("poor", "signed a form", "5 by phone, locked out")
        await screen.press("r")
        await screen.confirm()
        assert site.store.lockouts.all() == []
        await screen.press("x")
        await screen.fill(file=tmp_path / "alice.zip")
        await screen.press("enter", "v")
        assert b"signed a form" in ZipFile(tmp_path / "alice.zip").read("person.json")
        await screen.confirm()
        await screen.see("not enrolled")
        await screen.press("delete", "y", "enter")  # the focus starts on Cancel
        assert site.store.people.find("0042")
        await screen.press("delete", "tab", "enter")
        await screen.see("Nobody is locked out")
    assert site.store.people.find("0042") is None


async def test_an_import_names_wrong_rows_and_changes_nothing_until_its_preview_is_accepted(site, tmp_path):
    sheet = tmp_path / "staff [new].csv"
    sheet.write_text("id,name,groups\n0042,Alice Married,default\n0100,Cy Example,nonesuch\n")
    async with console(site) as screen:
        await screen.press("2", "i")
        await screen.fill(file=f"'{sheet}'")
        await screen.press("enter")
        await screen.see("line 3: there is no group called nonesuch")
        sheet.write_text(sheet.read_text().replace("nonesuch", "default"))
        await screen.press("enter")
        await screen.see("1 added, 1 changed", "0042 Alice Married: name changed")
        assert site.store.people.get("0042").name == "Alice Example"
        await screen.confirm()
        await screen.see("Cy Example 0100", "3 people")


async def test_no_file_is_replaced_unasked(site, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "people.csv").write_text("precious")
    async with console(site) as screen:
        await screen.press("2", "x", "enter")
        await screen.see("tick Replace")
        assert (tmp_path / "people.csv").read_text() == "precious"
        await screen.press("tab", "space")
        await screen.confirm()
        await screen.press("c")
        await screen.confirm()
    for name in ("people.csv", "codes.csv"):
        rows = csv.DictReader((tmp_path / name).read_text("utf-8-sig").splitlines())
        assert [row["name"] for row in rows] == ["Alice Example", "Björn Sample"]
    assert [each.kind for each in site.store.credentials.of("bob")] == [Kind.ENROLMENT]


async def test_markup_and_control_codes_stay_text(site):
    name = "[red]A[/b] \x1b[2J\u202e[@click=app.quit]"
    site.store.people.update(Person("0042", name, "0042"))  # past the checks, as in an edited database
    site.store.audit.append(Entry(Topic.LOCKOUT, person_id="0042", detail="[/]"))
    async with console(site, (120, 40)) as screen:
        for keys in [], ["enter"], ["p"], ["s"], ["tab", "enter", "e"], ["escape", "escape", "2"]:
            await screen.press(*keys)
            await screen.see(r"[red]A[/b] \x1b[2J\u202e")
            assert not {"\x1b", "\u202e"} & set("".join(screen.lines))
        await screen.press("a")
        await screen.fill(id="[/x]", name="Any")
        await screen.press("enter")
        await screen.see("not '[/x]'")
