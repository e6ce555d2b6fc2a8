"""One audit record in full."""

from collections.abc import Callable
from typing import ClassVar

from textual.binding import Binding, BindingType

from persv.access.records import Record
from persv.ui.console import records
from persv.ui.console.dialogs import Dialog, Notice
from persv.ui.console.session import Session


class RecordCard(Notice):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("p", "person", "Open the person")]

    def __init__(self, session: Session, record: Record, card_of: Callable[[Session, str], Dialog] | None) -> None:
        """`card_of` makes the card of the record's person. It is None when that card is open already."""
        super().__init__(records.outcome(record).plain, records.in_full(session, record))
        self._session, self._person_id, self._card_of = session, record.person_id or "", card_of

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "person" or (self._card_of is not None and self._person_id in self._session.seen.people)

    def action_person(self) -> None:
        assert self._card_of
        self.action_close()
        self._session.open(self._card_of(self._session, self._person_id))
