"""The file that `persv call` plays: what a caller says and keys, in order."""

import re
from typing import Annotated, Self

from pydantic import Field, field_validator, model_validator

from persv.formats.documents import Document
from persv.verdict import Channel

MAX_STEPS = 200
MAX_DIGITS = 20
MAX_KEYS = 40


class Step(Document):
    play: Annotated[str, Field(min_length=1)] | None = None
    digits: str | None = None  # what the call asks for when it comes to this recording; None: a random string
    keys: str | None = None
    silence: bool = False

    @field_validator("digits")
    @classmethod
    def _only_digits(cls, text: str) -> str:
        return _symbols(text, f"[0-9]{{1,{MAX_DIGITS}}}", f"must be up to {MAX_DIGITS} digits, such as 04719")

    @field_validator("keys")
    @classmethod
    def _only_telephone_keys(cls, text: str) -> str:
        advice = f'must be up to {MAX_KEYS} of the keys 0-9, * and #, in quotes, such as "1001#"'
        return _symbols(text, f"[0-9*#]{{1,{MAX_KEYS}}}", advice)

    @model_validator(mode="after")
    def _one_thing(self) -> Self:
        if [bool(self.play), bool(self.keys), self.silence].count(True) != 1 or (self.digits and not self.play):
            raise ValueError("a step is one of `play` with its `digits`, `keys`, or `silence: true`")
        return self


class Script(Document):
    enrol: Annotated[str, Field(min_length=1)] | None = None  # the ID to enrol; None: a call to get in
    enrolment_line: bool = False  # whether the call goes to the line where people enrol with a code
    spoken_name: bool = True  # whether an enrolment's recordings begin with the name
    channel: Channel = Channel.PHONE
    door: Annotated[str, Field(min_length=1)] | None = None  # whose rules apply; None: the first door
    ask_pin: bool = False
    steps: list[Step] = Field(max_length=MAX_STEPS)

    @model_validator(mode="after")
    def _one_purpose(self) -> Self:
        if self.enrol and self.enrolment_line:
            raise ValueError("give either `enrol` or `enrolment_line`")
        return self


def _symbols(text: str, pattern: str, advice: str) -> str:
    symbols = "".join(text.split())
    if not re.fullmatch(pattern, symbols):
        raise ValueError(f"{advice}, not {text!r}")
    return symbols
