import shutil

import pytest

from calls import enrolment_answers
from persv.access.people import new_person
from persv.site import Site
from persv.voices import Voices
from speech import Speaker

PEOPLE = ["jackson", "george", "lucas", "nicolas"]


@pytest.fixture(scope="session")
def enrolled_folder(shared_speech, tmp_path_factory):
    with Site.create(tmp_path_factory.mktemp("enrolled")) as site:
        voices = Voices(site)
        for person in PEOPLE:
            answers = enrolment_answers(Speaker(shared_speech, f"fsdd-{person}"), name=(), spare=0)
            site.store.add_person(new_person(person, person.title()))
            voices.enrol(person, [voices.read(*answer) for answer in answers], "form")
    return site.folder


@pytest.fixture
def site(enrolled_folder, tmp_path):
    """With four real speakers, enrolled in the order of `PEOPLE`."""
    with Site(shutil.copytree(enrolled_folder, tmp_path / "site")) as site:
        yield site


@pytest.fixture
def enrol_copy(site):
    """Enrols a person's recordings again under another ID."""

    def enrol_copy(person, twin):
        enrolment = site.store.enrolment(person)
        site.store.add_person(new_person(twin, "Twin"))
        site.store.enrol(twin, site.store.recordings(enrolment), enrolment.prints, "form", replace=False)

    return enrol_copy
