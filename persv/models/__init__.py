"""Pure mathematics: nothing here knows of audio, files or people."""
