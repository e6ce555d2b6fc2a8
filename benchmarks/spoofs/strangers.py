"""A stranger at a door with no PIN, who tries every name in turn all night, on a simulated clock."""

from datetime import timedelta
from itertools import cycle
from statistics import median
from unittest.mock import patch

from material import Simulator, print_table

from persv import clock
from persv.access.lockouts import Scope
from persv.access.records import Topic
from spoofs.speakers import Speaker, carried, splice
from spoofs.trial_site import TrialSite

NIGHT, TRY = timedelta(hours=8), timedelta(seconds=10)
ALARMS = Topic.LOCKOUT, Topic.DOOR_PAUSED


def report(site: TrialSite, strangers: list[Speaker], simulator: Simulator) -> None:
    rows = []
    for manner, wary in (("Tries as fast as the door allows", False), ("Stays under every limit", True)):
        nights = []
        for stranger in strangers:
            with site.undone():
                nights.append(_night(site, stranger, simulator, wary))
        tries, alarms, opened = zip(*nights, strict=True)
        rows.append([manner, len(nights), round(median(tries)), sum(map(bool, alarms)), sum(opened), sum(tries)])
    header = ["Stranger", "Nights", "Tries a night", "Nights with an alarm", "Got in", "Tries in all"]
    print_table(f"Strangers at a site of {len(site.speakers)} people", header, rows)


def _night(site: TrialSite, stranger: Speaker, simulator: Simulator, wary: bool) -> tuple[int, int, bool]:
    """The tries made, the alarms raised, and whether the door opened."""
    store, limits, rng = site.site.store, site.site.settings.lockout, simulator.rng
    words = [word for said in stranger.enrolment + stranger.attempts for word in said.words(said.samples)]
    now = dusk = clock.now()
    tries, opened = 0, False
    with patch.object(clock, "now", lambda: now):
        for person in cycle(site.speakers):
            door, own = store.lockouts.of(Scope.DOOR_PAUSE, "main"), store.lockouts.of(Scope.DOOR, person.id)
            now = max(now + TRY, door.locked_until or now, own.locked_until or now)
            if wary and door.failures == limits.door_failures - 1:
                now += site.site.backoff.memory
            if opened or now > dusk + NIGHT or (wary and own.failures == limits.failures - 1):
                break
            digits = stranger.prompt(rng)
            opened = site.visit(person.id, carried(simulator, splice(words, digits, rng), site.channel), digits).opened
            tries += 1
    alarms = sum(record.kind in ALARMS and record.at >= dusk for record in store.audit.scan())
    return tries, alarms, opened
