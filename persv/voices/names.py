"""The spoken names of a site."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from threading import Lock

from persv.arrays import Floats
from persv.engine import Directory, NamePrint
from persv.store import Store
from persv.voices.prints import PrintKeeper, or_warn

NAMES_KEPT = 500  # in memory, at about 50 KB each

Progress = Callable[[Sequence[int]], Iterable[int]]  # yields the enrolments that it is given, as they are worked on


class SiteNames:
    def __init__(self, store: Store, prints: PrintKeeper) -> None:
        self._store = store
        self._prints = prints
        self._outlines: dict[int, Floats | None] = {}  # by enrolment
        self._directory: Directory | None = None
        self._stamp: object = None
        self._lock = Lock()

    def current(self, progress: Progress = iter) -> Directory | None:
        """Up to date with what any process has enrolled or erased. None if nobody has a spoken name."""
        with self._lock:
            if (stamp := self._store.enrolments.stamp()) != self._stamp:
                self._update(progress)
                self._stamp = stamp
            return self._directory

    def _update(self, progress: Progress) -> None:
        owners, known = self._store.enrolments.named(), self._outlines
        self._outlines = {
            enrolment: known[enrolment] if enrolment in known else self._outline(owners[enrolment])
            for enrolment in progress(list(owners))
        }
        by_owner = {owners[enrolment]: each for enrolment, each in self._outlines.items() if each is not None}
        self._directory = Directory(by_owner, lru_cache(NAMES_KEPT)(self._load)) if by_owner else None

    def _outline(self, person_id: str) -> Floats | None:
        name_print = self._load(person_id)
        return name_print.outline() if name_print else None

    def _load(self, person_id: str) -> NamePrint | None:
        with or_warn(f"{person_id} cannot be found by name"):
            return self._prints.name_print(person_id)
        return None
