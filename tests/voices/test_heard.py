from concurrent.futures import ThreadPoolExecutor

import pytest
import soxr

from calls import enrolment_answers
from persv.access.messages import Ending
from persv.access.people import Enrolee
from persv.audio import RATE
from persv.office import Office
from persv.site import CONFIG, Site
from persv.verdict import Channel, Outcome, Reason, Verdict
from persv.voices import Voices, heard
from speech import Speaker
from sql import attempts, sql
from visits import ALEX, enrol_alex, visit

PASSED, CLOSE_CALL = Verdict(Reason.MATCH, 9.0, 4.0), Verdict(Reason.OTHER_VOICE, 3.0, 4.0)
STRANGER, CLIPPED = Verdict(Reason.OTHER_VOICE, -9.0, 4.0), Verdict(Reason.CLIPPED, 9.0, 4.0)


@pytest.fixture
def voices(site):
    return Voices(site)


@pytest.fixture
def jackson(shared_speech):
    return Speaker(shared_speech, "fsdd-jackson")


@pytest.fixture
def enrolled(jackson, voices):
    """The takes that he enrolled with."""
    return [voices.read(*answer) for answer in enrolment_answers(jackson, name=(), spare=0)]


@pytest.fixture
def fresh(jackson, voices, enrolled):
    return lambda digits="04719": voices.read(jackson.say(digits), digits)


def is_known(voices, take):
    return voices.screen("jackson", take, STRANGER).reason is Reason.HEARD_BEFORE


def kinds(site):
    return [each.kind for each in site.store.heard.of("jackson")]


def test_a_take_passes_once_and_a_restart_does_not_forget_it(site, voices, fresh):
    take = fresh()
    verdict = voices.verify("jackson", take, Channel.DOOR)
    assert voices.screen("jackson", take, verdict).outcome is Outcome.ACCEPT
    assert Voices(site).screen("jackson", take, verdict) == Verdict(
        Reason.HEARD_BEFORE, verdict.score, verdict.threshold
    )
    assert kinds(site) == ["enrolled", "accepted"]


@pytest.mark.parametrize("speed", [0.98, 1.002, 1.02])
def test_a_take_that_passed_does_not_pass_again_at_another_speed(site, voices, fresh, speed):
    take = fresh()
    assert voices.screen("jackson", take, PASSED) == PASSED
    played = voices.read(soxr.resample(take.reading.speech.samples, RATE * speed, RATE), take.digits)
    assert voices.screen("jackson", played, PASSED).reason is Reason.HEARD_BEFORE
    assert kinds(site) == ["enrolled", "accepted"]


def test_the_enrolment_is_known_without_reading_it_again(site, voices, enrolled):
    sql(site, "DELETE FROM recordings")
    assert all(is_known(voices, take) for take in enrolled)


@pytest.mark.parametrize("loss", ["DELETE FROM heard", "UPDATE heard SET fingerprint = x'00'"])
def test_an_enrolment_with_no_usable_fingerprint_gets_one_from_its_recordings(site, voices, enrolled, fresh, loss):
    sql(site, loss)
    assert is_known(voices, enrolled[0])
    assert voices.screen("jackson", fresh(), PASSED) == PASSED
    assert kinds(site) == ["enrolled", "accepted"]


def test_both_enrolments_are_known_after_enrolling_again(site, voices, enrolled, fresh):
    sql(site, "DELETE FROM heard")  # as for someone who enrolled under 0.1.0
    again = [fresh(take.digits) for take in enrolled]
    voices.enrol(Enrolee("jackson", replace=True), again, "form")
    assert is_known(voices, enrolled[0])
    assert is_known(voices, again[0])


def test_the_fingerprint_of_a_replaced_enrolment_cannot_stand_in_for_the_new_one(site, voices, enrolled, fresh):
    old = site.store.enrolments.of("jackson")
    again = [fresh(take.digits) for take in enrolled]
    voices.enrol(Enrolee("jackson", replace=True), again, "form")
    site.store.heard.add("jackson", b"\x01", "enrolled", keep=1, enrolment_id=old.id)
    assert is_known(voices, again[0])


@pytest.mark.parametrize(("verdict", "kept"), [(CLOSE_CALL, True), (CLIPPED, True), (STRANGER, False)])
def test_a_failed_try_is_remembered_if_it_sounds_like_the_person(voices, fresh, verdict, kept):
    take = fresh()
    assert voices.screen("jackson", take, verdict) == verdict
    assert is_known(voices, take) == kept


def test_only_passes_push_out_a_pass_and_nothing_the_enrolment(site, voices, enrolled, fresh, monkeypatch):
    monkeypatch.setattr(heard, "KEPT", {outcome: (kind, 2) for outcome, (kind, _) in heard.KEPT.items()})
    first = fresh()
    voices.screen("jackson", first, PASSED)
    for verdict in [CLOSE_CALL, CLIPPED] * 3:
        voices.screen("jackson", fresh(), verdict)
    assert is_known(voices, first)
    for _ in range(2):
        voices.screen("jackson", fresh(), PASSED)
    assert not is_known(voices, first)
    assert is_known(voices, enrolled[0])
    assert len(kinds(site)) == 7


def test_an_unusable_try_does_not_show_whether_it_was_recognised(site, voices, enrolled):
    assert voices.screen("jackson", enrolled[0], CLIPPED) == CLIPPED
    assert kinds(site) == ["enrolled"]


def test_threads_lose_no_take(voices, fresh):
    takes = [fresh() for _ in range(8)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda take: voices.screen("jackson", take, PASSED), takes)) == [PASSED] * 8
    assert all(is_known(voices, take) for take in takes)


def test_nothing_is_kept_of_a_voice_that_was_erased_during_the_try(site, voices, fresh):
    Office(site, "tester").people.erase_voice("jackson")
    voices.screen("jackson", fresh(), PASSED)
    assert kinds(site) == []


def test_the_setting_turns_it_off(site, enrolled, fresh):
    (site.folder / CONFIG).write_text("access: {refuse_heard_audio: false}")
    with Site(site.folder) as lenient:
        assert [Voices(lenient).screen("jackson", take, PASSED) for take in (enrolled[0], fresh())] == [PASSED] * 2
    assert kinds(site) == ["enrolled"]


def test_a_recording_of_a_visit_opens_nothing_and_refreshes_nothing(tmp_path):
    with Site.create(tmp_path / "empty") as site:
        enrol_alex(site)
        assert visit(site) is Ending.ADMITTED
        refreshes = site.store.enrolments.of("alex").prints.refreshes
        from_enrolment = {"play": "recordings/alex-03149.wav", "digits": "03149"}
        assert visit(site, steps=(ALEX, from_enrolment, ALEX)) is Ending.REFUSED
        assert [attempt["reason"] for attempt in attempts(site)] == ["match", *["heard-before"] * 3]
        assert site.store.enrolments.of("alex").prints.refreshes == refreshes
