"""One try at the door, and the rule that turns it into an open door."""

from dataclasses import dataclass

from persv.verdict import Outcome, Verdict


@dataclass(frozen=True)
class Attempt:
    digits: str  # that were asked for
    keyed: bool  # whether the claim was a keypad number, not a spoken name
    person_id: str | None  # None when the claim is that of nobody enrolled
    verdict: Verdict

    @property
    def admitted(self) -> bool:
        return self.person_id is not None and self.verdict.outcome is Outcome.ACCEPT
