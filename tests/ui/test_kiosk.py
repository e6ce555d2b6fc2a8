"""The kiosk as a person meets it: a real terminal, a real sound server and real speech, in real time."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from persv.access.credentials import Kind
from persv.access.records import Topic
from persv.audio import RATE
from persv.audio.files import read_audio
from persv.office import Office
from sound_server import sound_server
from speech import Speaker
from sql import attempts, records
from terminal import Terminal

ESCAPE = "\x1b"


@pytest.fixture(scope="module")
def room():
    with sound_server() as room:
        yield room


@pytest.fixture
def start(site, room):
    def start(*command, config="kiosk: {result_seconds: 2}"):
        (site.folder / "config.yaml").write_text(config)
        return Terminal(["--site", site.folder, *command], room.environment)

    return start


def converse(terminal, room, speech, *endings):
    """Answer each prompt with `speech(digits)` until one of the endings shows."""
    while (seen := terminal.wait_for(*endings, "Speak now")) == "Speak now":
        with ThreadPoolExecutor() as mouth:  # the screen must be read meanwhile, or the terminal fills up
            mouth.submit(room.play, speech(terminal.large_digits()))
            terminal.wait_until(lambda: "Speak now" not in terminal.text)
    return seen


def test_a_speaker_enrols_and_is_admitted_but_a_stranger_and_a_replay_are_not(shared_speech, site, room, start):
    alice, stranger = Speaker(shared_speech, "fsdd-jackson"), Speaker(shared_speech, "fsdd-george")
    said = []

    def as_alice(digits):
        said.append(alice.say(digits, alice.name()))
        return said[-1]

    Office(site, "tester").people.add("alice", "Alice [red]", "1001")
    with start("kiosk") as kiosk:  # already running when she enrols
        kiosk.wait_for("Press Enter")
        with start("enrol", "alice") as desk:
            desk.wait_for("Press 1 to agree")
            assert "Enrolling Alice [red]" in desk.text
            desk.press("1")
            assert converse(desk, room, as_alice, "You are enrolled", "could not enrol") == "You are enrolled"
            assert desk.exit_code() == 0

        def visit(keys, speech, *endings):
            kiosk.wait_for("Press Enter")
            kiosk.press(keys)
            return converse(kiosk, room, speech, "The door is open", "The door stays shut", *endings)

        assert visit("\r", as_alice) == "The door is open"
        assert visit("1001\r", stranger.say) == "The door stays shut"
        assert visit("\r", lambda digits: said[-1], "a little more") == "a little more"
        kiosk.press("\x03")
        assert kiosk.exit_code() == 0

    *_, admitted, first, second, third, replay = attempts(site)
    assert (admitted["person_id"], admitted["admitted"], admitted["played"]) == ("alice", True, False)
    assert {(each["person_id"], each["keyed"], each["admitted"]) for each in (first, second, third)} == {
        ("alice", True, False)
    }
    assert (replay["channel"], replay["reason"]) == ("door", "heard-before")


def test_the_kiosk_does_not_hear_its_own_prompt(site, room, start, tmp_path):
    config = "{kiosk: {speak_digits: true}, dialogue: {wait_seconds: 1, silences: 1}}"
    with room.recording(tmp_path / "room.wav"), start("kiosk", config=config) as kiosk:
        kiosk.wait_for("Press Enter")
        kiosk.press("\r")
        kiosk.wait_for("There was no answer")
    assert (abs(read_audio(tmp_path / "room.wav")) > 0.05).sum() > RATE  # the prompt was loud in the room
    assert attempts(site) == []


def test_keys_repeat_correct_and_cancel(start):
    with start("kiosk", config="kiosk: {speaker: none}") as kiosk:
        kiosk.wait_for("Press Enter")
        kiosk.press(ESCAPE)
        kiosk.press("4\x1b[15~\x1b[A2")  # F5 and an arrow between the digits
        kiosk.wait_for(" 4 2 ")
        kiosk.press("\x7f")
        kiosk.wait_for("Speak now")
        assert "Say your name" in kiosk.text
        digits = kiosk.large_digits()
        kiosk.press("*42#")
        kiosk.wait_for("Please say these digits")
        kiosk.wait_for("Speak now")
        assert kiosk.large_digits() == digits
        kiosk.press(ESCAPE)
        kiosk.wait_for("Press Enter")


def test_an_enrolment_with_no_microphone_ends_with_the_fix(office, start):
    office.people.add("alice", "Alice")
    with start("enrol", "alice", config="kiosk: {microphone: no such thing}") as desk:
        desk.wait_for("cannot use the microphone (no such thing)")
        assert desk.exit_code() == 2


def test_the_kiosk_reports_an_unplugged_microphone_once_and_recovers(site, room, start):
    with start("kiosk", config="kiosk: {speaker: none}") as kiosk:
        kiosk.wait_for("Press Enter")
        with room.unplugged():
            kiosk.wait_for("microphone")
        kiosk.wait_for("Press Enter")
        kiosk.press("\r")
        kiosk.wait_for("Speak now")
    assert [record.kind for record in records(site)] == [Topic.KIOSK_FAILED]


def test_no_key_leaves_the_kiosk_of_a_site_in_use_and_codes_stay_off_its_screen(site, office, start):
    office.operators.add("olga", "a long password")
    office.people.add("alice", "Alice", "1001")
    code = office.credentials.issue("alice", Kind.PASS)
    with start("kiosk", config="kiosk: {speaker: none, result_seconds: 1}") as kiosk:
        kiosk.wait_for("Press Enter")
        kiosk.press("\x03\x1a\x1c\x04\x13")  # Ctrl with C, Z, backslash, D and S
        kiosk.press(f"\r\r1001\r{code}")
        kiosk.wait_for(" ".join("•" * len(code)))
        assert "Key in your code" in kiosk.text
        kiosk.press("\r")
        kiosk.wait_for("The door is open")
        kiosk.terminate()
        assert kiosk.exit_code() == 0
