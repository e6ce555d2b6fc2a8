"""The doorkeeper on both kinds of database, given verdicts and not audio."""

import pytest

from persv.access.attempts import Attempt
from persv.access.credentials import Kind
from persv.access.entrance import Entrance
from persv.access.messages import CheckCode
from persv.site import CONFIG, Site
from persv.verdict import Channel, Reason, Verdict
from persv.visits.doorkeeper import Doorkeeper


@pytest.fixture
def site(either_site):
    with (either_site.folder / CONFIG).open("a") as config:
        config.write("time_zone: America/New_York\nother_doors: [{name: store}]\n")
    with Site(either_site.folder) as site:
        yield site


@pytest.fixture(autouse=True)
def _alice(time, office):
    office.people.add("alice", "Alice Example", "1001")


@pytest.fixture
def speak(site):
    """One try by voice, as a visit makes it. Gives the reason on record: `match` if the door is to open."""

    def speak(reason=Reason.MATCH, who="alice", pin=None, **entrance):
        doorkeeper = Doorkeeper(site, Entrance(pin=pin is not None, **entrance), Channel.DOOR, played=False)
        refusal = doorkeeper.count(who, by_voice=True)
        decided = doorkeeper.decide(Attempt(who, True, "04719", Verdict(reason), refusal=refusal, pin=pin))
        assert decided.admitted == (decided.reason == "match")
        return decided.reason

    return speak


@pytest.fixture
def key_code(site):
    """The same with a code in place of the voice: `pass` if the door is to open."""

    def key_code(code, keypad="1001", kinds=(Kind.PASS, Kind.DURESS)):
        doorkeeper = Doorkeeper(site, Entrance(), Channel.DOOR, played=False)
        checked = doorkeeper.check_code(CheckCode(keypad, code, frozenset(kinds)))
        if checked.kind is Kind.ENROLMENT:
            return "may enrol"
        decided = doorkeeper.decide(Attempt(checked.person_id, True, code=checked.kind, refusal=checked.refusal))
        assert decided.admitted == (decided.reason == "pass")
        return decided.reason

    return key_code
