"""Has the last digit been said? An alignment finds all the digits in any audio, so it cannot tell by itself."""

from collections.abc import Sequence
from statistics import fmean, median

from persv.arrays import Floats
from persv.engine.gate import CLEAR_MISFIT
from persv.engine.segmenter import Segmenter, Word

MAX_MEAN_MISFIT = 2.1
SQUEEZED = 0.6  # of the usual length of a word: digits that are still to come get squeezed in at the end
MIN_GAIN = -15.0  # log-likelihood, over the same string without its last digit; an accent can make it negative
MIN_GAIN_IF_SQUEEZED = 15.0


def reaches_the_end(segmenter: Segmenter, scores: Floats, words: list[Word], misfits: Sequence[float]) -> bool:
    if fmean(misfits) > MAX_MEAN_MISFIT:
        return False
    lengths = [word.end - word.start for word in words]
    squeezed = min(lengths[-2:]) < SQUEEZED * median(lengths)
    if len(words) == 1 or (not squeezed and max(misfits[-2:]) < CLEAR_MISFIT):
        return True
    digits = "".join(word.digit for word in words)
    gain = segmenter.fit(scores, digits) - segmenter.fit(scores, digits[:-1])
    return gain > (MIN_GAIN_IF_SQUEEZED if squeezed else MIN_GAIN)
