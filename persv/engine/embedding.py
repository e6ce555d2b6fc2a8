"""An optional third subsystem: a WeSpeaker or 3D-Speaker embedding model in ONNX format."""

import importlib.util
import zlib
from pathlib import Path

import numpy as np
import soxr

from persv.arrays import Floats
from persv.audio import RATE
from persv.audio.features import HOP
from persv.engine.offsets import OffsetSubsystem
from persv.engine.speech import Speech
from persv.errors import PersvError
from persv.models.vectors import unit_length

HUB = "hf:"
MODEL_RATE, FILTERS = 16000, 80
MARGIN = RATE // 5  # samples kept on each side of the speech
OCCUPANCY, SPREAD = 10.0, 0.4  # an embedding stands as one well-visited component, with offsets of a usual size


class Embedding(OffsetSubsystem):
    def __init__(self, model: str) -> None:
        """`model` is an .onnx file, a folder that holds one, or hf:OWNER/REPOSITORY/FILE on Hugging Face."""
        if not all(map(importlib.util.find_spec, ("onnxruntime", "kaldi_native_fbank", "huggingface_hub"))):
            raise PersvError("an embedding model needs the onnx extra: install persv again with [onnx]")
        import kaldi_native_fbank
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._filters = kaldi_native_fbank.FbankOptions()
        self._filters.frame_opts.dither, self._filters.mel_opts.num_bins = 0, FILTERS
        self._new_bank = kaldi_native_fbank.OnlineFbank
        try:
            weights = _locate(model).read_bytes()
            self.checksum = f"{zlib.crc32(weights):08x}"
            self._session = onnxruntime.InferenceSession(weights, options, ["CPUExecutionProvider"])
            self._input = self._session.get_inputs()[0].name
            if self._input == "feats":  # WeSpeaker's name for it; 3D-Speaker keeps Kaldi's default window
                self._filters.frame_opts.window_type = "hamming"
            self._embed(np.zeros(RATE, np.float32))
        except Exception as error:  # onnxruntime's errors have no common class
            raise PersvError(f"cannot use {model} as a speaker embedding model: {error}") from error

    def statistics(self, speech: Speech) -> tuple[Floats, Floats]:
        spoken = np.flatnonzero(speech.spoken) * HOP
        embedding = self._embed(speech.samples[max(spoken[0] - MARGIN, 0) : spoken[-1] + MARGIN])
        return np.array([OCCUPANCY], np.float32), OCCUPANCY * SPREAD * len(embedding) ** 0.5 * unit_length(embedding)[
            None
        ]

    def _embed(self, samples: Floats) -> Floats:
        bank = self._new_bank(self._filters)
        bank.accept_waveform(MODEL_RATE, 2**15 * soxr.resample(samples, RATE, MODEL_RATE))
        frames = np.array([bank.get_frame(index) for index in range(bank.num_frames_ready)])
        return self._session.run(None, {self._input: (frames - frames.mean(axis=0))[None]})[0].ravel()


def _locate(model: str) -> Path:
    if model.startswith(HUB):
        from huggingface_hub import hf_hub_download, try_to_load_from_cache

        owner, repository, file = model.removeprefix(HUB).split("/", 2)
        cached = try_to_load_from_cache(f"{owner}/{repository}", file)  # a door must not wait for a network
        return Path(cached if isinstance(cached, str) else hf_hub_download(f"{owner}/{repository}", file))
    path = Path(model)
    found = sorted(path.glob("*.onnx")) if path.is_dir() else [path]
    if len(found) != 1:
        raise PersvError(f"the folder holds {len(found)} .onnx files; name one")
    return found[0]
