import json
from dataclasses import replace

from persv.access.records import Entry, Topic
from persv.ui.console.trail import BATCH
from piloting import ASYNC, OPERATOR, console
from sql import sql

pytestmark = ASYNC

MISS = Entry(Topic.ATTEMPT, None, "0042", "yard", digits="58203", reason="other-voice", score=3.5, threshold=4.25)
LOCKOUT = Entry(Topic.LOCKOUT, None, "bob", "main", "5 failures at the door")


async def test_a_refusal_arrives_by_itself_and_is_explained(site):
    async with console(site) as screen:
        site.store.audit.append(MISS)
        await screen.see("Refused Alice Example yard another voice")
        await screen.press("enter")
        await screen.see("3.50, which is 0.75 short of the threshold of 4.25", "It was close")
        await screen.press("p")
        await screen.see("Keypad number 0042", "Refused yard another voice")


async def test_alarms_show_over_a_form_and_wait_until_they_are_acknowledged(site, office):
    async with console(site) as screen:
        await screen.press("2", "a")
        site.store.audit.append(LOCKOUT)
        await screen.look()
        await screen.see("Add a person", "LOCKOUT · main · Björn Sample")
        screen.app.clear_notifications()
        await screen.press("escape", "exclamation_mark")
        await screen.see("Ask whether it was them")
        await screen.press("a")
        unseen = site.store.audit.append(replace(LOCKOUT, kind=Topic.DURESS))
        await screen.confirm()
        await screen.see("ALARM Press ! to see. DURESS")
        assert office.alarms.pending() == [unseen]
        assert site.store.audit.latest(limit=1)[0].operator == OPERATOR
        office.alarms.acknowledge(unseen.id)
        await screen.look()
        assert "Press !" not in screen.text


async def test_the_whole_trail_can_be_reached_with_no_record_missed_or_doubled(site):
    site.store.audit.append_all([MISS] * (2 * BATCH))
    async with console(site) as screen:
        await screen.press("6", "down")
        listing = screen.app.screen.page.records
        chosen = listing.current
        site.store.audit.append_all([MISS] * 3)
        await screen.look()
        assert listing.current == chosen
        await screen.press("end", "end", "end")
        await screen.see("olga added")
        assert listing.items == site.store.audit.latest(limit=3 * BATCH)
        site.store.audit.append_all([MISS] * (BATCH + 1))  # more at once than are read at once
        await screen.look()
        assert listing.items == site.store.audit.latest(limit=len(listing.items))


async def test_filter_export_and_check(site, tmp_path):
    wanted, *_ = site.store.audit.append_all([MISS, replace(MISS, person_id="bob"), replace(MISS, admitted=True)])
    async with console(site) as screen:
        await screen.press("6", "f", "enter", "down", "down", "down", "enter")
        await screen.fill(person="ample")
        await screen.confirm()
        await screen.see("2 people match")
        await screen.fill(person="alice")
        await screen.confirm()
        await screen.see("Audit trail: refused, person alice", "1 record")
        await screen.press("x")
        await screen.fill(file=tmp_path / "part.json")
        await screen.press("enter", "escape", "c", "enter")
        assert [each["id"] for each in json.loads((tmp_path / "part.json").read_text())] == [wanted.id]
        await screen.see("The trail is intact")
        sql(site, f"UPDATE audit SET door = 'main' WHERE id = {wanted.id}")
        await screen.press("escape", "c", "enter")
        await screen.see(f"record {wanted.id} was changed")


async def test_a_database_that_goes_away_is_shown_and_nothing_typed_is_lost(site, tmp_path):
    files = list(site.folder.glob("site.db*"))
    async with console(site) as screen:
        await screen.press("2", "a")
        await screen.fill(id="cy", name="Cy Example")
        for file in files:
            file.rename(tmp_path / file.name)
        await screen.press("enter")
        await screen.see("Error:", "Cy Example")
        await screen.look()
        assert screen.app.screen_stack[1].query_one("#fault").display
        for file in files:
            (tmp_path / file.name).rename(file)
        await screen.press("enter")
        await screen.see("They have made no attempt")
        await screen.press("escape")
        assert "OFFLINE" not in screen.text
