"""What the parts of the office have in common."""

import os
import pwd
from collections.abc import Iterable

from persv.access.records import Entry, Record, Topic
from persv.errors import PersvError
from persv.site import Site


class Desk:
    def __init__(self, site: Site, operator: str) -> None:
        self._site = site
        self._store = site.store
        self._operator = operator

    def _record(self, kind: Topic, detail: str, person_id: str | None = None, door: str | None = None) -> Record:
        return self._store.audit.append(Entry(kind, self._operator, person_id, door, detail))


def shell_operator() -> str:
    """Whoever runs a command without signing in. No operator's name has a colon, so none can be mistaken for this."""
    try:
        user = pwd.getpwuid(os.getuid()).pw_name
    except KeyError:  # as in some containers
        user = str(os.getuid())
    behind_sudo = os.environ.get("SUDO_USER", "")
    return f"shell:{user} (sudo by {behind_sudo})" if behind_sudo and behind_sudo.isprintable() else f"shell:{user}"


def spelled(name: str, known: Iterable[str]) -> str | None:
    """The known name that differs from this one by letter case at most."""
    return next((each for each in known if each.casefold() == name.strip().casefold()), None)


def existing(name: str, known: Iterable[str], what: str) -> str:
    known = list(known)
    if found := spelled(name, known):
        return found
    raise PersvError(f"there is no {what} called {name}; the site has {', '.join(known) or 'none'}")
