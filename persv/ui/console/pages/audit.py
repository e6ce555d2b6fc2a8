"""The audit trail: filtering, checking and exporting it."""

from dataclasses import replace
from typing import ClassVar

from textual.binding import Binding, BindingType

from persv.access.records import ALARMS, Record, Topic
from persv.errors import PersvError
from persv.formats.text import counted
from persv.office.desk import spelled
from persv.office.directory import matching
from persv.store import AuditFilter
from persv.store.audit_check import Findings, check_trail
from persv.ui.console import file_forms
from persv.ui.console.background import Job
from persv.ui.console.dialogs import Notice
from persv.ui.console.fields import Choice, Line
from persv.ui.console.forms import Answers, Question
from persv.ui.console.look import BAD, GOOD, plain
from persv.ui.console.pages.trail_page import TrailPage
from persv.ui.console.person_forms import DATES
from persv.ui.console.session import Session
from persv.ui.console.trail import Trail

VIEWS = {
    "everything": AuditFilter(),
    "attempts": AuditFilter([Topic.ATTEMPT]),
    "admitted": AuditFilter(admitted=True),
    "refused": AuditFilter(admitted=False),
    "alarms": AuditFilter(ALARMS),
} | {f"only: {topic.replace('-', ' ')}": AuditFilter([topic]) for topic in Topic if topic is not Topic.ATTEMPT}
UNFILTERED: Answers = {"show": "everything", "person": "", "door": None, "operator": "", "from": "", "until": ""}
TITLE = "Audit trail"


class Audit(TrailPage):
    ABOUT = "Every attempt and change: filter, check and export"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "open", "Open"),
        Binding("f", "filter", "Filter"),
        Binding("escape", "unfilter", "Show all"),
        Binding("c", "check", "Check for tampering"),
        Binding("x", "export", "Export"),
    ]

    def __init__(self, session: Session) -> None:
        super().__init__(session, TITLE, "No record matches. Press Esc to show all.", AuditFilter())
        self._answers = UNFILTERED

    def show(self, found: list[Record]) -> None:
        super().show(found)
        self.records.border_subtitle = counted(len(found), "record") + (
            "" if self.trail.complete else ", and more below"
        )

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return self._answers != UNFILTERED if action == "unfilter" else super().check_action(action, parameters)

    def action_filter(self) -> None:
        before, doors = self._answers, {None: "any"} | {name: name for name in self.session.settings.doors}
        fields = [
            Choice("show", "Show", {name: name for name in VIEWS}, before["show"], "Enter opens the list."),
            Line("person", "Person", before["person"], "anyone", "A name or an ID. For someone removed, the ID."),
            Choice("door", "Door", doors, before["door"], "Enter opens the list."),
            Line("operator", "Operator", before["operator"], "any", "Who made the change."),
            Line("from", "From", before["from"], "the start", DATES),
            Line("until", "Until", before["until"], "now", f"{DATES} That day counts too."),
        ]
        self.session.ask(
            Question("Filter the audit trail", "Apply", fields=fields),
            lambda answers: (answers, self._wanted(answers)),
            lambda chosen: self._filter(*chosen),
        )

    def action_unfilter(self) -> None:
        self._filter(UNFILTERED, AuditFilter())

    def action_export(self) -> None:
        file_forms.export_audit(self.session, self.trail.wanted)

    def action_check(self) -> None:
        job, store = Job(), self.session.store

        def work(_: Answers) -> Findings:
            head = store.audit.head()
            job.stage, job.total = "Checking the seals", head.last.id - head.pruned.id if head else None
            return check_trail(store, advance=job.advance)

        text = "This reads every record, to find any that was changed, removed or cut off. Doors go on working."
        self.session.ask(Question("Check the audit trail", "Check", text, job=job), work, self._report_findings)

    def _report_findings(self, findings: Findings) -> None:
        if findings.problems:
            verdict = plain("The trail is not as persv wrote it.", f"bold {BAD}")
            advice = "Take a backup as evidence, and find out who can write to the site's database."
            self.session.open(Notice("Altered", verdict, advice, plain("\n".join(findings.problems)), classes="-grave"))
        else:
            verdict = plain(f"The trail is intact: {counted(findings.records, 'record')}.", f"bold {GOOD}")
            advice = "This is its last seal. Kept elsewhere, it lets `persv audit check` prove all that came before."
            self.session.open(Notice("Intact", verdict, advice, plain(str(findings.last))))

    def _wanted(self, answers: Answers) -> AuditFilter:
        return replace(
            VIEWS[answers["show"]],
            person_id=self._person(answers["person"]) if answers["person"] else None,
            door=answers["door"],
            operator=spelled(answers["operator"], self.session.seen.operators) or answers["operator"] or None,
            since=self.session.read_moment(answers["from"], "From"),
            until=self.session.read_moment(answers["until"], "Until", end_of_day=True),
        )

    def _person(self, text: str) -> str:
        people = self.session.seen.people
        if text in people or self.session.store.audit.latest(AuditFilter(person_id=text), 1):
            return text
        if len(found := matching(people.values(), text)) == 1:
            return found[0].id
        examples = ", ".join(f"{person.name} ({person.id})" for person in found[:3])
        raise PersvError(
            f"{len(found):,} people match, such as {examples}; give the ID" if found else f"nobody matches {text}"
        )

    def _filter(self, answers: Answers, wanted: AuditFilter) -> None:
        self._answers, self.trail = answers, Trail(self.session, wanted)
        chosen = [f"{key} {answer}" for key, answer in answers.items() if answer != UNFILTERED[key]]
        self.records.border_title = plain(f"{TITLE}: {', '.join(chosen).removeprefix('show ')}" if chosen else TITLE)
        self.records.action_jump(-1)
        self.follow()
