# What persv shows and says. Each text has a WAV file of the same name, and so has each digit (0.wav to 9.wav).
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
