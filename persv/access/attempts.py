"""One try at the door: everything that a visitor offered, before any rule is applied."""

from dataclasses import dataclass, field

from persv.access.credentials import Kind
from persv.access.refusals import Refusal
from persv.verdict import Outcome, Verdict


@dataclass(frozen=True)
class Attempt:
    person_id: str | None  # None when the claim is nobody's
    keyed: bool  # whether the claim was a keypad number, not a spoken name
    digits: str = ""  # that were asked for
    verdict: Verdict | None = None  # on the voice; None if a code was offered in its place
    code: Kind | None = None  # what that code proved to be
    refusal: Refusal | None = None  # one that is settled already, such as a lockout
    pin: str | None = field(default=None, repr=False)  # None if none was asked for

    @property
    def recognised(self) -> bool:
        """Whether the voice, or the code in its place, is that of the person claimed."""
        if self.person_id is None or self.refusal:
            return False
        return self.verdict.outcome is Outcome.ACCEPT if self.verdict else self.code in (Kind.PASS, Kind.DURESS)
