"""Read a recording, in whatever format and at whatever rate, as the samples that the engine takes."""

import os
import re
import stat
from collections.abc import Iterator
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
MAX_BYTES_PER_SECOND = MAX_RATE * MAX_CHANNELS * 4 + 100_000  # as floats, with room for headers and tags
MAX_SAMPLE = 1e12  # far past floats on the scale of 32-bit integers, and still safe to square

UNSTATED_FRAMES = 2**63 - 1  # libsndfile's mark for a length that the header leaves open
UNSTATED_BYTES = 2**30  # or more: what a recorder that writes to a pipe puts in the header
SLACK_SECONDS, SLACK_BYTES = 0.25, 100  # an MP3's length may be an estimate, and some writers count their header in
MAX_TRAILING_BYTES = 1000  # of tags
# libsndfile reads what there is of a cut-off file, and only remarks on it in its log.
_MISSING_BYTES = re.compile(r"^ *(?:data|riff|Riff size|SSND|Data Size) *: (\d+) \(should be (\d+)\)", re.MULTILINE)
_HALF_AN_OGG_PAGE = "Junk after the last page"  # a missing end mark proves nothing: live recorders leave it out


class _Forward(soundfile.SoundFile):  # type: ignore[misc]
    def seekable(self) -> bool:
        """Or soundfile would seek after each read, which garbles MP3 and fails on a FLAC of unstated length."""
        return False


def read_audio(path: Path, max_seconds: float = MAX_SECONDS) -> Floats:
    try:
        size = _checked_size(path, max_seconds)
        # By descriptor, so that the name has no say in the format. libsndfile closes its copy even if it fails.
        with path.open("rb", buffering=0) as stream, _Forward(os.dup(stream.fileno())) as file:
            _check_header(path, file, max_seconds)
            channels = np.concatenate(list(_resampled(_blocks(path, file, max_seconds), file)))
            if file.format == "MP3" and size - stream.tell() > MAX_TRAILING_BYTES:  # libsndfile stopped at its guess
                raise PersvError(f"{path} is an MP3 that misstates its length; save it again, as WAV if you can")
    except OSError as error:
        raise PersvError(f"cannot read {path}: {error.strerror}") from error
    except UnicodeEncodeError as error:
        raise PersvError(f"cannot read {path}: its name needs a UTF-8 locale, such as LANG=C.UTF-8") from error
    except soundfile.LibsndfileError as error:
        advice = "whatever its name says, it is damaged or in another format, such as M4A or WebM"
        raise PersvError(f"cannot read {path} as WAV, FLAC, MP3 or Opus audio: {advice}") from error
    if not len(channels):
        raise PersvError(f"{path} holds no audio, or its header says so, as when a recorder is stopped abruptly")
    return _liveliest(channels)


def _checked_size(path: Path, max_seconds: float) -> int:
    """Before the file is opened, since opening a pipe waits for a writer."""
    status = path.stat()
    if not stat.S_ISREG(status.st_mode):
        kind = "a folder" if stat.S_ISDIR(status.st_mode) else "a pipe or a device"
        raise PersvError(f"{path} is {kind}, not an audio file")
    if not status.st_size:
        raise PersvError(f"{path} is empty")
    if status.st_size > max_seconds * MAX_BYTES_PER_SECOND:
        raise PersvError(f"{path} is too long, at {status.st_size / 1e6:,.0f} MB; the limit is {max_seconds:.0f} s")
    return status.st_size


def _check_header(path: Path, file: soundfile.SoundFile, max_seconds: float) -> None:
    if not RATE <= file.samplerate <= MAX_RATE:
        raise PersvError(f"{path} is sampled at {file.samplerate} Hz; it must be between {RATE} and {MAX_RATE} Hz")
    if file.channels > MAX_CHANNELS:
        raise PersvError(f"{path} has {file.channels} channels; the limit is {MAX_CHANNELS}")
    if max_seconds * file.samplerate < file.frames < UNSTATED_FRAMES:
        raise PersvError(f"{path} lasts {file.frames / file.samplerate:.0f} s; the limit is {max_seconds:.0f} s")


def _blocks(path: Path, file: soundfile.SoundFile, max_seconds: float) -> Iterator[Floats]:
    """A second at a time, so that memory does not depend on the rate or on what the header claims."""
    frames = 0
    try:
        while len(block := file.read(min(file.samplerate, file.frames - frames), "float32", always_2d=True)):
            frames += len(block)
            if frames > max_seconds * file.samplerate:
                raise PersvError(f"{path} is too long; the limit is {max_seconds:.0f} s")
            if not np.abs(block).max() < MAX_SAMPLE:
                raise PersvError(f"{path} is damaged: some of its samples are not numbers, or are out of all range")
            yield block
    except soundfile.LibsndfileError as error:
        raise PersvError(f"{path} is cut off or damaged: its audio cannot be decoded to the end") from error
    if _is_cut_off(file, frames):
        raise PersvError(f"{path} is cut off: the end of its audio is missing")


def _is_cut_off(file: soundfile.SoundFile, frames_read: int) -> bool:
    log = file.extra_info
    return (
        frames_read + max(SLACK_SECONDS * file.samplerate, frames_read / 50) < file.frames < UNSTATED_FRAMES
        or any(int(found) + SLACK_BYTES < int(stated) < UNSTATED_BYTES for stated, found in _MISSING_BYTES.findall(log))
        or _HALF_AN_OGG_PAGE in log
    )


def _resampled(blocks: Iterator[Floats], file: soundfile.SoundFile) -> Iterator[Floats]:
    nothing = np.zeros((0, file.channels), np.float32)
    if file.samplerate == RATE:
        yield from (*blocks, nothing)
        return
    resampler, offset = soxr.ResampleStream(file.samplerate, RATE, file.channels), None
    try:
        for block in blocks:
            # A DC offset would be a step at each end to the filter, and ring louder than quiet speech.
            offset = block.mean(axis=0, dtype=float).astype(np.float32) if offset is None else offset
            yield resampler.resample_chunk(block - offset)
        yield resampler.resample_chunk(nothing, last=True)
    finally:
        del resampler  # or an error's traceback would hold it until exit, where soxr prints a report of the leak


def _liveliest(channels: Floats) -> Floats:
    """The channel whose level varies most. A dead one may hum louder than the speech, and a mix may cancel it."""
    if channels.shape[1] == 1:
        return channels[:, 0]
    levels = np.array([tenth.std(axis=0) for tenth in np.array_split(channels, max(10 * len(channels) // RATE, 1))])
    return channels[:, (levels.std(axis=0) + levels.mean(axis=0) / 100).argmax()].copy()  # or else the loudest
