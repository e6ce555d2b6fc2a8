"""What `persv verify` says of files that it must not accept, and the CPU and memory that it takes to say so."""

import io
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from material import corpus, np, print_table

import soundfile  # isort: skip
from persv.audio import RATE

RECORDINGS = Path(__file__).resolve().parents[1] / "persv/demo/recordings"
*ENROLMENT, ATTEMPT = sorted(RECORDINGS.glob("alex-*.wav"))
SPEECH = soundfile.read(ATTEMPT)[0]
HOUR = 3600


def encoded(samples, format="WAV", subtype=None, rate=RATE):
    file = io.BytesIO()
    soundfile.write(file, samples, rate, subtype, format=format)
    return file.getvalue()


def holding(content, size=None):
    def make(path):
        path.write_bytes(content)
        os.truncate(path, size or len(content))

    return make


def cut(content):
    return holding(content[: len(content) * 9 // 10])


def silence(seconds, format, subtype, rate, channels=1, stated=True):
    def make(path):
        with soundfile.SoundFile(path, "w", rate, channels, subtype, format=format) as file:
            for _ in range(seconds):
                file.write(np.zeros((rate, channels), np.int16))
        if not stated:  # as a FLAC encoder that writes to a pipe leaves it
            path.write_bytes(path.read_bytes()[:22] + bytes(4) + path.read_bytes()[26:])

    return make


def files():
    wav, flac, mp3 = (encoded(SPEECH, format) for format in ("WAV", "FLAC", "MP3"))
    opus, mu_law = encoded(SPEECH, "OGG", "OPUS"), encoded(SPEECH, subtype="ULAW")
    return {
        "The clean recording": holding(wav),
        "Empty": Path.touch,
        "A folder": Path.mkdir,
        "A named pipe": os.mkfifo,
        "A web page named .wav": holding(b"<html>Not found</html>"),
        "A header that says no audio follows": holding(wav[:40] + bytes(4) + wav[44:]),
        **{f"Cut-off {name}": cut(each) for name, each in {"WAV": wav, "FLAC": flac, "MP3": mp3, "Opus": opus}.items()},
        "8 kHz labelled 16 kHz": holding(encoded(SPEECH, rate=2 * RATE)),
        "16 kHz labelled 8 kHz": holding(encoded(np.repeat(SPEECH, 2))),
        "μ-law labelled PCM": holding(wav[:40] + mu_law[mu_law.index(b"data") + 4 :]),
        "Silence": silence(3, "WAV", "PCM_16", RATE),
        "One NaN": holding(encoded(np.r_[SPEECH, np.nan], subtype="FLOAT")),
        "Two hours of WAV": silence(2 * HOUR, "WAV", "ULAW", RATE),
        "Two hours of FLAC, length unstated": silence(2 * HOUR, "FLAC", "PCM_16", RATE, stated=False),
        "8 channels of FLAC at 192 kHz, length unstated": silence(70, "FLAC", "PCM_16", 192_000, 8, stated=False),
        "4 GB of WAV": holding(wav, 4 * 10**9),
        "A FLAC header, then 350 MB of zeros": holding(flac[:200], 350 * 10**6),
        "An MP3 header, then 350 MB of zeros": holding(mp3[:900], 350 * 10**6),
        "An Opus header, then 350 MB of zeros": holding(opus[:2000], 350 * 10**6),
    }


def persv(folder, *arguments):
    """The exit status, the last line printed, CPU seconds and peak megabytes."""
    command = [sys.executable, "-m", "persv", "--site", "site", *arguments]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as process:
        last_line = process.stdout.read().splitlines()[-1]
        _, status, usage = os.wait4(process.pid, 0)
    return os.waitstatus_to_exitcode(status), last_line, usage.ru_utime + usage.ru_stime, usage.ru_maxrss // 1024


def main():
    with tempfile.TemporaryDirectory() as name:
        folder, rows = Path(name), []
        corpus.write_table(folder / "enrol.tsv", "file speaker text", [(f, "alex", f.stem[-5:]) for f in ENROLMENT])
        persv(folder, "init")
        persv(folder, "people", "add", "alex", "--name", "Alex")
        persv(folder, "enrol", "alex", "--from", "enrol.tsv", "--consent", "a synthetic voice")
        for number, (kind, make) in enumerate(files().items()):
            make(folder / f"{number}.wav")
            rows.append([kind, *persv(folder, "verify", "alex", f"{number}.wav", "--prompt", ATTEMPT.stem[-5:])])
    print_table("persv verify", ["File", "Exit", "Message", "CPU, s", "Memory, MB"], rows)


if __name__ == "__main__":
    main()
