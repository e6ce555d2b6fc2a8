import pytest

from persv.engine import Engine
from speech import Speaker

PEOPLE = ["george", "jackson", "lucas", "nicolas", "theo", "yweweler"]
ENROLMENT = ["01234", "56789", "97531", "86420", "30517", "92648", "48193", "70265", "63908", "15472"]
PROMPTS = ["04719", "58263", "71045", "39682", "26851"]


@pytest.fixture(scope="session")
def engine():
    return Engine()


@pytest.fixture(scope="session")
def enrolments(shared_speech, engine):
    """Ten readings by each of six men."""
    speakers = {person: Speaker(shared_speech, f"fsdd-{person}") for person in PEOPLE}
    return {person: [engine.read(speakers[person].say(digits), digits) for digits in ENROLMENT] for person in PEOPLE}


@pytest.fixture(scope="session")
def voiceprints(engine, enrolments):
    return {person: engine.enrol(readings) for person, readings in enrolments.items()}


@pytest.fixture(scope="session")
def returning(shared_speech):
    """Makes one of those men, with the takes that he enrolled with used up."""

    def speaker(person):
        found = Speaker(shared_speech, f"fsdd-{person}")
        found.say("".join(ENROLMENT))
        return found

    return speaker


@pytest.fixture(scope="session")
def recordings(returning):
    """Five later recordings of each, by prompt."""
    speakers = {person: returning(person) for person in PEOPLE}
    return {person: {prompt: speakers[person].say(prompt) for prompt in PROMPTS} for person in PEOPLE}


@pytest.fixture(scope="session")
def attempts(engine, recordings):
    return {person: [engine.read(said[prompt], prompt) for prompt in said] for person, said in recordings.items()}
