"""What passes between the dialogue and whoever runs it: events go in, and actions come out."""

from dataclasses import dataclass, field
from enum import StrEnum

from persv.access.attempts import Attempt
from persv.access.credentials import Kind
from persv.access.people import Enrolee
from persv.access.phrases import Phrase
from persv.access.refusals import Refusal
from persv.verdict import Reason, Verdict

REPEAT_KEY = "*"
ENTER_KEY = "#"
AGREE_KEY = "1"
DECLINE_KEY = "2"


class Ending(StrEnum):
    ADMITTED = "admitted"
    REFUSED = "refused"
    ENROLLED = "enrolled"
    NOT_ENROLLED = "not enrolled"
    DECLINED = "declined"
    TIMED_OUT = "timed out"
    HUNG_UP = "hung up"

    @property
    def succeeded(self) -> bool:
        return self in (Ending.ADMITTED, Ending.ENROLLED)


# Events


@dataclass(frozen=True)
class Spoke:
    take: int  # names the audio, which the dialogue never sees
    problem: Reason | None = None


@dataclass(frozen=True)
class Key:
    key: str


@dataclass(frozen=True)
class Silence:
    pass


@dataclass(frozen=True)
class HungUp:
    pass


@dataclass(frozen=True)
class Verified:
    person_id: str | None
    verdict: Verdict
    refusal: Refusal | None = None  # why the voice was not scored


@dataclass(frozen=True)
class CodeChecked:
    person_id: str | None
    kind: Kind | None  # None if the code is not a valid one of theirs
    refusal: Refusal | None = None


@dataclass(frozen=True)
class Decided:
    """The attempt is on record."""

    admitted: bool
    reason: str  # as recorded


@dataclass(frozen=True)
class Compared:
    odd_takes: frozenset[int]


Event = Spoke | Key | Silence | HungUp | Verified | CodeChecked | Decided | Compared


# Actions that wait for an event


@dataclass(frozen=True)
class Listen:
    digits: str
    named: bool  # whether a name comes before the digits
    turn: int  # which try or enrolment item this is, from 1
    turns: int


@dataclass(frozen=True)
class AwaitKey:
    keyed: str = ""  # the part of a number that has come so far, fit to be shown
    asked: Phrase | None = None  # for a number or a secret that is being keyed

    @property
    def secret(self) -> bool:
        return self.asked in (Phrase.KEY_CODE, Phrase.KEY_PIN)


@dataclass(frozen=True)
class Verify:
    take: int
    keypad: str | None  # None: the claim is the name in the take


@dataclass(frozen=True)
class CheckCode:
    keypad: str
    code: str = field(repr=False)
    kinds: frozenset[Kind]  # that are of use here


@dataclass(frozen=True)
class Decide:
    """Apply the rules to an attempt, and record it."""

    attempt: Attempt


@dataclass(frozen=True)
class Compare:
    takes: tuple[int, ...]


# Actions that do not


@dataclass(frozen=True)
class Say:
    phrase: Phrase
    digits: str = ""


@dataclass(frozen=True)
class Unlock:
    person_id: str


@dataclass(frozen=True)
class Enrol:
    enrolee: Enrolee
    takes: tuple[int, ...]


@dataclass(frozen=True)
class End:
    ending: Ending


Action = Listen | AwaitKey | Verify | CheckCode | Decide | Compare | Say | Unlock | Enrol | End

ANSWERS: dict[type[Action], tuple[type[Event], ...]] = {
    Listen: (Spoke, Key, Silence),
    AwaitKey: (Key, Silence),
    Verify: (Verified,),
    CheckCode: (CodeChecked,),
    Decide: (Decided,),
    Compare: (Compared,),
}
