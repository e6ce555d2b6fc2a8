"""The voices of a site: the one place where its store meets the engine."""

from persv.voices.prints import Take
from persv.voices.voices import Voices

__all__ = ["Take", "Voices"]
