"""Giving out PINs and codes, and taking them back."""

import os
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from pathlib import Path

from persv import clock
from persv.access.credentials import Kind, checked_secret, random_secret
from persv.access.people import Person
from persv.access.records import Entry, Topic
from persv.access.refusals import Refusal
from persv.access.rules import standing
from persv.errors import PersvError
from persv.formats.tables import write_spreadsheet
from persv.office.desk import Desk
from persv.office.directory import Directory
from persv.office.files import text_file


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
        self._store_secrets({person_id: secret}, kind, self.expiry(kind, expires_at), replace_voice)
        return secret

    def issue_all(
        self, person_ids: Iterable[str], kind: Kind, expires_at: datetime | None = None, replace_voice: bool = False
    ) -> dict[str, str]:
        """A random secret for each of them, or for none."""
        secrets = {person_id: random_secret(kind) for person_id in person_ids}
        self._store_secrets(secrets, kind, self.expiry(kind, expires_at), replace_voice)
        return secrets

    def lacking(self, kind: Kind, group: str | None = None, again: bool = False) -> list[Person]:
        """Who has none that is valid or, with `again`, whoever could use one: not the suspended or the expired."""
        now = clock.now()
        served = set() if again else self._store.credentials.holders(kind, valid_at=now)
        people = Directory(self._site).search(group=group, enrolled=False if kind is Kind.ENROLMENT else None)
        return [each for each in people if each.id not in served and standing(each, now) in (None, Refusal.NOT_STARTED)]

    def expiry(self, kind: Kind, wanted: datetime | None = None) -> datetime | None:
        """When one that is issued now expires."""
        if wanted and wanted <= clock.now():
            raise PersvError(f"that {kind.label} would have expired already")
        if kind is Kind.ENROLMENT and wanted is None:
            return clock.now() + timedelta(self._site.settings.access.enrolment_code_days)
        return wanted

    def hand_out(
        self,
        path: Path | None,
        people: Sequence[Person],
        kind: Kind,
        expires_at: datetime | None = None,
        replace_voice: bool = False,
    ) -> None:
        """Issue secrets, and write them as CSV. If the file cannot be opened, none is issued."""
        if path and path.exists():  # the codes in it can never be shown again
            raise PersvError(f"{path} exists, and may hold codes that are still to be handed out; choose another name")
        expires_at = self.expiry(kind, expires_at)
        until = clock.show_moment(expires_at, self._site.settings.zone, end_of_day=True)
        with text_file(self._site, path) as file:
            secrets = self.issue_all([each.id for each in people], kind, expires_at, replace_voice)
            rows = ((each.id, each.name, each.keypad, spaced(secrets[each.id]), until) for each in people)
            write_spreadsheet(file, ("id", "name", "keypad", kind.label, "valid until"), rows)

    def revoke(self, person_id: str, kind: Kind) -> None:
        with self._store.transaction():
            self._store.people.get(person_id)
            if not self._store.credentials.remove(person_id, kind):
                raise PersvError(f"{person_id} has no {kind.label}")
            self._record(Topic.CREDENTIAL, f"{kind.label} revoked", person_id)

    def _store_secrets(
        self, secrets: dict[str, str], kind: Kind, expires_at: datetime | None, replace_voice: bool
    ) -> None:
        from concurrent.futures import ThreadPoolExecutor

        credentials = self._store.credentials
        pool = ThreadPoolExecutor(os.cpu_count())  # hashing is slow by design, so it is done before doors must wait
        try:
            digests = dict(zip(secrets, pool.map(credentials.digest, secrets, secrets.values()), strict=True))
        finally:
            pool.shutdown(cancel_futures=True)
        until = clock.show_moment(expires_at, self._site.settings.zone, end_of_day=True)
        detail = f"{kind.label} issued{f', until {until}' if until else ''}"
        with self._store.transaction():
            for person in self._store.people.get_all(secrets):
                if person.enrolled and kind is Kind.ENROLMENT and not replace_voice:
                    raise PersvError(
                        f"{person.id} is already enrolled; add --replace to let the code replace their voice"
                    )
            credentials.set_all(kind, digests, expires_at)
            self._store.audit.append_all(
                [Entry(Topic.CREDENTIAL, self._operator, each, detail=detail) for each in secrets]
            )


def spaced(secret: str) -> str:
    """In two halves, which are easier to key, and which a spreadsheet takes for text, so that it drops no zero."""
    return f"{secret[: len(secret) // 2]} {secret[len(secret) // 2 :]}"
