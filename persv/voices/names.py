"""The spoken names of a site."""

from collections.abc import Callable, Iterable, Sequence

from persv.engine import Directory, NamePrint
from persv.store import Store
from persv.voices.prints import PrintKeeper, or_warn

Progress = Callable[[Sequence[int]], Iterable[int]]  # yields the enrolments that it is given, as they are worked on


class SiteNames:
    def __init__(self, store: Store, prints: PrintKeeper) -> None:
        self._store = store
        self._prints = prints
        self._name_prints: dict[int, NamePrint | None] = {}  # by enrolment
        self._directory: Directory | None = None
        self._stamp: object = None

    def current(self, progress: Progress = iter) -> Directory | None:
        """Up to date with what any process has enrolled or erased. None if nobody has a spoken name."""
        stamp = self._store.enrolments_stamp()
        if stamp != self._stamp:
            owners, known = self._store.named_enrolments(), self._name_prints
            self._name_prints = {
                enrolment: known[enrolment] if enrolment in known else self._load(owners[enrolment])
                for enrolment in progress(list(owners))
            }
            by_owner = {owners[enrolment]: each for enrolment, each in self._name_prints.items() if each}
            self._directory = Directory(by_owner) if by_owner else None
            self._stamp = stamp
        return self._directory

    def _load(self, person_id: str) -> NamePrint | None:
        with or_warn(f"{person_id} cannot be found by name"):
            return self._prints.name_print(person_id)
        return None
