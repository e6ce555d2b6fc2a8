"""Read a recording, in whatever format and at whatever rate, as the samples that the engine takes."""

from pathlib import Path

import numpy as np
import soundfile
import soxr

from persv.arrays import Floats
from persv.audio import RATE
from persv.errors import PersvError

MAX_SECONDS = 60
MAX_RATE = 192_000
MAX_CHANNELS = 8


def read_audio(path: Path, max_seconds: float = MAX_SECONDS) -> Floats:
    try:
        with path.open("rb", buffering=0) as stream:
            stream.name = ""  # soundfile would take a name that ends in .raw to mean that there is no header
            with soundfile.SoundFile(stream) as file:
                _check_header(path, file, max_seconds)
                channels, rate = file.read(file.frames, dtype="float32", always_2d=True), file.samplerate
    except OSError as error:
        raise PersvError(f"cannot read {path}: {error.strerror}") from error
    except soundfile.LibsndfileError as error:
        raise PersvError(f"cannot read {path} as WAV, FLAC, MP3 or Opus audio: {error.error_string}") from error
    if not len(channels):
        raise PersvError(f"{path} holds no audio, or its header says so")
    if not np.isfinite(channels).all():
        raise PersvError(f"{path} is damaged: some of its samples are not numbers")
    # The loudest channel, since a mix would halve speech beside a dead one and cancel it beside an inverted one.
    samples = channels[:, channels.var(axis=0).argmax()] if channels.shape[1] > 1 else channels[:, 0]
    return samples if rate == RATE else soxr.resample(samples, rate, RATE)


def _check_header(path: Path, file: soundfile.SoundFile, max_seconds: float) -> None:
    if not RATE <= file.samplerate <= MAX_RATE:
        raise PersvError(f"{path} is sampled at {file.samplerate} Hz; it must be between {RATE} and {MAX_RATE} Hz")
    if file.channels > MAX_CHANNELS:
        raise PersvError(f"{path} has {file.channels} channels; the limit is {MAX_CHANNELS}")
    if file.frames > max_seconds * file.samplerate:
        raise PersvError(f"{path} lasts {file.frames / file.samplerate:.0f} s; the limit is {max_seconds:.0f} s")
