from dataclasses import replace

import numpy as np

from persv.audio.augment import Conditions
from persv.engine import Engine
from persv.engine.speech import Speech
from persv.lab import train_compensated as training
from persv.lab.corpus import Recording
from persv.lab.examples import Aligned, Copier
from persv.lab.progress import silently
from persv.lab.train_few import _warped
from speech import Speaker, clips


def test_many_speakers_train_both_subsystems_of_their_own(shared_speech, monkeypatch):
    monkeypatch.setattr(training, "MIN_BACKGROUND_COPIES", 60)
    monkeypatch.setattr(training, "DESIGNS", {name: replace(d, components=4) for name, d in training.DESIGNS.items()})
    monkeypatch.setattr(training, "RANK", 8)
    engine, rng = Engine(), np.random.default_rng(0)

    def said(names, texts):
        speakers = {name: Speaker(shared_speech, name) for name in names}
        return {name: [engine.read(own.say(text), text).speech for text in texts] for name, own in speakers.items()}

    heard = said(sorted({clip.speaker for clip in clips(shared_speech, "gsc")})[:12], ["0158", "8510"])
    aligned = [
        Aligned(Recording(None, name, "", (), speech.samples), speech.units, speech.words)
        for name, own in heard.items()
        for speech in own
    ]
    copier = Copier(engine.bundle.front_end, Conditions([a.recording.samples for a in aligned], [], [], rng), rng)
    units = 1 + max(way.max() for ways in engine.bundle.segmenter.pronunciations.values() for way in ways)
    trained = training.train_compensated(aligned, units, copier, silently)

    people = said(["fsdd-george", "fsdd-lucas", "fsdd-theo"], ["0158", "5801", "1085", "8015"]).values()
    assert set(trained) == {"hmm", "gmm"}
    for subsystem in trained.values():
        observed = [list(map(subsystem.observe, own)) for own in people]
        scores = [[subsystem.score(subsystem.enrol(claim[:3]), own[3]) for claim in observed] for own in observed]
        assert np.argmax(scores, axis=1).tolist() == [0, 1, 2]


def test_a_shorter_vocal_tract_raises_every_frequency():
    speech = Speech(np.eye(129, dtype=np.float32)[[25, 50]], [], np.zeros(1))
    assert _warped(speech, 1.08).spectrum.argmax(axis=1).tolist() == [27, 54]
