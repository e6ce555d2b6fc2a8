# The settings of a persv site. `persv init` copies this file into the site's folder.
# Every value shown is the default, so a setting may be left out. A running kiosk needs a restart to see a change.

dialogue:
  tries: 3            # Strings that a visitor may say before the visit ends (1 to 3: thresholds allow for three).
  repeats: 3          # Times that one prompt may be asked for again (0 to 5).
  silences: 2         # Time-outs on one prompt before the visit ends (1 to 5).
  retakes: 10         # Items of an enrolment that may be asked again before it is given up (0 to 30).
  wait_seconds: 8     # How long to wait for speech or a key (1 to 30).
  pause_seconds: 2    # The longest pause within an answer, such as between name and digits (0.5 to 5).
  prompts: shipped    # Or a folder with your own texts.yaml and WAV files, relative to the site.

kiosk:
  microphone: default   # Or part of a device's name. `python -m sounddevice` lists them.
  speaker: default      # The same, or none for a kiosk that only shows its prompts.
  speak_digits: false   # Read the digits aloud as well as showing them, for people who cannot see the screen.
  result_seconds: 4     # How long the result stays on the screen (0 to 60).

door:
  kind: simulated       # The only kind: it moves no lock.
  unlock_seconds: 5     # How long the door stays unlocked (1 to 60).

engine:
  bundle: shipped       # The English models, or a bundle from `persv train`, relative to the site.
  system: default       # The recipe, as for `persv evaluate --system`.
  embedding_model: none # Or an ONNX speaker model to join the fusion: a file, a folder or hf:OWNER/REPOSITORY/FILE.
  # After a change to any of these, voiceprints are rebuilt from the stored enrolment audio. Nobody enrols again.
  refresh: true         # Let attempts that are admitted beyond doubt keep a voiceprint up to date.
