"""The verifier as a library: no site, database or terminal."""

from persv.engine.cohort import Cohort
from persv.engine.names import Directory, NamePrint
from persv.engine.segmenter import Word
from persv.engine.speech import Reading
from persv.engine.verifier import Engine
from persv.engine.voiceprint import Voiceprint

__all__ = ["Cohort", "Directory", "Engine", "NamePrint", "Reading", "Voiceprint", "Word"]
