import pytest
import yaml

from persv import shipped
from persv.access.people import new_person
from persv.engine.calibration import FIRST_TRY_SHARE, RETRY_SHARE
from persv.errors import PersvError
from persv.formats.documents import read_document
from persv.settings import MAX_TRIES, Settings
from persv.site import CONFIG, DATABASE, KEY, Site


def settings_from(tmp_path, text):
    (tmp_path / CONFIG).write_text(text, encoding="utf-8")
    return read_document(tmp_path / CONFIG, Settings)


def test_making_a_site_again_changes_nothing(site):
    site.store.people.add(new_person("alice", "Alice"))
    (site.folder / CONFIG).write_text("dialogue: {tries: 2}")
    key = (site.folder / KEY).read_bytes()
    with Site.create(site.folder) as again:
        assert (again.settings.dialogue.tries, len(again.store.people.all())) == (2, 1)
    assert (site.folder / KEY).read_bytes() == key


def test_a_lost_key_is_reported_and_not_replaced(site):
    (site.folder / KEY).unlink()
    with pytest.raises(PersvError, match=r"cannot read .*site\.key"):
        Site.create(site.folder)
    assert not (site.folder / KEY).exists()


@pytest.mark.parametrize(("file", "message"), [(KEY, r"site\.key is damaged"), (DATABASE, "file is not a database")])
def test_a_damaged_file_is_named(site, file, message):
    site.store.close()
    (site.folder / file).write_text("damaged " * 100)
    with pytest.raises(PersvError, match=message):
        Site(site.folder)


def test_the_shipped_config_shows_every_setting_at_its_default():
    def names(section):
        return {name: names(value) for name, value in section.items()} if isinstance(section, dict) else None

    shown, defaults = names(yaml.safe_load(shipped.CONFIG.read_text(encoding="utf-8"))), names(Settings().model_dump())
    wiring = ("door", "other_doors", "events")  # whose settings depend on the kind, and are shown as examples
    assert {name: shown[name] for name in shown if name not in wiring} == {
        name: defaults[name] for name in defaults if name not in wiring
    }
    assert read_document(shipped.CONFIG, Settings) == Settings()


def test_the_most_tries_allowed_spend_no_more_than_the_false_accept_target():
    assert round(FIRST_TRY_SHARE + (MAX_TRIES - 1) * RETRY_SHARE, 9) <= 1


@pytest.mark.parametrize(
    "text", ["", "# nothing\n", "dialogue:\n  # tries: 2\n", "\ufeffdoor:\r\n  kind:\u00a0simulated\r\n"]
)
def test_settings_that_are_left_out_take_their_defaults(tmp_path, text):
    assert settings_from(tmp_path, text) == Settings()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("dialogue:\n  trys: 3", r"dialogue\.trys is not a known setting"),
        ("dialogue:\ntries: 3", "tries is not a known setting"),
        ("dialogue:\n  tries: 4", r"dialogue\.tries: .* less than or equal to 3, not '4'"),
        ("dialogue:\n  tries:", r"dialogue\.tries: .* integer"),
        ("dialogue:\n  tries:2", "dialogue must be made of `name: value` lines"),
        ("dialogue:\n  pause_seconds: 1,5", r"dialogue\.pause_seconds: .* number"),
        ("dialogue:\n  pause_seconds: nan", r"dialogue\.pause_seconds"),
        ("door:\n  kind: relay", r"door\.kind: .*'simulated'"),
        ("time_zone: Stockholm", "time_zone: must be local or a name such as"),
        ("time_zone: ../../etc/passwd", "time_zone: must be local"),
        ("database: mysql://me:secret@host/db", "database: must be sqlite or a URL such as [^ ]*$"),
        ("other_doors: [{name: Main}]", "needs a `name` of its own"),
        ("dialogue:\n  tries: 1\n  tries: 5", "line 3: tries is given twice"),
        ("dialogue:\n\ttries: 1", "line 2: .* must be spaces"),
        ("a: &a [1]\nb: *a", r"line 2: a value that starts with \* needs quotes"),
        ("[" * 5000, "nested more than 8 deep"),
        ("#" * 200_000, "the limit is 100 KB"),
        ("a: \x00", "is not YAML"),
    ],
    ids=lambda value: value[:30],
)
def test_a_mistake_in_the_settings_is_named(tmp_path, text, message):
    with pytest.raises(PersvError, match=message):
        settings_from(tmp_path, text)
