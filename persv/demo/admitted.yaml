# Alex calls, and says the name and a string that was not in the enrolment.
steps:
  - {play: recordings/alex-58203.wav, digits: "58203"}
