"""Copies of the audit trail, and of all that a site holds on one person."""

import io
from collections.abc import Callable, Iterable
from dataclasses import fields, replace
from operator import itemgetter
from pathlib import Path
from typing import IO

from persv.access.records import Record, Topic
from persv.clock import show_second
from persv.formats.json_text import to_json, write_json_list
from persv.formats.tables import write_spreadsheet
from persv.office.desk import Desk
from persv.office.directory import Directory
from persv.office.files import private_file, text_file
from persv.store import AuditFilter
from persv.wording.records import record_as_json

_FIRST = "id", "at", "local_time", "kind", "person_id", "door", "admitted", "explanation"
AUDIT_COLUMNS = (*_FIRST, *(each.name for each in fields(Record) if each.name not in _FIRST), "alarm")


class ExportDesk(Desk):
    def audit(
        self,
        path: Path | None,
        wanted: AuditFilter | None = None,
        as_json: bool | None = None,
        advance: Callable[[int], None] = lambda records: None,
    ) -> int:
        """Oldest first, to a file or else to standard output. Gives the number of records.

        With no `as_json`, it is JSON if the file's name says so, and otherwise CSV.
        """
        wanted = wanted or AuditFilter()
        if as_json is None:
            as_json = path is not None and path.suffix.lower() == ".json"
        with text_file(self._site, path) as file:
            # First, so that stopping an export half-way does not hide it. The copy ends just before this record.
            note = self._record(Topic.EXPORT, "audit trail" if wanted == AuditFilter() else "part of the audit trail")
            records = self._store.audit.scan(replace(wanted, before_id=wanted.before_id or note.id), advance)
            return write_json_list(file, map(record_as_json, records)) if as_json else self._write_csv(file, records)

    def person(self, person_id: str, path: Path) -> None:
        """A zip file of their details, their audit records and their enrolment's recordings."""
        from zipfile import ZIP_DEFLATED, ZipFile

        with self._store.transaction(writes=False):
            summary = Directory(self._site).summary(person_id, attempts=0)
            enrolment = self._store.enrolments.of(person_id)
            recordings = self._store.enrolments.recordings(enrolment) if enrolment else []
        details = {key: value for key, value in summary.as_json().items() if key != "attempts"}
        with private_file(self._site, path) as file, ZipFile(file, "w", ZIP_DEFLATED) as archive:
            self._record(Topic.EXPORT, "all their data", person_id)
            archive.writestr("README.txt", _CONTENTS)
            archive.writestr("person.json", to_json(details, indent=2))
            records = self._store.audit.scan(AuditFilter(person_id=person_id))
            with io.TextIOWrapper(archive.open("audit.csv", "w"), "utf-8", newline="") as table:
                self._write_csv(table, (record for record in records if record.at >= summary.history.added_at))
            for number, recording in enumerate(recordings, start=1):
                archive.writestr(f"recordings/{number:02}-{recording.digits}.flac", recording.audio)

    def _write_csv(self, file: IO[str], records: Iterable[Record]) -> int:
        zone = self._site.settings.zone
        described = (record_as_json(each) | {"local_time": show_second(each.at, zone)} for each in records)
        return write_spreadsheet(file, AUDIT_COLUMNS, map(itemgetter(*AUDIT_COLUMNS), described))


_CONTENTS = """\
What this site's voice access control holds about you.

person.json   Your details, your consent, and which PINs and codes you hold. Nobody can read those back.
audit.csv     Each attempt to get in as you, and each change that was made to your details.
recordings/   What you said when you enrolled, if you did. Most media players can play these files.

The site also holds numbers that it has worked out from your voice: a voiceprint, and fingerprints by which it
recognises audio that it has heard before. They are erased together with the recordings.
"""
