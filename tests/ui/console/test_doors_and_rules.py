from datetime import date

from persv.access.lockouts import Scope, Strikes
from persv.access.records import Entry, Topic
from persv.access.rules import Group
from persv.store import AuditFilter
from piloting import ASYNC, OPERATOR, console

pytestmark = ASYNC


async def test_lockdown_and_unlocking_by_mouse(site, time):
    async with console(site) as screen:
        await screen.click("Lockdown")
        assert not site.store.rules.lockdown()
        await screen.click("Lock down")
        await screen.see("Nobody is admitted at any door", "main ● locked down")
        screen.app.clear_notifications()
        await screen.click("Doors 5")
        await screen.click("yard", times=2)
        await screen.see("this overrides it", "yard, for 5 seconds")
        await screen.click("Unlock   ")
        await screen.see("yard ○ UNLOCKED")
        time.advance(seconds=6)
        await screen.click("Press l to lift it")
        await screen.click("Lift it")
        await screen.see("yard ● locked simulated")
    [unlock] = site.store.audit.latest(AuditFilter([Topic.UNLOCKED]))
    assert (unlock.operator, unlock.door) == (OPERATOR, "yard")


async def test_an_unlock_does_not_override_a_lockdown_that_began_after_the_question(site, office):
    async with console(site) as screen:
        await screen.press("u")
        office.doors.set_lockdown(True)
        await screen.confirm()
        await screen.see("the site is in lockdown")
    assert site.store.audit.latest(AuditFilter([Topic.UNLOCKED])) == []


async def test_a_failed_door_and_a_paused_one(site, office, time):
    office.doors.unlock("main")
    site.store.audit.append(Entry(Topic.DOOR_FAILED, door="main", detail="the relay is gone"))
    site.store.lockouts.save(Strikes(Scope.DOOR_PAUSE, "yard", 20, time.now, time.now.replace(minute=5)))
    async with console(site) as screen:
        await screen.see("main ✗ FAILED: the relay is gone", "yard ● paused until 13:05:00")
        await screen.press("5", "r")
        await screen.confirm()
        await screen.press("1")
        await screen.see("yard ● locked")


async def test_a_schedule_a_group_and_a_holiday(site):
    rules = site.store.rules
    async with console(site) as screen:
        await screen.press("3", "s")
        await screen.fill(name="Office", hours="weekdays 9-5")
        await screen.press("enter")
        await screen.see("9-5 is ambiguous")
        await screen.fill(hours="weekdays 9-17")
        await screen.press("enter", "g")
        await screen.fill(name="DEFAULT")
        await screen.press("tab", "end", "space", "tab", "enter", "down", "enter")
        await screen.confirm()
        await screen.see("there is already a group called default")
        await screen.fill(name="Drivers")
        await screen.confirm()
        await screen.press("h")
        await screen.fill(day="25 December 2031")
        await screen.press("enter")
        screen.app.clear_notifications()
        await screen.see("Drivers 0 yard Office", "Office Mon-Fri 09:00-17:00", "2031-12-25 Thu Holiday")
        assert rules.groups() == {"default": Group("default"), "Drivers": Group("Drivers", ("yard",), "Office")}
        assert rules.holidays() == {date(2031, 12, 25): "Holiday"}
        await screen.press("tab", "delete")
        await screen.confirm()
        await screen.see("the schedule Office is in use")
        await screen.press("escape", "tab", "delete")
        await screen.confirm()
    assert rules.holidays() == {}
