"""The site's earliest voices, against which it calibrates itself."""

from collections.abc import Iterator
from itertools import islice
from threading import Lock

from persv.engine import Cohort, Engine, Voiceprint
from persv.engine.cohort import SIZE
from persv.store import Store
from persv.voices.prints import PrintKeeper, or_warn


class SiteCohort:
    """Follows what any process enrols or erases, at a cost that does not grow with the site."""

    def __init__(self, store: Store, engine: Engine, prints: PrintKeeper) -> None:
        self._store = store
        self._engine = engine
        self._prints = prints
        self._members: dict[int, Voiceprint] = {}  # by enrolment
        self._damaged: set[int] = set()
        self._cohort: Cohort | None = None
        self._lock = Lock()

    def current(self) -> Cohort | None:
        with self._lock:
            members = dict(islice(self._candidates(), SIZE))
            if members.keys() != self._members.keys():
                self._cohort = self._engine.cohort(list(members.values()))
                self._members = members
            return self._cohort

    def members(self) -> list[Voiceprint]:
        self.current()
        return list(self._members.values())

    def _candidates(self) -> Iterator[tuple[int, Voiceprint]]:
        """From the earliest on, each loaded only when it is reached. The next in line stands in for a damaged one."""
        last = 0
        while owners := self._store.enrolments.after(last, SIZE):
            for enrolment, owner in owners.items():
                if voiceprint := self._members.get(enrolment) or self._load(enrolment, owner):
                    yield enrolment, voiceprint
            last = max(owners)

    def _load(self, enrolment: int, owner: str) -> Voiceprint | None:
        if enrolment not in self._damaged:
            with or_warn(f"{owner} is left out of the site's calibration"):
                voice = self._prints.voice(owner)
                return voice.voiceprint.as_enrolled() if voice and voice.enrolment.id == enrolment else None
            self._damaged.add(enrolment)
        return None
