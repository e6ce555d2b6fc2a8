"""All about one person, and all that can be done for them."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.widgets import Static

from persv.access.credentials import Kind
from persv.access.refusals import Refusal
from persv.office.directory import Summary
from persv.ui.console import code_forms, file_forms, person_forms
from persv.ui.console.background import Loader
from persv.ui.console.dialogs import Complaint, Dialog
from persv.ui.console.look import plain
from persv.ui.console.person_words import profile
from persv.ui.console.record_card import RecordCard
from persv.ui.console.session import Session
from persv.ui.console.trail import RecordList

ATTEMPTS = 50
FORMS = {
    "edit": person_forms.edit,
    "suspend": person_forms.suspend,
    "reinstate": person_forms.suspend,
    "release": person_forms.release,
    "export": file_forms.export_person,
    "erase": person_forms.erase_voice,
    "remove": person_forms.remove,
}


class PersonCard(Dialog):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("e", "ask('edit')", "Edit"),
        Binding("s", "ask('suspend')", "Suspend"),
        Binding("s", "ask('reinstate')", "Reinstate"),
        Binding("r", "ask('release')", "Release"),
        Binding("c", "issue('enrolment')", "Enrolment code"),
        Binding("p", "issue('pin')", "PIN"),
        Binding("d", "issue('duress')", "Duress PIN"),
        Binding("o", "issue('pass')", "Pass code"),
        Binding("k", "revoke", "Revoke a code"),
        Binding("x", "ask('export')", "Export data"),
        Binding("v", "ask('erase')", "Erase voice"),
        Binding("delete", "ask('remove')", "Remove"),
        Binding("enter", "why", "Why"),
    ]

    def __init__(self, session: Session, person_id: str) -> None:
        super().__init__(session.name(person_id).plain, "-large")
        self._session, self._person_id = session, person_id
        self._summary: Summary | None = None
        self._facts, self._complaint = Static(), Complaint()
        self._attempts = RecordList(session, "Latest attempts", "They have made no attempt.", of_one_person=True)
        self._loader = Loader(self, self._read, self._show, self._complaint.say)

    def contents(self) -> ComposeResult:
        yield VerticalScroll(self._facts, classes="profile", can_focus=False)
        yield from (self._complaint, self._attempts)

    def on_mount(self) -> None:
        self._loader.request()

    def follow(self) -> None:
        if self._summary and self._person_id not in self._session.seen.people:
            self.action_close()
        else:
            self._loader.request()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if not (summary := self._summary):
            return action not in ("ask", "issue", "revoke", "why")
        possible: dict[object, object] = {
            "suspend": not summary.person.suspended,
            "reinstate": summary.person.suspended,
            "release": summary.failures,
            "erase": summary.person.enrolled,
            "revoke": summary.credentials,
            "why": summary.attempts,
        }
        return bool(possible.get(parameters[0] if action == "ask" else action, True))

    def action_ask(self, form: str) -> None:
        assert self._summary
        FORMS[form](self._session, self._summary.person)

    def action_issue(self, kind: str) -> None:
        assert self._summary
        code_forms.issue(self._session, self._summary, Kind(kind))

    def action_revoke(self) -> None:
        assert self._summary
        code_forms.revoke(self._session, self._summary)

    def action_why(self) -> None:
        assert self._attempts.current
        self._session.open(RecordCard(self._session, self._attempts.current, None))

    def _read(self) -> tuple[Summary, dict[str, list[Refusal]]]:
        directory = self._session.office.directory
        obstacles = {door: directory.obstacles(self._person_id, door) for door in self._session.settings.doors}
        return directory.summary(self._person_id, ATTEMPTS), obstacles

    def _show(self, found: tuple[Summary, dict[str, list[Refusal]]]) -> None:
        self._summary, obstacles = found
        self.box.border_title = plain(self._summary.person.name)
        self._facts.update(profile(self._session, self._summary, obstacles))
        self._attempts.show_latest(self._summary.attempts)
        self.refresh_bindings()
