"""Trains the word gate: the space in which sounds are compared, and the typical sound of each digit's states."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from persv.engine.gate import Gate
from persv.engine.grammar import SILENCE
from persv.engine.segmenter import Segmenter
from persv.lab.examples import Aligned, Copier
from persv.lab.progress import Track
from persv.models.vectors import unit_length

DIMENSIONS = 64
RECORDINGS = 1000
WHITENING = 0.3  # 0.5 would make every direction count alike, and the faintest are mostly noise


def train_gate(aligned: Sequence[Aligned], segmenter: Segmenter, copier: Copier, track: Track) -> Gate:
    richest = sorted(aligned, key=lambda each: -len(each.words))[:RECORDINGS]
    copies = [copier.one(each) for each in track(richest, "Word gate")]
    scores = [segmenter.listen(speech.spectrum) for speech in copies]
    spoken = np.concatenate([rows[speech.units != SILENCE] for rows, speech in zip(scores, copies, strict=True)])
    spoken -= spoken.mean(axis=1, keepdims=True)
    variances, directions = np.linalg.eigh(np.cov(spoken.T))
    kept = min(DIMENSIONS, len(variances) - 2)
    projection = (directions[:, -kept:] / variances[-kept:] ** WHITENING).astype(np.float32)
    gate = Gate(segmenter.pronunciations, spoken.mean(axis=0), projection, np.zeros(0))
    sums = np.sum(
        [gate.state_sums(speech, gate.sounds(rows)) for speech, rows in zip(copies, scores, strict=True)], axis=0
    )
    return replace(gate, typical=unit_length(sums).astype(np.float32))
