"""What an operator is told after a restore."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from persv.keeping.archive import Manifest
from persv.keeping.own_files import EARLIER
from persv.keeping.restore import Restored
from persv.store.store import ERASURES

MAX_IDS_SHOWN = 20


def report(restored: Restored, folder: Path) -> Iterator[str]:
    carried = restored.carried
    yield f"Restored the backup of {made_at(restored.manifest)} into {restored.database}; {restored.trail}."
    for words, names in {
        "Removed since, and left out": restored.removed,
        "Voice erased or replaced since, so they must enrol again": restored.voiceless,
        "Added since, and now gone": carried.dropped,
        "Still suspended": carried.suspended,
        "Changed since, so check their groups and dates": carried.undone,
        "PINs and codes changed since, and not put back": carried.credentials,
        "Enrolment code void, since it may have been used": carried.void_codes,
        f"Files replaced, with the earlier kept as *{EARLIER} (start persv again)": restored.replaced_files,
    }.items():
        if names:
            yield f"{words}: {_listed(names)}."
    if carried.rules_undone:
        yield "Groups, schedules or holidays had changed since, and are put back: see `persv audit list --kind rules`."
    if carried.operators:
        yield "Operators and their passwords stay as they are now."
    if carried.lockdown:
        yield "The site is in lockdown."
    if not restored.up_to_date:
        yield (
            "Not all that happened after the backup is known. Repeat any suspension, lockdown, revoked PIN or code, "
            "or removal of an operator from after that."
        )
    if not restored.erasures_known:
        yield (
            f"Anyone erased after the backup is back. Copy {ERASURES} from the old site's folder into {folder} "
            "and restore again, or else remove them again."
        )
    if restored.manifest.shared and not restored.shared:
        yield "The backup came from PostgreSQL, which was not touched. To share the site again, use `persv move`."


def made_at(manifest: Manifest) -> str:
    return f"{manifest.made_at.astimezone():%Y-%m-%d %H:%M %Z}"


def _listed(names: Sequence[str]) -> str:
    more = len(names) - MAX_IDS_SHOWN
    return ", ".join(names[:MAX_IDS_SHOWN]) + (f" and {more:,} more" if more > 0 else "")
