"""What a site has heard of each person, so that a recording of it is refused."""

from collections.abc import Sequence
from dataclasses import replace

from persv.engine import fingerprints
from persv.engine.fingerprints import Trace
from persv.engine.speeds import at_any_speed
from persv.store import Store
from persv.verdict import Outcome, Reason, Verdict
from persv.voices.prints import PrintKeeper, Take

ENROLLED = "enrolled"
# Each kind has a share of its own, so that no number of failures pushes out a try that passed.
KEPT = {
    Outcome.ACCEPT: ("accepted", 160),
    Outcome.REJECT: ("refused", 20),
    Outcome.UNUSABLE: ("unusable", 10),
}
EVEN_ODDS = 0.0  # the score of a voice that is as likely a stranger's


class HeardAudio:
    """Threads may share one."""

    def __init__(self, store: Store, prints: PrintKeeper) -> None:
        self._store = store
        self._prints = prints

    def screen(self, person_id: str, take: Take, verdict: Verdict) -> Verdict:
        """Refuse a take that has been heard before. Remember any other that sounds like the person."""
        if verdict.score is None:
            return verdict
        trace, known = Trace.of(take.reading.speech), self.recall(person_id)
        passed = verdict.outcome is Outcome.ACCEPT  # only then is the dearer search worth its time
        if trace.is_among(known) or (passed and trace.is_among(known, at_any_speed)):
            # Unusable tries lead to no lockout, so they must not show which recordings would be noticed.
            unusable = verdict.outcome is Outcome.UNUSABLE
            return verdict if unusable else replace(verdict, reason=Reason.HEARD_BEFORE)
        if passed or verdict.score > EVEN_ODDS:
            self._store.heard.add(person_id, trace.fingerprint(), *KEPT[verdict.outcome])
        return verdict

    def recall(self, person_id: str) -> list[bytes]:
        """The person's fingerprints. If that of their enrolment is missing, it is made from the stored recordings."""
        heard = [each for each in self._store.heard.of(person_id) if fingerprints.is_current(each.fingerprint)]
        known = [each.fingerprint for each in heard]
        if all(each.kind != ENROLLED for each in heard) and (enrolment := self._store.enrolments.of(person_id)):
            known.append(_fingerprint(self._prints.takes(enrolment)))
            self._store.heard.add(person_id, known[-1], ENROLLED, keep=1, enrolment_id=enrolment.id)
        return known

    def note_enrolment(self, person_id: str, takes: Sequence[Take]) -> None:
        """Spares the person's first attempt the work of reading their recordings again."""
        self._store.heard.add(person_id, _fingerprint(takes), ENROLLED, keep=1)


def _fingerprint(takes: Sequence[Take]) -> bytes:
    return fingerprints.joined(Trace.of(take.reading.speech).fingerprint() for take in takes if take.reading.has_speech)
