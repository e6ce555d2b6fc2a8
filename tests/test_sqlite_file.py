"""What only a site in SQLite can show: the bytes of its files."""

import sqlite3
import subprocess
from contextlib import closing

import pytest

from persv.site import DATABASE, Site
from persv.store import Prints, Recording, StoreUnavailable, backends
from persv.store.vault import Vault
from sql import sql

TAKES = [Recording("04719", b"first audio " * 3000), Recording("23568", b"second audio " * 3000)]
PRINTS = Prints("v1", b"voiceprint bytes " * 3000, b"name print bytes " * 300)


def everything_on_disk(site):
    """Read by another process, since closing a file would drop this one's SQLite locks on it."""
    return subprocess.run(["cat", *site.folder.iterdir()], capture_output=True, check=True).stdout


@pytest.mark.parametrize(
    "erase",
    [
        lambda office: office.people.remove("alice"),
        lambda office: office.people.erase_voice("alice"),
        lambda office: office.site.store.enrolments.add("alice", [], Prints("v1", b"new", None), "form", replace=True),
    ],
    ids=["removed", "voice erased", "replaced"],
)
def test_what_is_erased_leaves_the_disk_while_others_have_the_site_open(site, office, erase):
    office.people.add("alice", "Alice Example")
    site.store.enrolments.add("alice", TAKES, PRINTS, "signed form", replace=False)
    blobs = sql(site, "SELECT voiceprint, name_print, audio FROM enrolments, recordings")[0]
    pieces = [blob[start : start + 16] for blob in blobs for start in range(0, len(blob) - 16, 1000)]
    before = everything_on_disk(site)
    assert sum(piece in before for piece in pieces) > 0.9 * len(pieces)  # a few straddle two pages
    with Site(site.folder):
        erase(office)
        after = everything_on_disk(site)
    assert not any(piece in after for piece in pieces)
    assert (b"Alice Example" in after) == bool(site.store.people.all())


def test_every_file_is_private(site, office):
    office.people.add("alice", "Alice")
    office.people.remove("alice")
    assert {path.stat().st_mode & 0o077 for path in [site.folder, *site.folder.iterdir()]} == {0}


def test_a_value_sealed_by_the_first_release_opens():
    sealed = bytes.fromhex("018732a2fa33d8c51bf28ec015342d92e15272044ed8d70d37c94c72999d3cde4157")
    assert Vault(bytes(range(32))).open(sealed, "audio", "alice") == b"hello"


def test_a_locked_database_is_told_from_a_damaged_one(site, monkeypatch):
    monkeypatch.setattr(backends, "BUSY_SECONDS", 0)
    with Site(site.folder) as impatient, closing(sqlite3.connect(site.folder / DATABASE)) as other:
        other.execute("BEGIN EXCLUSIVE")
        assert impatient.store.people.all() == []  # a writer holds no reader up
        with pytest.raises(StoreUnavailable, match="locked"):
            impatient.store.rules.set_lockdown(True)
