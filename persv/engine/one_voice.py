"""The check that an enrolment is one person: a second voice in a voiceprint would open the door for both."""

from collections.abc import Callable, Sequence

import numpy as np

from persv.arrays import Floats
from persv.engine.calibration import Tail
from persv.engine.grammar import DIGITS

MIN_SHARED_DIGITS = 3  # with fewer, a low score says nothing of the voice
STRANGERS_MISSED = 0.04  # a lower bar than at the door, since a false alarm costs someone their enrolment
THIN_DIGITS, STRANGERS_MISSED_WHEN_THIN = 15, 0.25  # the right voice scores lower against a model of so few digits
THIN_TAKES = 1.75  # or so few takes of a group's digits, as when one voice is split by what it said


def odd_takes(
    prompts: Sequence[str], score: Callable[[list[int], list[int]], list[float]], impostors: Tail
) -> list[int]:
    """`score(model_takes, test_takes)` scores each of the latter against a voice made from the former."""
    takes = list(range(len(prompts)))

    def judge(tested: list[int]) -> list[int]:
        rest = [take for take in takes if take not in tested]
        known = "".join(prompts[take] for take in rest)
        fair = [
            take
            for take in tested
            if sum(digit in known for digit in prompts[take]) >= max(MIN_SHARED_DIGITS, len(prompts[take]) - 1)
        ]
        if not fair:
            return []
        takes_known = np.mean([min(known.count(digit), 3) for take in fair for digit in prompts[take]])
        thin = len(known) < THIN_DIGITS or (len(tested) > 1 and takes_known < THIN_TAKES)
        rate = STRANGERS_MISSED_WHEN_THIN if thin else STRANGERS_MISSED
        return tested if np.mean(score(rest, fair)) < impostors.exceeded_by(rate) else []

    odd = [take for alone in takes for take in judge([alone])]
    if len(takes) >= 4:  # several takes by a second person vouch for each other, so they are judged together
        group = _most_apart(prompts, np.array([score([take], takes) for take in takes]) - impostors.median)
        odd += judge(group) if len(group) > 1 else []
    return sorted(set(odd))


def _most_apart(prompts: Sequence[str], likeness: Floats) -> list[int]:
    """The smaller of two groups that are least alike, beyond what their different digits explain."""
    holds = np.array([[digit in prompt for digit in DIGITS] for prompt in prompts], float)
    shared = (holds @ holds.T + 1) * (1 - np.eye(len(prompts)))
    likeness = (likeness + likeness.T) * (shared > 0)
    side = np.linalg.eigh(likeness - shared * likeness.sum() / shared.sum())[1][:, -1] > 0
    return np.flatnonzero(side if side.mean() <= 0.5 else ~side).tolist()
