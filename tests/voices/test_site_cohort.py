import json

import pytest

from persv.audio.files import read_audio
from persv.site import Site
from persv.store import StoreUnavailable
from persv.verdict import Channel, Outcome
from persv.voices import Voices, cohort
from speech import Speaker, save
from sql import sql


@pytest.fixture
def recording(shared_speech, tmp_path):
    return save(tmp_path / "try.wav", Speaker(shared_speech, "fsdd-jackson").say("58203"))


@pytest.fixture
def verify(recording):
    return lambda voices: voices.verify("jackson", voices.read(read_audio(recording), "58203"), Channel.DOOR)


@pytest.fixture
def with_cohort(site, recording):
    """What the engine says when it is handed these people as the cohort."""
    voices = Voices(site)

    def with_cohort(*people):
        engine, prints = voices.engine, {each: voices.prints.voice(each).voiceprint for each in ("jackson", *people)}
        reading = engine.read(read_audio(recording), "58203")
        return engine.verify(prints["jackson"], reading, Channel.DOOR, engine.cohort([prints[p] for p in people]))

    return with_cohort


def test_the_verify_command_uses_the_sites_cohort(persv, recording, with_cohort):
    printed = json.loads(persv("verify", "jackson", recording, "--prompt", "58203", "--json").stdout)
    expected = with_cohort("jackson", "george", "lucas", "nicolas")
    assert (printed["score"], printed["threshold"]) == (expected.score, expected.threshold)
    assert expected.score != with_cohort().score


def test_the_cohort_follows_another_process(site, verify, with_cohort):
    voices = Voices(site)
    verify(voices)
    with Site(site.folder) as office:
        office.store.erasures.erase("george", whole=True)
        assert verify(voices) == with_cohort("jackson", "lucas", "nicolas")
        lucas, nicolas = (office.store.enrolments.of(person) for person in ("lucas", "nicolas"))
        office.store.enrolments.add(
            "lucas", office.store.enrolments.recordings(lucas), nicolas.prints, "form", replace=True
        )
        assert verify(voices) == with_cohort("jackson", "nicolas", "lucas")
        office.store.erasures.erase("lucas", whole=True)
        office.store.erasures.erase("nicolas", whole=True)
        assert verify(voices) == with_cohort()


def test_only_the_earliest_are_loaded_and_only_once(site, verify, with_cohort, enrol_copy, monkeypatch):
    expected, loaded, enrolment = with_cohort("jackson", "george"), [], site.store.enrolments.of
    monkeypatch.setattr(cohort, "SIZE", 2)
    enrol_copy("lucas", "aaron")
    monkeypatch.setattr(site.store.enrolments, "of", lambda person: loaded.append(person) or enrolment(person))
    voices = Voices(site)
    assert verify(voices) == verify(voices) == expected
    assert sorted(loaded) == ["george", "jackson", "jackson", "jackson"]  # each member, and each claim


def test_the_next_in_line_stands_in_for_a_damaged_member(site, verify, with_cohort, monkeypatch, caplog):
    monkeypatch.setattr(cohort, "SIZE", 2)
    sql(site, "UPDATE enrolments SET voiceprint = x'00' WHERE person_id IN ('george', 'lucas')")
    voices = Voices(site)
    assert verify(voices) == verify(voices) == with_cohort("jackson", "nicolas")
    assert verify(voices).outcome is Outcome.ACCEPT
    assert caplog.text.count("george is left out of the site's calibration") == 1


def test_a_busy_store_is_an_error_and_not_a_smaller_cohort(site, verify, with_cohort, monkeypatch):
    def locked(person):
        raise StoreUnavailable("database is locked")

    voices = Voices(site)
    with monkeypatch.context() as patch:
        patch.setattr(site.store.enrolments, "of", locked)
        with pytest.raises(StoreUnavailable):
            voices.prepare()
    assert verify(voices) == with_cohort("jackson", "george", "lucas", "nicolas")


def test_a_member_rebuilt_by_another_process_is_still_left_out_of_their_own_cohort(site, verify):
    sql(site, outdate := "UPDATE enrolments SET engine_version = 'older' WHERE person_id = 'jackson'")
    voices = Voices(site)
    before = verify(voices)
    sql(site, outdate)
    Voices(site).prepare()
    assert verify(voices) == before
