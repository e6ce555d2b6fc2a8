"""Spoil an SQLite file as a failing disk might, and restore over it."""

from faults_jobs import persv

from persv.site import DATABASE, Site
from persv.store.audit_check import check_trail

PAGE = 4096


def spoil(data, random):
    """Voices fill most pages, and damage to them is the least trouble, so it aims at the others."""
    pages = [start for start in range(0, len(data), PAGE) if start == 0 or data[start] != 0]
    start = random.choice(pages)
    how = random.choice(["cut off", "zeroed page", "random page", "flipped bits"])
    if how == "cut off":
        del data[start + random.randrange(PAGE) :]
    elif how == "flipped bits":
        used = [at for at in range(start, start + PAGE) if data[at]]
        for at in random.choices(used, k=3):
            data[at] ^= 1 << random.randrange(8)
    else:
        data[start : start + PAGE] = bytes(PAGE) if how == "zeroed page" else random.randbytes(PAGE)
    return how


def restore_over_rot(job, random):
    """A record since the backup that was changed is kept, and so fails the check: it might have been tampering."""
    data = bytearray((job.folder / DATABASE).read_bytes())
    how = spoil(data, random)
    (job.folder / DATABASE).write_bytes(data)
    assert persv(job.folder, "restore", job.place / "backup", "--yes", must=True)
    with Site(job.folder) as site:
        assert site.store.database.damage() is None
        assert [person.id for person in site.store.people.all()] == ["0042", "alex", "alice", "carol"]
        assert len(site.store.enrolments.recordings(site.store.enrolments.of("alex"))) == 10
        assert not check_trail(site.store).problems or how == "flipped bits"
