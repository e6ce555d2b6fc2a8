"""Two real servers on one PostgreSQL database."""

from collections import Counter

import pytest

from callers.caller import converse
from postgres import postgres_server
from sql import attempts
from waiting import wait_until

FAILURES = 3


@pytest.fixture
def own_postgres():
    with postgres_server() as server:
        yield server


def test_racing_calls_get_no_more_tries_than_the_lockout_allows(telephony, postgres):
    lockout = {"failures": FAILURES, "first_seconds": 3600}
    telephony.open(database=postgres.new_database(), lockout=lockout, dialogue={"tries": 1})
    alice, stranger = telephony.add("alice", "jackson"), telephony.add("stranger", "lucas", enrolled=False)
    servers = [telephony.serve("audiosocket") for _ in range(2)]
    keys = {"welcome": f"{alice.keypad}#", "key-pin": "1#"}
    calls = [telephony.caller(telephony.dial(server, "audiosocket"), stranger, keys) for server in servers * 6]
    converse(*calls)
    assert [call.heard[-1] for call in calls] == ["refused"] * len(calls)
    recorded = attempts(telephony.site)
    assert len(recorded) == len(calls)
    assert sum(each["score"] is not None for each in recorded) == FAILURES
    assert (
        Counter(each["reason"] for each in recorded)["locked-out"] >= len(calls) - FAILURES - 1
    )  # one may be unusable


def test_killing_one_server_loses_no_attempt_that_was_answered(telephony, postgres, persv):
    settings = {"lockout": {"failures": 100}, "access": {"refuse_heard_audio": False}, "telephone": {"pin": False}}
    telephony.open(database=postgres.new_database(), **settings)
    alice = telephony.add("alice", "jackson")
    doomed, survivor = (telephony.serve("audiosocket") for _ in range(2))
    groups = [
        [telephony.caller(telephony.dial(server, "audiosocket"), alice, reaction=0.1 * n) for n in range(8)]
        for server in (doomed, survivor)
    ]
    calls = groups[0] + groups[1]
    converse(*calls, until=lambda: any(call.delays for call in groups[0]))
    told = [call.asked[0] for call in groups[0] if call.delays]
    doomed.process.kill()
    converse(*calls)
    assert [call.heard[-1] for call in groups[1]] == ["admitted"] * 8
    told += [call.asked[-1] for call in calls if "admitted" in call.heard]
    assert set(told) <= {each["digits"] for each in attempts(telephony.site)}
    assert persv("audit", "check").exit_code == 0


def test_a_database_that_goes_away_mid_call_opens_nothing_and_the_server_recovers(telephony, own_postgres):
    telephony.open(database=own_postgres.new_database())
    alice = telephony.add("alice", "jackson")
    server = telephony.serve("audiosocket")
    call = telephony.caller(telephony.dial(server, "audiosocket"), alice, {"key-pin": ""})
    converse(call, until=lambda: call.asked)
    own_postgres.stop()
    try:
        converse(call)
        assert call.heard[-1] == "failed"
        assert server.get("/health") == (503, '{"healthy": false, "faults": ["the database is unavailable"]}')
    finally:
        own_postgres.start()
    wait_until(lambda: server.get("/health")[0] == 200)
    assert not attempts(telephony.site)
    again = telephony.caller(telephony.dial(server, "audiosocket"), alice)
    converse(again)
    assert again.heard[-1] == "admitted"
