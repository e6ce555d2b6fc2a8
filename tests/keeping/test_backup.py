import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from kept import contents, furnish, ids, problems
from persv.access.records import Topic
from persv.keeping import archive
from persv.keeping.backup import back_up
from persv.keeping.own_files import OwnFiles
from persv.site import CONFIG, KEY, Site
from persv.store import schema
from sql import records, sql


def files(folder):
    """Read by another process, since closing a file would drop this one's SQLite locks on it."""
    paths = sorted(path for path in folder.rglob("*") if path.is_file() and not path.name.endswith("-shm"))
    return subprocess.run(["sha256sum", *paths], capture_output=True, check=True).stdout


def test_a_backup_is_private_recorded_and_shows_nothing(site, office, run, tmp_path):
    (site.folder / CONFIG).write_text("events: {broker: none, topic: secret-topic}")
    said = run(site.folder, "backup", path := tmp_path / "b")
    assert "3 people, 2 voices" in said
    assert "does not hold the key" in said
    assert path.stat().st_mode & 0o077 == 0
    secrets = b"Example", b"alice", b"secret-topic", b"signed form", (site.folder / KEY).read_bytes()
    assert not any(secret in path.read_bytes() for secret in secrets)
    assert str(path) in records(site, Topic.BACKUP)[0].detail


def test_it_is_of_one_moment_and_holds_no_writer_up(either_site, run, tmp_path):
    office = furnish(either_site)
    before = contents(either_site)

    def change_midway(steps, title):
        for step in steps:
            if (title, step) == ("Backing up", 2):
                with ThreadPoolExecutor() as elsewhere:
                    elsewhere.submit(office.people.add, "dan", "Dan").result()
                    elsewhere.submit(office.people.change, "alice", groups=["default"]).result()
            yield step

    back_up(either_site, tmp_path / "b", "tester", change_midway)
    assert "dan" in ids(either_site)
    run(either_site.folder, "restore", tmp_path / "b", "--yes")
    assert contents(either_site) == before


@pytest.mark.parametrize("name", ["site/site.key", "site/erasures.log", "notes.txt", "link", "pipe", "none/b"])
def test_it_replaces_nothing_but_a_backup(site, backup, run, tmp_path, name):
    (tmp_path / "notes.txt").write_text("mine")
    (tmp_path / "link").symlink_to(site.folder / KEY)
    subprocess.run(["mkfifo", tmp_path / "pipe"], check=True)
    before = files(tmp_path)
    assert name in run(site.folder, "backup", tmp_path / name, code=2)
    assert files(tmp_path) == before
    run(site.folder, "backup", backup)


def test_a_backup_that_fails_leaves_the_earlier_one(site, backup, run, tmp_path):
    earlier = backup.read_bytes()
    sql(site, "UPDATE people SET added_at = 'noon'")
    assert "is damaged" in run(site.folder, "backup", backup, code=2)
    assert backup.read_bytes() == earlier
    assert sorted(path.name for path in tmp_path.iterdir()) == ["site", "site.backup"]


def test_a_spoilt_backup_is_refused_before_anything_is_touched(site, backup, run, tmp_path):
    whole, before = backup.read_bytes(), files(site.folder)
    header = whole.index(b"\n") + 1
    one_chunk = header + 56 + 2**14 + 16  # as the cipher lays it out
    cut = [whole[:end] for end in (20, header, header + 10, one_chunk, len(whole) // 2, -16, -1)]
    flipped = [
        whole[:at] + bytes([whole[at] ^ 2]) + whole[at + 1 :]
        for at in (13, 20, header - 2, header, len(whole) // 2, len(whole) - 1)
    ]
    for spoilt in (*cut, *flipped, whole + b"\0"):
        backup.write_bytes(spoilt)
        assert "is damaged or cut off" in run(site.folder, "restore", backup, "--yes", code=2)
    for other, message in ((b"", "is empty"), (b"SQLite format 3\0", "is not a persv backup")):
        backup.write_bytes(other)
        assert message in run(site.folder, "restore", backup, "--yes", code=2)
    assert "no such file" in run(site.folder, "restore", tmp_path / "absent", "--yes", code=2)
    assert files(site.folder) == before


@pytest.mark.parametrize(("module", "name", "value"), [(archive, "FORMAT", 2), (schema, "REVISION", "0003")])
def test_a_newer_backup_is_refused(site, run, tmp_path, module, name, value):
    with pytest.MonkeyPatch.context() as newer:
        newer.setattr(module, name, value)
        back_up(site, tmp_path / "b", "tester")
    assert "made by a newer persv" in run(site.folder, "restore", tmp_path / "b", "--yes", code=2)


def test_another_sites_backup_is_refused_even_with_its_key(site, backup, run, tmp_path):
    run(other := tmp_path / "other", "init")
    run(other, "people", "add", "zed", "--name", "Zed")
    before = files(other)
    assert "backup of another site" in run(other, "restore", backup, "--yes", code=2)
    assert "has people in it" in run(other, "restore", backup, "--yes", "--key", site.folder / KEY, code=2)
    assert files(other) == before


def test_a_new_machine_needs_the_key(site, backup, run, tmp_path):
    assert "--key FILE" in run(tmp_path / "new", "restore", backup, code=2)
    assert not (tmp_path / "new").exists()


@pytest.mark.parametrize("after_init", [False, True])
@pytest.mark.parametrize("key", ["copied", "given"])
def test_restoring_on_a_new_machine(site, backup, run, tmp_path, key, after_init):
    (new := tmp_path / "new").mkdir(mode=0o700)
    if after_init:
        run(new, "init")
    if key == "copied":
        shutil.copyfile(site.folder / KEY, new / KEY)
    said = run(new, "restore", backup, *["--key", site.folder / KEY] * (key == "given"), *["--yes"] * after_init)
    assert "Copy erasures.log" in said
    assert "Enrolment code void, since it may have been used: carol." in said
    sql(site, "DELETE FROM credentials WHERE person_id = 'carol'")
    with Site(new) as restored:
        assert contents(restored) == contents(site)
        assert restored.store.enrolments.of("alice").prints.voiceprint == b"alice"
        assert records(restored)[:-1] == records(site)[:-1]
    assert problems(new) == []
    assert {path.stat().st_mode & 0o077 for path in new.iterdir()} == {0}


def test_a_sites_own_files_come_along_and_none_is_written_outside_it(site, run, tmp_path):
    (site.folder / "words").mkdir()
    own = {site.folder / "words" / "texts.yaml": b"welcome: Hej", site.folder / "words" / "0.wav": b""}
    for path, content in (own | {tmp_path / "swedish.npz": bytes(range(256)) * 9000}).items():
        path.write_bytes(content)
    config = f"dialogue:\n  prompts: words\nengine:\n  bundle: {tmp_path / 'swedish.npz'}  # ours\n"
    (site.folder / CONFIG).write_text(config)
    run(site.folder, "backup", backup := tmp_path / "b")

    (site.folder / CONFIG).write_text("dialogue: [broken")
    (site.folder / "words" / "texts.yaml").unlink()
    assert "config.yaml." in run(site.folder, "restore", backup, "--yes")
    assert (site.folder / CONFIG).read_text() == config
    assert (site.folder / "config.yaml.before-restore").read_text() == "dialogue: [broken"
    assert {path: path.read_bytes() for path in own} == own

    (tmp_path / "swedish.npz").unlink()
    run(tmp_path / "new", "restore", backup, "--key", site.folder / KEY)
    with Site(tmp_path / "new") as new:
        assert new.bundle.read_bytes() == bytes(range(256)) * 9000
        assert new.bundle.is_relative_to(new.folder)
        assert (new.prompts / "texts.yaml").read_text() == "welcome: Hej"
    assert not (tmp_path / "swedish.npz").exists()


def test_a_trial_restore_leaves_the_shared_database_alone(postgres, backup, site, run, tmp_path):
    run(site.folder, "move", postgres.new_database())
    run(site.folder, "backup", backup)
    run(site.folder, "people", "add", "dan", "--name", "Dan")
    assert "came from PostgreSQL" in run(tmp_path / "trial", "restore", backup, "--key", site.folder / KEY)
    with Site(site.folder) as shared, Site(tmp_path / "trial") as trial:
        assert (ids(shared), ids(trial)) == (["alice", "bob", "carol", "dan"], ["alice", "bob", "carol"])


def test_a_backup_cannot_write_outside_the_site(site, run, tmp_path, monkeypatch):
    pieces = [archive.Piece(CONFIG, b""), archive.Piece("../outside", b"x")]
    monkeypatch.setattr(OwnFiles, "pieces", lambda self: pieces)
    run(site.folder, "backup", tmp_path / "b")
    assert "cannot write ../outside" in run(site.folder, "restore", tmp_path / "b", "--yes", code=2)
    assert records(site, Topic.RESTORE) == []
    assert not list(tmp_path.rglob("outside"))
