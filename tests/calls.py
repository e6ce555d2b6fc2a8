"""Scripts for `persv call`, with their recordings."""

from itertools import count
from random import Random

import yaml

from persv.access.challenges import RandomChallenges
from speech import save

_numbers = count()


def write_call(folder, *steps, **settings):
    """A step is keys as text, (samples, digits) for a recording, or None for silence."""
    lines = []
    for step in steps:
        if isinstance(step, tuple):
            file = save(folder / f"take-{next(_numbers)}.wav", step[0])
            lines.append({"play": file.name, "digits": step[1]})
        else:
            lines.append({"keys": step} if step else {"silence": True})
    script = folder / f"call-{next(_numbers)}.yaml"
    script.write_text(yaml.safe_dump({**settings, "steps": lines}))
    return script


def answer(speaker, digits, name=("seven", "zero")):
    return speaker.say(digits, speaker.name(name)), digits


def enrolment_answers(speaker, name=("seven", "zero"), spare=3):
    """Ten items, and some to spare in case a take is asked for again."""
    challenges, items = RandomChallenges(Random(0)), []
    while len(items) < 10 + spare:
        items.append(challenges.for_enrolment(items))
    return [answer(speaker, digits, name) for digits in items]
