"""Giving out PINs and codes, and taking them back."""

from datetime import datetime, timedelta

from persv import clock
from persv.access.credentials import Kind, checked_secret, random_secret
from persv.access.records import Topic
from persv.errors import PersvError
from persv.office.desk import Desk


class CredentialDesk(Desk):
    def issue(
        self,
        person_id: str,
        kind: Kind,
        chosen: str | None = None,
        expires_at: datetime | None = None,
        replace_voice: bool = False,
    ) -> str:
        """The secret, which can never be shown again. It replaces their earlier one of that kind."""
        secret = random_secret(kind) if chosen is None else checked_secret(kind, chosen)
        if kind is Kind.ENROLMENT and expires_at is None:
            expires_at = clock.now() + timedelta(self._site.settings.access.enrolment_code_days)
        if expires_at and expires_at <= clock.now():
            raise PersvError(f"that {kind.label} would have expired already")
        digest = self._store.credentials.digest(self._store.people.get(person_id).id, secret)
        with self._store.transaction():
            if self._store.people.get(person_id).enrolled and kind is Kind.ENROLMENT and not replace_voice:
                raise PersvError(f"{person_id} is already enrolled; add --replace to let the code replace their voice")
            if (twin := self._store.credentials.matching(person_id, digest)) and twin.kind is not kind:
                raise PersvError(f"the {kind.label} must differ from their {twin.kind.label}")
            self._store.credentials.set(person_id, kind, digest, expires_at)
            until = clock.show_moment(expires_at, self._site.settings.zone, end_of_day=True)
            self._record(Topic.CREDENTIAL, f"{kind.label} issued{f', until {until}' if until else ''}", person_id)
        return secret

    def revoke(self, person_id: str, kind: Kind) -> None:
        with self._store.transaction():
            self._store.people.get(person_id)
            if not self._store.credentials.remove(person_id, kind):
                raise PersvError(f"{person_id} has no {kind.label}")
            self._record(Topic.CREDENTIAL, f"{kind.label} revoked", person_id)
