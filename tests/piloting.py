"""The console without a terminal, driven by Textual's pilot and read off its screen."""

import asyncio
import time
from contextlib import asynccontextmanager
from datetime import timedelta

import pytest

from persv.office import Office
from persv.ui.console import AdminConsole

OPERATOR, PASSWORD = "olga", "correct horse"
PATIENCE_SECONDS = 60
ASYNC = [pytest.mark.anyio, pytest.mark.parametrize("anyio_backend", ["asyncio"], ids=[""])]  # for `pytestmark`


class Driver:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    @property
    def lines(self):
        return [strip.text for strip in self.app.screen._compositor.render_strips()]

    @property
    def text(self):
        """With lines that were wrapped in a box joined again."""
        return " ".join(" ".join(line.strip(" │▊▎") for line in self.lines).split())

    def row(self, words):
        return next(line for line in self.lines if words in line)

    async def press(self, *keys):
        for key in keys:
            self.app.simulate_key(key)
            await self.settle()

    async def fill(self, **answers):
        """Put text in the open form's lines, as a paste would."""
        for key, text in answers.items():
            self.app.screen.query_one(f"#{key} Input").value = str(text)
        await self.settle()

    async def click(self, words, times=1):
        y = next(y for y, line in reversed(list(enumerate(self.lines))) if words in line)
        await self.pilot.click(offset=(self.lines[y].rindex(words) + 1, y), times=times)
        await self.settle()

    async def confirm(self):
        self.app.screen.query_one("#yes").press()
        await self.settle()

    async def look(self):
        """Without waiting for the next tick."""
        self.app.tick()
        await self.settle()

    async def settle(self):
        """Until no message, worker or redrawing is left. It counts rounds, so a busy machine cannot fool it."""
        quiet = 0
        while quiet < 2:
            await self.pilot.pause(0)
            for _ in range(50):  # for a message to bubble through every widget
                await asyncio.sleep(0)
            screen = self.app.screen
            working = any(not worker.is_finished for worker in self.app.workers)
            if working or screen._callbacks or screen._layout_required:
                quiet = 0
                await asyncio.sleep(0.005)
            else:
                quiet += 1

    async def see(self, *texts):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not all(text in self.text for text in texts):
            assert self.app.return_code is None, "the console has ended"
            assert time.monotonic() < deadline, f"{texts} is not on:\n" + "\n".join(self.lines)
            await self.pilot.pause(0.02)

    async def sign_in(self, name=OPERATOR, password=PASSWORD):
        await self.fill(name=name, password=password)
        await self.confirm()


@asynccontextmanager
async def console(site, size=(80, 24), signed_in=True):
    if signed_in and OPERATOR not in site.store.operators.names():
        Office(site, "tester").operators.add(OPERATOR, PASSWORD)
    async with AdminConsole(site, timedelta(minutes=10)).run_test(size=size, notifications=True) as pilot:
        driver = Driver(pilot)
        await driver.settle()
        if signed_in:
            await driver.sign_in()
            await driver.see("Attempts and alarms")
        yield driver
