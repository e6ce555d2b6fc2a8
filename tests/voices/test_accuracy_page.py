"""The console's Accuracy page, on real voices."""

import json
import threading

from persv.engine.likeness import Likeness
from piloting import ASYNC, console

pytestmark = ASYNC


async def test_it_measures_in_the_background_can_be_stopped_and_agrees_with_the_command(site, persv, monkeypatch):
    may_go_on, survey = threading.Event(), Likeness.survey
    monkeypatch.setattr(Likeness, "survey", lambda *arguments: may_go_on.wait(60) and survey(*arguments))
    async with console(site, (120, 40)) as screen:
        await screen.pilot.press("7", "m", "2")
        await screen.see("4 people")
        await screen.pilot.press("7", "escape")
        may_go_on.set()
        await screen.see("Measure for the doors")
        assert "Threshold" not in screen.text
        await screen.press("p")
        await screen.see("Accuracy by telephone", "config.yaml", "George (george)")
        for setting in json.loads(persv("accuracy", "--channel", "phone", "--json").stdout)["settings"]:
            assert f"{setting['threshold']:.2f} {setting['accepted']} (" in screen.text
