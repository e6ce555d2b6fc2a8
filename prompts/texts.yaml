# What persv shows and says. Each spoken text has a WAV file of the same name, and so has each digit (0.wav to 9.wav).
# After a change, record the file again or run tools/render_speech.py.

welcome: Welcome. You can key in your number, then hash. Press star to hear the digits again.
say-name-and-digits: Say your name, then these digits.
say-digits: Please say these digits.
not-heard: I did not hear anything.
admitted: Thank you. The door is open.
hear-more: I need to hear a little more.
not-accepted: Sorry, that was not accepted.
refused: The door stays shut. Please ask a member of staff for help.
timed-out: There was no answer. Goodbye.
failed: Sorry, something went wrong. Please ask a member of staff for help.
door-failed: You may come in, but the lock did not answer. Please ask a member of staff for help.

# Keying
key-number: Key in your number, then hash.
key-code: Key in your code, then hash.
key-pin: Key in your PIN, then hash.

# Advice on speech that could not be used
too-quiet: That was too quiet. Please speak closer to the microphone.
too-noisy: It is too noisy. Please speak up, or wait for a quieter moment.
too-loud: That was too loud. Please move back a little.
too-short: That was too short. Please say every digit, and take your time.
no-name: I did not hear your name. Please say it before the digits.

# Enrolment
consent: >-
  To recognise you, we will store recordings of your voice. You can have them erased at any time.
  Press 1 to agree, or 2 to decline.
declined: Nothing has been stored. Goodbye.
enrolment-starts: I will ask you ten times. Please speak in your normal voice.
next-item: Next.
wrong-digits: Those did not sound like the right digits.
other-voice: Some of that sounded like another person, so I need a few more.
enrolled: Thank you. You are enrolled.
not-enrolled: Sorry, I could not enrol you, and nothing has been stored. Please try again somewhere quiet.

# Shown at the kiosk and never spoken, so these have no WAV files
idle-title: Welcome
idle-keys: Press Enter to begin, or key in your number.
code-keys: With a pass code or an enrolment code, press Enter twice.
entry-keys: Or key in your number  ·  Enter use a code  ·  * repeat  ·  Esc cancel
number-keys: "Enter or # done  ·  * start again  ·  Esc cancel"
enrolment-keys: "* repeat  ·  Esc cancel"
speak-now: Speak now
try: Try
item: Item
of: of
