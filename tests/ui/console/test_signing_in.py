import pytest
from textual.widgets import Static

from persv.access.records import Entry, Topic
from persv.office import Office
from persv.site import Site
from persv.ui.console.background import Loader
from piloting import ASYNC, OPERATOR, PASSWORD, console

pytestmark = ASYNC


async def test_a_new_site_makes_its_first_operator_and_says_how_to_begin(tmp_path):
    with Site.create(tmp_path / "new") as site:
        async with console(site, signed_in=False) as screen:
            await screen.fill(name="ann", password=PASSWORD, again="another one")
            await screen.confirm()
            await screen.see("the two passwords differ")
            assert PASSWORD not in screen.text
            await screen.fill(again=PASSWORD)
            await screen.confirm()
            await screen.see("Nothing has happened at a door yet")
            await screen.press("2")
            await screen.see("Nobody yet. Press a")
        assert site.store.operators.has_password("ann", PASSWORD)


async def test_nobody_makes_themselves_an_operator_once_there_is_one(tmp_path, monkeypatch):
    monkeypatch.setattr("persv.ui.console.app.LOOK_SECONDS", 3600)
    with Site.create(tmp_path / "new") as site:
        async with console(site, signed_in=False) as screen:
            await screen.fill(name="mallory", password=PASSWORD, again=PASSWORD)
            Office(site, "tester").operators.add(OPERATOR, PASSWORD)
            await screen.confirm()
            await screen.see("Sign in to persv")
        assert site.store.operators.names() == [OPERATOR]


async def test_the_locked_console_gives_nothing_away_but_that_there_is_an_alarm(site, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    site.store.audit.append(Entry(Topic.DURESS, person_id="0042", door="yard"))
    async with console(site, signed_in=False) as screen:
        await screen.sign_in(password="a wrong guess")
        await screen.press("escape", "ctrl+p", "ctrl+o", "ctrl+z")
        await screen.see("wrong name or password", "ALARM Sign in to see")
        assert not any(word in screen.text for word in ("DURESS", "Alice", "yard"))
        assert len(screen.app.screen_stack) == 2
        await screen.sign_in()
        await screen.see("Press ! to see. DURESS · yard · Alice Example")
    assert [path.name for path in tmp_path.iterdir()] == ["site"]


async def test_it_locks_when_left_idle_even_over_a_secret(site, time):
    async with console(site) as screen:
        time.advance(minutes=9)
        await screen.pilot.press("2")
        time.advance(minutes=9)
        await screen.look()
        await screen.press("enter", "p", "enter")
        await screen.see("cannot be shown again")
        time.advance(minutes=11)
        await screen.look()
        await screen.see("left idle")
        assert "Alice" not in screen.text
        assert len(screen.app.screen_stack) == 2
        await screen.sign_in()
        await screen.see("Attempts and alarms")


async def test_an_operator_who_is_removed_changes_nothing_and_is_signed_out(site, office, monkeypatch):
    monkeypatch.setattr("persv.ui.console.app.LOOK_SECONDS", 3600)
    async with console(site) as screen:
        await screen.press("8", "a")
        await screen.fill(name="pat", password=PASSWORD, again=PASSWORD)
        await screen.press("enter")
        await screen.see("olga (you)", "pat")
        await screen.press("l")
        office.operators.remove(OPERATOR)
        await screen.confirm()
        await screen.see("Sign in to persv", "no longer an operator")
        assert not site.store.rules.lockdown()
        await screen.sign_in("pat")
        await screen.see("pat ·")


async def test_a_crash_report_holds_no_password(site, monkeypatch, capsys):
    monkeypatch.setattr("persv.ui.console.sign_in.sign_in", lambda site, name, password: 1 / 0)
    with pytest.raises(Exception, match="ZeroDivisionError"):
        async with console(site):
            pass
    report = "".join(capsys.readouterr())
    assert "ZeroDivisionError" in report
    assert PASSWORD not in report


async def test_a_read_that_ends_as_its_page_is_taken_down_does_not_crash_the_console(site):
    async with console(site) as screen:
        removed = Static()
        await screen.app.screen.mount(removed)
        await removed.remove()
        loader = Loader(screen.app, lambda: None, lambda found: removed.screen, print)
        loader.request()
        await screen.settle()
        assert (loader.reading, screen.app.return_code) == (False, None)
