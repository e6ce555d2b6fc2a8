import csv
import io
import json
from pathlib import Path
from zipfile import ZipFile

import pytest

from persv.access.credentials import Kind
from persv.access.records import Entry, Topic
from persv.errors import PersvError
from persv.store import AuditFilter, Prints, Recording
from sql import records


def rows_of(data):
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline="")))


def test_the_trail_is_exported_privately_as_csv_or_json_and_that_is_recorded(office, site, tmp_path):
    site.store.audit.append(Entry(Topic.ATTEMPT, None, "ann", "main", reason="suspended", score=-1.5))
    site.store.audit.append(Entry(Topic.DOOR_FAILED, door="main", detail="=1+1"))
    assert office.exports.audit(tmp_path / "all.csv") == 2
    attempt, fault = rows_of((tmp_path / "all.csv").read_bytes())
    assert (attempt["person_id"], attempt["explanation"], attempt["score"]) == ("ann", "suspended", "-1.5")
    assert (fault["detail"], fault["alarm"]) == ("'=1+1", "True")
    office.exports.audit(tmp_path / "faults.JSON", AuditFilter([Topic.DOOR_FAILED]))
    assert [each["detail"] for each in json.loads((tmp_path / "faults.JSON").read_text())] == ["=1+1"]
    office.exports.audit(tmp_path / "none.json", AuditFilter(person_id="bob"))
    assert json.loads((tmp_path / "none.json").read_text()) == []
    assert (tmp_path / "all.csv").stat().st_mode & 0o777 == 0o600
    assert [each.operator for each in records(site, Topic.EXPORT)] == ["tester"] * 3


def test_an_export_that_is_stopped_leaves_the_earlier_file(office, tmp_path):
    def stop(records):
        raise KeyboardInterrupt

    (tmp_path / "trail.csv").write_text("earlier")
    with pytest.raises(KeyboardInterrupt):
        office.exports.audit(tmp_path / "trail.csv", advance=stop)
    assert {path.name: path.read_text() for path in tmp_path.iterdir() if path.is_file()} == {"trail.csv": "earlier"}


@pytest.mark.parametrize("name", ["site/site.key", "site/site.db-wal", "site/own.bundle", "link.csv", "b/site.db"])
def test_no_export_takes_the_place_of_a_file_of_a_site(office, site, tmp_path, name):
    (tmp_path / "link.csv").symlink_to(site.folder / "site.key")
    key = (site.folder / "site.key").read_bytes()
    with pytest.raises(PersvError, match="a site's own files"):
        office.roster.export(tmp_path / name)
    assert (site.folder / "site.key").read_bytes() == key


@pytest.mark.parametrize(("name", "cause"), [("missing/out.csv", "No such file"), (".", "a folder or a device")])
def test_a_place_that_cannot_be_written_is_named(office, tmp_path, name, cause):
    with pytest.raises(PersvError, match=cause):
        office.roster.export(tmp_path / name)
    assert records(office.site) == []


def test_a_person_gets_their_own_data_and_no_secret(office, site, tmp_path, time):
    office.people.add("ann", "An Earlier Ann")
    office.people.remove("ann")
    time.advance(days=1)
    office.people.add("ann", "Ann Example")
    office.people.add("bob", "Bob Example")
    audio = (Path(__file__).parents[2] / "prompts" / "1.wav").read_bytes()
    site.store.enrolments.add("ann", [Recording("04719", audio)], Prints("v", b"print", None), "signed a form", False)
    office.credentials.issue("ann", Kind.PIN, "902817")
    office.exports.person("ann", tmp_path / "ann.zip")
    with ZipFile(tmp_path / "ann.zip") as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    details = json.loads(files["person.json"])
    assert (details["name"], details["consent"]) == ("Ann Example", "signed a form")
    assert details["credentials"] == [{"kind": "pin", "issued_at": time.now.isoformat(), "expires_at": None}]
    assert files["recordings/01-04719.flac"] == audio
    trail = [row["detail"] for row in rows_of(files["audit.csv"])]
    assert trail == ["added; groups: default", "PIN issued", "all their data"]
    for secret in ("902817", site.store.credentials.of("ann")[0].digest, "Bob"):
        assert secret.encode() not in b"".join(files.values())
