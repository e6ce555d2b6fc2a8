"""Verdicts in words, for the operator. A visitor is told less."""

from persv.verdict import Reason, Verdict

EXPLANATIONS = {
    Reason.MATCH: "the voice and the digits match",
    Reason.OTHER_VOICE: "another voice",
    Reason.WRONG_WORDS: "not the digits that were asked for",
    Reason.HEARD_BEFORE: "a recording: this site has heard that very sound before",
    Reason.SILENT: "no speech; speak up, or closer to the microphone",
    Reason.NOISY: "too much noise; speak up, or find a quieter place",
    Reason.CLIPPED: "so loud that it is distorted; move back, or turn the microphone down",
    Reason.TOO_SHORT: "too little speech; say every digit",
    Reason.NO_NAME: "no name before the digits",
}


def describe(verdict: Verdict) -> str:
    words = f"{verdict.outcome}: {EXPLANATIONS[verdict.reason]}"
    if verdict.score is None or verdict.threshold is None:
        return words
    return f"{words} (voice score {verdict.score:.2f}, threshold {verdict.threshold:.2f})"
