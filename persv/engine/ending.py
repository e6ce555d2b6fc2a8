"""Has the last digit been said? An alignment finds all the digits in any audio, so it cannot tell by itself.

Digits that are still to come get squeezed into silence, or cut from the word before. An accent fits badly too, but the
string then still explains the audio better than it does without its last digits.
"""

from collections.abc import Sequence
from statistics import fmean, median

from persv.arrays import Floats
from persv.engine.gate import CLEAR_MISFIT
from persv.engine.segmenter import Segmenter, Word

MAX_MEAN_MISFIT = 3.0
CERTAIN_MISFIT = 1.0
MIN_STEPS = 8  # of a last word that is not clear
SQUEEZED = 0.6  # of the usual length of a word
APART_STEPS = 3  # a word after such a pause was not cut from the one before
# Log-likelihoods that the last digit, and the last two, must add
MIN_GAIN, MIN_GAIN_IF_APART, MIN_GAIN_OF_TWO = 10.0, -15.0, 15.0


def reaches_the_end(segmenter: Segmenter, scores: Floats, words: list[Word], misfits: Sequence[float]) -> bool:
    lengths = [word.end - word.start for word in words]
    if fmean(misfits) > MAX_MEAN_MISFIT or (lengths[-1] < MIN_STEPS and misfits[-1] > CLEAR_MISFIT):
        return False
    if len(words) < 3 or (max(misfits[-2:]) < CERTAIN_MISFIT and min(lengths[-2:]) >= SQUEEZED * median(lengths)):
        return True
    digits = "".join(word.digit for word in words)
    whole = segmenter.fit(scores, digits)
    needed = MIN_GAIN_IF_APART if words[-1].start - words[-2].end >= APART_STEPS else MIN_GAIN
    return (
        whole - segmenter.fit(scores, digits[:-1]) > needed
        and whole - segmenter.fit(scores, digits[:-2]) > MIN_GAIN_OF_TWO
    )
