"""Applies a site's lockouts, credentials and rules to the attempts of one visit, and records what it decides."""

from dataclasses import replace
from datetime import timedelta

from persv import clock
from persv.access.attempts import Attempt
from persv.access.credentials import Kind
from persv.access.entrance import Entrance
from persv.access.lockouts import Strikes, scopes_of
from persv.access.messages import CheckCode, CodeChecked, Decided
from persv.access.records import Entry, Topic
from persv.access.refusals import Refusal
from persv.access.rules import standing
from persv.site import Site
from persv.verdict import Channel

LONGEST_PAUSE = timedelta(minutes=15)
FORGIVEN_PER_ENTRY = 3  # of a door's failures, so that those of its own people never add up to a pause


class Doorkeeper:
    def __init__(self, site: Site, entrance: Entrance, channel: Channel, played: bool) -> None:
        self._store = site.store
        self._zone = site.settings.zone
        self._entrance = entrance
        self._entry = Entry(Topic.ATTEMPT, door=entrance.door, channel=channel, played=played)
        self._scope, self._pause_scope = scopes_of(entrance.remote)
        self._backoff = site.backoff
        door_failures = site.settings.lockout.door_failures
        self._door_backoff = replace(site.backoff, free_failures=door_failures, longest_delay=LONGEST_PAUSE)
        self._counted: Strikes | None = None  # with the try that is under way

    def count(self, person_id: str, by_voice: bool) -> Refusal | None:
        """Count a try as failed before it is judged, so that neither leaving nor racing gains a try."""
        with self._store.transaction():
            now = clock.now()
            if by_voice and self._pauses and self._door_strikes().locked(now):
                return Refusal.DOOR_PAUSED
            self._counted = self._store.lockouts.count(self._scope, person_id, self._backoff, now)
        return None if self._counted else Refusal.LOCKED_OUT

    def check_code(self, check: CheckCode) -> CodeChecked:
        person = self._store.people.with_keypad(check.keypad)
        barred = self.count(person.id, by_voice=False) if person else None
        digest = self._store.credentials.digest(person.id if person else "", check.code)  # takes as long for anyone
        if person is None:
            return CodeChecked(None, None, Refusal.WRONG_CODE)
        with self._store.transaction():
            kind, expired = self._recognise(person.id, digest)
            if barred or kind not in check.kinds or expired:
                return CodeChecked(person.id, None, barred or (Refusal.EXPIRED_CODE if expired else Refusal.WRONG_CODE))
            if kind is Kind.ENROLMENT:
                if (refusal := standing(person, self._store.audit.trusted_now())) not in (None, Refusal.NOT_STARTED):
                    return CodeChecked(person.id, None, refusal)
                self._counted = None
                self._store.lockouts.clear(person.id, self._scope)
        return CodeChecked(person.id, kind)

    def decide(self, attempt: Attempt) -> Decided:
        """The rules are read and the record is written in one step, so a suspension holds at once."""
        pin = self._store.credentials.digest(attempt.person_id or "", attempt.pin) if attempt.pin else None
        counted, self._counted = self._counted, None
        with self._store.transaction():
            pin_refusal = self._check_pin(attempt, pin) if self._entrance.pin else None
            refusal = attempt.refusal or (pin_refusal if attempt.recognised else None)
            proven = attempt.recognised and not refusal
            if proven:
                assert attempt.person_id is not None
                refusal = self._rule_against(attempt.person_id)
                self._forgive(attempt.person_id, by_voice=attempt.verdict is not None and not refusal)
            decided = Decided(proven and not refusal, _reason(attempt, refusal))
            self._record(attempt, decided)
            if counted and not proven:
                self._note_failure(counted, by_voice=attempt.verdict is not None)
        return decided

    def door_failed(self, person_id: str, cause: str) -> None:
        self._alarm(Topic.DOOR_FAILED, person_id, cause)

    @property
    def _pauses(self) -> bool:
        """With a PIN, trying every name is hopeless, and a pause would only let a stranger block the door."""
        return not self._entrance.pin

    def _door_strikes(self) -> Strikes:
        return self._store.lockouts.of(self._pause_scope, self._entrance.door)

    def _recognise(self, person_id: str, digest: str) -> tuple[Kind | None, bool]:
        """Which of their secrets it is, and whether that has expired. Duress raises its alarm in any case."""
        credential = self._store.credentials.matching(person_id, digest)
        if credential is None:
            return None, False
        if credential.kind is Kind.DURESS:
            self._alarm(Topic.DURESS, person_id, "the duress PIN was keyed")
        if credential.expires_at is None:
            return credential.kind, False
        now = self._store.audit.trusted_now()
        return credential.kind, now is None or now >= credential.expires_at

    def _check_pin(self, attempt: Attempt, digest: str | None) -> Refusal | None:
        if attempt.person_id is None:
            return Refusal.WRONG_PIN
        kind, expired = self._recognise(attempt.person_id, digest) if digest else (None, False)
        if kind in (Kind.PIN, Kind.DURESS):
            return Refusal.EXPIRED_CODE if expired else None
        has_pin = any(each.kind is Kind.PIN for each in self._store.credentials.of(attempt.person_id))
        return Refusal.WRONG_PIN if has_pin else Refusal.NO_PIN

    def _rule_against(self, person_id: str) -> Refusal | None:
        person = self._store.people.find(person_id)
        if person is None:
            return Refusal.REMOVED
        now = self._store.audit.trusted_now()
        return self._store.rules.current().refusal(person, self._entrance.door, now and now.astimezone(self._zone))

    def _forgive(self, person_id: str, by_voice: bool) -> None:
        self._store.lockouts.clear(person_id, self._scope)
        if by_voice:
            self._store.enrolments.mark_used(person_id, clock.now())
        if by_voice and self._pauses and (strikes := self._door_strikes()).failures:
            # However long an attack went on, the next slip of the door's own people must not pause it again.
            failures = min(strikes.failures, self._door_backoff.free_failures) - FORGIVEN_PER_ENTRY
            self._store.lockouts.save(replace(strikes, failures=max(failures, 0), locked_until=None))

    def _note_failure(self, counted: Strikes, by_voice: bool) -> None:
        if counted.locked_until:
            self._alarm(Topic.LOCKOUT, counted.subject, self._describe(counted))
        if by_voice and self._pauses:
            strikes = self._store.lockouts.count(
                self._pause_scope, self._entrance.door, self._door_backoff, clock.now()
            )
            if strikes and strikes.locked_until:
                self._alarm(Topic.DOOR_PAUSED, None, self._describe(strikes))

    def _describe(self, strikes: Strikes) -> str:
        assert strikes.locked_until
        where = "by phone" if self._entrance.remote else "at the door"
        return f"{strikes.failures} failures {where}; until {strikes.locked_until.astimezone(self._zone):%H:%M:%S}"

    def _record(self, attempt: Attempt, decided: Decided) -> None:
        verdict = attempt.verdict
        self._store.audit.append(
            replace(
                self._entry,
                person_id=attempt.person_id,
                keyed=attempt.keyed,
                digits=attempt.digits or None,
                score=verdict.score if verdict else None,
                threshold=verdict.threshold if verdict else None,
                admitted=decided.admitted,
                reason=decided.reason,
            )
        )

    def _alarm(self, kind: Topic, person_id: str | None, detail: str) -> None:
        self._store.audit.append(replace(self._entry, kind=kind, person_id=person_id, detail=detail))


def _reason(attempt: Attempt, refusal: Refusal | None) -> str:
    """A duress PIN reads as a pass code here, since a list of attempts may be on a screen that others can see."""
    return refusal or (attempt.verdict.reason if attempt.verdict else Kind.PASS)
