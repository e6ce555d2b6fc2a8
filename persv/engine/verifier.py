"""Enrols voices and verifies claims."""

import secrets
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np

from persv.arrays import Floats
from persv.engine import bundle as bundles
from persv.engine import names, one_voice
from persv.engine.bundle import Bundle
from persv.engine.calibration import FALSE_ACCEPTS, Calibration, Tail
from persv.engine.cohort import SIZE, Cohort
from persv.engine.embedding import Embedding
from persv.engine.names import NamePrint
from persv.engine.offsets import OffsetSubsystem
from persv.engine.reader import Reader
from persv.engine.recipes import DEFAULT
from persv.engine.speech import Parameters, Reading
from persv.engine.systems import choose
from persv.engine.voiceprint import Voiceprint
from persv.errors import PersvError
from persv.verdict import Channel, Outcome, Reason, Verdict

REVISION = 1  # raise it when a change to the code outdates stored prints, and sites will rebuild them
FULL_PROMPT, MIN_PROMPT = 5, 3  # digits
PROBES = 2
REFRESH_RATE = 1e-7  # of impostors, who would score high enough to refresh a voiceprint
MIN_RATE, MAX_RATE = 1e-6, 0.1  # of false accepts that may be asked for
EMBEDDING = "embedding"


class Engine(Reader):
    def __init__(
        self,
        bundle: Path | Bundle | None = None,
        system: str = DEFAULT,
        embedding_model: str | None = None,
        false_accept_rate: float = FALSE_ACCEPTS,
    ) -> None:
        """With no bundle, the English one that ships. Thresholds aim at `false_accept_rate` of impostors' visits."""
        if not MIN_RATE <= false_accept_rate <= MAX_RATE:
            raise PersvError(f"the false-accept rate must be from {MIN_RATE:f} to {MAX_RATE}, not {false_accept_rate}")
        bundle, checksum = (bundle, "") if isinstance(bundle, Bundle) else bundles.load(bundle or bundles.ENGLISH)
        super().__init__(bundle)
        chosen = choose(bundle, system)
        self.version = f"{REVISION}-{checksum}-{chosen.name}"
        self.recipe, self._subsystems = chosen.recipe, chosen.subsystems
        self._calibrations = {
            channel: replace(own, site_target=false_accept_rate) for channel, own in chosen.calibrations.items()
        }
        if embedding_model:
            if self.recipe.paper:
                raise PersvError(f"an embedding model cannot join {system}, which is the paper's recipe as it stands")
            self._subsystems[EMBEDDING] = embedding = Embedding(embedding_model)
            self.version += f"-{embedding.checksum}"

    def enrol(self, readings: Sequence[Reading]) -> Voiceprint:
        takes = [reading for reading in readings if reading.has_speech]
        if not takes:
            raise PersvError("none of the enrolment recordings holds its digits")
        longest = [] if self.recipe.paper else sorted(takes, key=lambda take: -len(take.prompt))[:PROBES]
        return Voiceprint(
            self.version,
            secrets.token_hex(8),
            self._models(takes),
            self.bundle.gate.learn(takes),
            probes=tuple({name: self._observe(name, take).probe for name in self._subsystems} for take in longest),
            doubt=fmean(take.doubt for take in takes),
        )

    def name_print(self, readings: Sequence[Reading]) -> NamePrint:
        takes = [names.name_sounds(reading) for reading in readings if reading.name.stop]
        if not takes:
            raise PersvError("none of the enrolment recordings holds a name")
        return NamePrint.of(takes)

    def odd_takes(self, readings: Sequence[Reading]) -> list[int]:
        """The indexes of the takes that sound like someone else. The default system judges, as it errs least."""
        judge = Engine(self.bundle)
        calibration = judge.calibration(Channel.DOOR)
        places = [place for place, reading in enumerate(readings) if reading.has_speech]
        takes = [readings[place] for place in places]

        def score(enrolled: list[int], tested: list[int]) -> list[float]:
            models = judge._models([takes[take] for take in enrolled])
            return [float(calibration.fuse(judge._scores(models, takes[take]))) for take in tested]

        return [places[take] for take in one_voice.odd_takes([t.prompt for t in takes], score, calibration.impostors)]

    def cohort(self, voiceprints: Sequence[Voiceprint]) -> Cohort | None:
        """Of a site, from the first few of its voiceprints. None for one person, or a system that takes no cohort."""
        if self.recipe.paper or len(voiceprints) < 2:
            return None
        return Cohort([self._own(voiceprint) for voiceprint in voiceprints[:SIZE]])

    def calibration(self, channel: Channel, cohort: Cohort | None = None) -> Calibration:
        """An embedding model has a say only once a cohort has measured it."""
        calibration = self._calibrations[channel]
        if EMBEDDING not in self._subsystems:
            return calibration
        calibration = replace(calibration, weights=np.r_[calibration.weights, 0])
        return cohort.with_outsider(calibration) if cohort else calibration

    def subsystem_scores(self, voiceprint: Voiceprint, reading: Reading, cohort: Cohort | None = None) -> Floats:
        models = self._own(voiceprint).models
        if cohort:
            models = {name: model | cohort.others(name, voiceprint) for name, model in models.items()}
        return self._scores(models, reading)

    def verify(
        self,
        voiceprint: Voiceprint,
        reading: Reading,
        channel: Channel,
        cohort: Cohort | None = None,
        earlier: Sequence[Verdict | None] = (),
    ) -> Verdict:
        """`earlier` has the verdict on each earlier try of this visit, or None where it claimed someone else.

        Those that failed on the voice alone are joined with this string, so that a close call can still pass.
        """
        if not reading.has_speech:
            return Verdict(reading.problem or Reason.TOO_SHORT)
        calibration = self.calibration(channel, cohort)
        scores = self.subsystem_scores(voiceprint, reading, cohort)
        score = float(calibration.fuse(scores))
        if not np.isfinite(score):
            return Verdict(Reason.TOO_SHORT)
        joined = [v.score for v in earlier if v and v.reason is Reason.OTHER_VOICE and v.score is not None]
        threshold = calibration.threshold(_impostors(calibration, voiceprint, cohort), bool(earlier), joined)
        by_name = dict(zip(self._subsystems, scores.tolist(), strict=True))
        return Verdict(self._reason(voiceprint, reading, score > threshold), score, threshold, by_name)

    def refresh(
        self, voiceprint: Voiceprint, reading: Reading, channel: Channel, cohort: Cohort | None = None
    ) -> Voiceprint | None:
        """The voiceprint with this attempt added, or None if there is any doubt of it.

        The voice as enrolled judges, never the refreshed one, so nobody can walk a voiceprint toward their own voice.
        """
        verdict = self.verify(voiceprint.as_enrolled(), reading, channel, cohort)
        if self.recipe.paper or verdict.outcome is not Outcome.ACCEPT or verdict.score is None:
            return None
        calibration = self.calibration(channel, cohort)
        tails = calibration.impostors, _impostors(calibration, voiceprint, cohort)
        if verdict.score < max(tail.exceeded_by(REFRESH_RATE) for tail in tails):
            return None
        models = {
            name: subsystem.refresh(voiceprint.models[name], self._observe(name, reading))
            for name, subsystem in self._subsystems.items()
            if isinstance(subsystem, OffsetSubsystem)
        }
        return replace(voiceprint, models=models, refreshes=voiceprint.refreshes + 1)

    def _reason(self, voiceprint: Voiceprint, reading: Reading, voice_matches: bool) -> Reason:
        if reading.problem and reading.problem.outcome is Outcome.UNUSABLE:
            return reading.problem
        if len(reading.prompt) < MIN_PROMPT:
            return Reason.TOO_SHORT
        if not voice_matches:  # the claimed person's word models say nothing about someone else's words
            return reading.problem or Reason.OTHER_VOICE
        return Reason.MATCH if self.bundle.gate.passes(voiceprint.words, reading) else Reason.WRONG_WORDS

    def _observe(self, subsystem: str, reading: Reading) -> Any:
        if subsystem not in reading.observations:
            reading.observations[subsystem] = self._subsystems[subsystem].observe(reading.speech)
        return reading.observations[subsystem]

    def _models(self, takes: Sequence[Reading]) -> dict[str, Parameters]:
        return {
            name: subsystem.enrol([self._observe(name, take) for take in takes])
            for name, subsystem in self._subsystems.items()
        }

    def _scores(self, models: dict[str, Parameters], reading: Reading) -> Floats:
        scores = np.array([self._subsystems[name].score(models[name], self._observe(name, reading)) for name in models])
        # Impostors' scores scatter more on fewer digits than the thresholds were set for.
        return np.minimum(scores, scores * min(len(reading.prompt) / FULL_PROMPT, 1) ** 0.5)

    def _own(self, voiceprint: Voiceprint) -> Voiceprint:
        if voiceprint.version != self.version:
            raise PersvError("the voiceprint was made by another bundle or system; make it again from its recordings")
        return voiceprint


def _impostors(calibration: Calibration, voiceprint: Voiceprint, cohort: Cohort | None) -> Tail:
    return cohort.impostors(calibration) if cohort else calibration.expected(voiceprint.doubt)
