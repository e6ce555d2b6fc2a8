import shutil

import pytest

from calls import enrolment_answers
from persv.access.people import Enrolee
from persv.office import Office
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
            Office(site, "tester").people.add(person, person.title())
            voices.enrol(Enrolee(person), [voices.read(*answer) for answer in answers], "form")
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
        enrolment = site.store.enrolments.of(person)
        Office(site, "tester").people.add(twin, "Twin")
        site.store.enrolments.add(
            twin, site.store.enrolments.recordings(enrolment), enrolment.prints, "form", replace=False
        )

    return enrol_copy
