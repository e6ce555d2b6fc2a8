"""The verifier as a library: no site, database or terminal."""

from persv.audio.files import read_audio
from persv.engine.cohort import Cohort
from persv.engine.explanation import Explanation, explain
from persv.engine.names import Directory, NamePrint
from persv.engine.segmenter import Word
from persv.engine.speech import Reading
from persv.engine.transcript import Transcript
from persv.engine.verifier import Engine
from persv.engine.voiceprint import Voiceprint
from persv.errors import PersvError
from persv.verdict import Channel, Outcome, Reason, Verdict

__all__ = [
    "Channel",
    "Cohort",
    "Directory",
    "Engine",
    "Explanation",
    "NamePrint",
    "Outcome",
    "PersvError",
    "Reading",
    "Reason",
    "Transcript",
    "Verdict",
    "Voiceprint",
    "Word",
    "explain",
    "read_audio",
]
