"""`persv verify --explain`: the three checks that make a verdict, and the words that they rest on."""

from dataclasses import asdict, dataclass
from typing import Any

from persv.cli.site import columns
from persv.engine import Explanation, Reading
from persv.engine.gate import MAX_SHORTFALL, MAX_STRAIN
from persv.engine.verifier import MIN_PROMPT
from persv.verdict import Outcome, Reason, Verdict
from persv.wording.verdicts import EXPLANATIONS

RESULTS = {True: "passed", False: "failed", None: "not judged"}
KEY = f"""\
Voice: this word alone, which scores lower than a whole string. The columns after it are its subsystems.
Misfit: to anyone's way of saying it, from 0 up. Strain: against this person's way; under {MAX_STRAIN:g} passes."""


@dataclass(frozen=True)
class Check:
    check: str
    passed: bool | None  # None where an earlier check settled the verdict
    why: str


def as_json(verdict: Verdict, reading: Reading, explanation: Explanation, heard: str) -> dict[str, Any]:
    return {
        "checks": [asdict(check) for check in _checks(verdict, reading, explanation)],
        "subsystems": verdict.subsystems,
        "heard": heard,
        "words": [asdict(word) for word in explanation.words],
    }


def as_text(verdict: Verdict, reading: Reading, explanation: Explanation, heard: str) -> str:
    checks = [[c.check.capitalize(), RESULTS[c.passed], c.why] for c in _checks(verdict, reading, explanation)]
    parts = [columns([["Asked", reading.prompt, ""], ["Heard", heard or "no digits", ""], *checks])]
    if explanation.words:
        rows = [["Digit", "Seconds", "Voice", *verdict.subsystems, "Misfit", "Strain"]]
        for word in explanation.words:
            scores = word.score, *map(word.subsystems.get, verdict.subsystems), word.misfit, word.strain
            cells = ("-" if score is None else f"{score:5.2f}" for score in scores)
            rows.append([word.digit, f"{word.start:.2f}-{word.end:.2f}", *cells])
        parts += [columns(rows), KEY]
    return "\n\n".join(parts)


def _checks(verdict: Verdict, reading: Reading, explanation: Explanation) -> list[Check]:
    """In the engine's order. The first that fails decides, except that plainly wrong digits outrank a wrong voice."""
    speech = _speech(verdict, reading)
    if not speech.passed or verdict.score is None or verdict.threshold is None:
        return [speech, *(Check(check, None, "the speech is unusable") for check in ("voice", "digits"))]
    margin = verdict.score - verdict.threshold
    why = f"{verdict.score:.2f} is {abs(margin):.2f} {'above' if margin > 0 else 'below'} the threshold"
    subsystems = ", ".join(f"{name} {score:.2f}" for name, score in verdict.subsystems.items())
    voice = Check("voice", margin > 0, f"{why} of {verdict.threshold:.2f} (from {subsystems})")
    return [speech, voice, _digits(verdict, explanation, voice_matches=margin > 0)]


def _speech(verdict: Verdict, reading: Reading) -> Check:
    if verdict.outcome is not Outcome.UNUSABLE:
        return Check("speech", True, "clear enough" + ", once a cough or a knock was turned down" * reading.burst)
    if not reading.problem and len(reading.prompt) < MIN_PROMPT:
        return Check("speech", False, f"a voice cannot be judged on fewer than {MIN_PROMPT} digits")
    return Check("speech", False, EXPLANATIONS[verdict.reason])


def _digits(verdict: Verdict, explanation: Explanation, voice_matches: bool) -> Check:
    check = explanation.word_check
    if not voice_matches or not check:
        if verdict.reason is Reason.WRONG_WORDS:
            return Check(
                "digits", False, "they fit nobody's way of saying the prompt, which lowers the voice score too"
            )
        return Check("digits", None, "this person's way of saying them is no measure of another voice")
    words = enumerate(explanation.words, 1)
    if missing := [f"{word.digit} (word {place})" for place, word in words if word.strain >= MAX_STRAIN]:
        return Check("digits", False, f"not found: {', '.join(missing)}")
    finding = "each is there, and no others fit much better" if check.passed else "other digits fit better"
    return Check(
        "digits", check.passed, f"{finding} (shortfall {max(check.shortfall, 0):.2f}, limit {MAX_SHORTFALL:g})"
    )
