"""A site keeps working when its models change, and nobody enrols again."""

from dataclasses import replace

import pytest

from persv.access.messages import Ending
from persv.engine import Engine
from persv.errors import PersvError
from persv.office import Office
from persv.site import CONFIG, Site
from persv.store import Prints
from persv.voices import Voices
from visits import ALEX, KEYS, STRANGER, enrol_alex, visit


@pytest.fixture
def site(forgetful_site):
    return forgetful_site


def save_other_bundle(path):
    """Its sounds have the opposite sign. It is as good as the shipped one, but neither can use the other's prints."""
    bundle = Engine().bundle
    replace(bundle, gate=replace(bundle.gate, projection=-bundle.gate.projection, typical=-bundle.gate.typical)).save(
        path
    )


def test_a_site_enrolled_with_one_bundle_works_with_another_and_back(site):
    enrol_alex(site)
    before = site.store.enrolments.of("alex")
    save_other_bundle(site.folder / "other.npz")
    for bundle in ("other.npz", "shipped"):
        (site.folder / CONFIG).write_text(f"engine: {{bundle: {bundle}}}\naccess: {{refuse_heard_audio: false}}")
        with Site(site.folder) as restarted:
            voices = Voices(restarted)
            assert visit(restarted, voices=voices) is Ending.ADMITTED
            assert visit(restarted, voices=voices, steps=[KEYS, *[STRANGER] * 3]) is Ending.REFUSED
            assert visit(restarted, voices=voices, steps=[KEYS, *[ALEX | {"digits": "96471"}] * 3]) is Ending.REFUSED
            Office(restarted, "tester").people.release("alex")
        after = site.store.enrolments.of("alex")
        assert (after.id, after.prints.engine_version) == (before.id, voices.engine.version)
        assert (voices.engine.version == before.prints.engine_version) == (bundle == "shipped")


def test_prints_of_older_models_are_rebuilt_without_being_read(site):
    enrol_alex(site)
    enrolment = site.store.enrolments.of("alex")
    site.store.enrolments.update_prints(enrolment, Prints("older", b"another format", b"another format"))
    assert visit(site) is Ending.ADMITTED
    assert site.store.enrolments.of("alex").prints.engine_version == enrolment.prints.engine_version


def test_models_that_find_no_name_leave_keyed_entry_and_later_ones_try_again(site, monkeypatch, caplog):
    def no_name(engine, readings):
        raise PersvError("none of the enrolment recordings holds a name")

    def outdate():
        enrolment = site.store.enrolments.of("alex")
        assert site.store.enrolments.update_prints(enrolment, replace(enrolment.prints, engine_version="older"))

    enrol_alex(site)
    outdate()
    with monkeypatch.context() as patch:
        patch.setattr(Engine, "name_print", no_name)
        assert visit(site) is not Ending.ADMITTED
        assert visit(site, steps=[KEYS, ALEX]) is Ending.ADMITTED
    assert "alex must key in their number" in caplog.text
    assert not site.store.people.get("alex").spoken_name
    outdate()
    assert visit(site) is Ending.ADMITTED
    assert site.store.people.get("alex").spoken_name


def test_a_rebuild_that_fails_keeps_what_was_stored(site, monkeypatch):
    def no_digits(engine, readings):
        raise PersvError("none of the enrolment recordings holds its digits")

    enrol_alex(site)
    site.store.enrolments.update_prints(site.store.enrolments.of("alex"), older := Prints("older", b"voice", b"name"))
    monkeypatch.setattr(Engine, "enrol", no_digits)
    with pytest.raises(PersvError, match="holds its digits"):
        visit(site, steps=[KEYS, ALEX])
    assert site.store.enrolments.of("alex").prints == older
