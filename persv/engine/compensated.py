"""The default subsystems: how far a voice lies from the background's means, once the channel is taken out.

One class serves both. The HMM subsystem has a small mixture for each unit of the aligned digits. The GMM subsystem
has one large mixture, for name and digits alike.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from persv.arrays import Floats
from persv.audio.features import MelBank, cepstra, deltas, floored_log
from persv.engine.grammar import SILENCE
from persv.engine.offsets import OffsetSubsystem
from persv.engine.speech import Speech
from persv.models.gmm import Gmm, softmax
from persv.models.subspace import Subspace


@dataclass(frozen=True)
class Features:
    bank: MelBank
    floor_db: float
    count: int  # of cepstra
    delta_count: int
    coarse_count: int  # cepstra and deltas that pick the component: few, so that the channel does not pick it

    def of(self, speech: Speech) -> Floats:
        static = cepstra(floored_log(self.bank.energies(speech.spectrum), speech.spoken, self.floor_db), self.count)
        return np.hstack([static, deltas(static[:, : self.delta_count + 1])])

    def coarse(self, frames: Floats) -> Floats:
        return np.hstack([frames[:, : self.coarse_count + 1], frames[:, self.count + 1 :][:, : self.coarse_count + 1]])


@dataclass(frozen=True)
class Background:
    features: Features
    chooser: Gmm  # over coarse features: one mixture, or a stack with one for each unit after silence
    means: Floats  # (components, dimensions)
    deviations: Floats

    def posteriors(self, speech: Speech) -> tuple[Floats, Floats]:
        """The frames to score, and how each is shared among the components."""
        frames = self.features.of(speech)
        if self.chooser.weights.ndim == 1:
            frames = frames[speech.spoken]
            return frames, softmax(self.chooser.component_log_densities(self.features.coarse(frames)))
        states = speech.frame_units - SILENCE - 1
        in_digits = (states >= 0) & (states < len(self.chooser.weights))
        frames, states = frames[in_digits], states[in_digits]
        shares = np.zeros((len(frames), *self.chooser.weights.shape), np.float32)
        densities = self.chooser.chosen_log_densities(self.features.coarse(frames), states)
        shares[np.arange(len(frames)), states] = softmax(densities)
        return frames, shares.reshape(len(frames), len(self.means))

    def statistics(self, speech: Speech) -> tuple[Floats, Floats]:
        """Occupancy, and summed offsets from the means in units of their deviations."""
        frames, shares = self.posteriors(speech)
        occupancy = shares.sum(axis=0)
        offsets = shares.T @ frames - occupancy[:, None] * self.means
        # The microphone's colouring, measured against the sounds that were said and so the same for any prompt.
        colouring = (offsets * self._precisions).sum(axis=0) / (occupancy @ self._precisions + 1e-3)
        return occupancy, (offsets - occupancy[:, None] * colouring) / self.deviations

    @cached_property
    def _precisions(self) -> Floats:
        return self.deviations**-2


@dataclass(frozen=True)
class Compensated(OffsetSubsystem):
    background: Background
    channels: Subspace

    def statistics(self, speech: Speech) -> tuple[Floats, Floats]:
        return self.background.statistics(speech)

    def without_channel(self, occupancy: Floats, offsets: Floats) -> Floats:
        return self.channels.remove(occupancy, offsets)
