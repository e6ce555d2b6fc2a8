import pytest

from persv.access.entrance import Entrance
from persv.settings.telephone import Address, TelephoneSettings
from persv.telephone.admission import Capacity, Refused, Routes

DOORS = ["main", "yard"]


def test_by_default_every_number_but_one_reaches_the_first_door_and_needs_a_pin():
    routes = Routes(TelephoneSettings(), DOORS)
    assert {routes.find(number, "127.0.0.1").entrance for number in ("", "1", "x")} == {Entrance("main", True, True)}
    assert routes.find("900", None).enrols


def test_an_intercom_is_one_only_over_sip():
    routes = Routes(TelephoneSettings(intercoms=[{"address": "127.0.0.5", "door": "yard"}]), DOORS)
    assert routes.find("1", "127.0.0.5").entrance == Entrance("yard", remote=False, pin=True)
    assert routes.find("1", None).entrance.remote


def answered(capacity, peer, times):
    count = 0
    for now in times:
        try:
            capacity.take(peer, now)
        except Refused:
            continue
        capacity.give_back()
        count += 1
    return count


def test_a_peer_gets_one_burst_and_then_its_rate_and_holds_up_no_other():
    capacity = Capacity(TelephoneSettings(max_calls=10, calls_per_minute=60))
    assert answered(capacity, "a", [0] * 100) == 10
    assert answered(capacity, "b", [0]) == 1
    assert answered(capacity, "a", [tenth / 10 for tenth in range(600)]) == 60


@pytest.mark.parametrize(("text", "shown"), [("localhost:80", "127.0.0.1:80"), ("[::1]:0", "[::1]:0")])
def test_addresses(text, shown):
    assert str(Address.parse(text)) == shown


@pytest.mark.parametrize("text", ["", ":80", "127.0.0.1", "127.0.0.1:99999", "a@127.0.0.1:1", "127.0.0.1:1/x", "[:1"])
def test_what_is_no_address(text):
    with pytest.raises(ValueError, match="IP address and a port"):
        Address.parse(text)
