# Alex agrees, then says a name and five digits ten times.
enrol: alex
steps:
  - keys: "1"
  - {play: recordings/alex-03149.wav, digits: "03149"}
  - {play: recordings/alex-52867.wav, digits: "52867"}
  - {play: recordings/alex-71203.wav, digits: "71203"}
  - {play: recordings/alex-95648.wav, digits: "95648"}
  - {play: recordings/alex-91643.wav, digits: "91643"}
  - {play: recordings/alex-78025.wav, digits: "78025"}
  - {play: recordings/alex-31978.wav, digits: "31978"}
  - {play: recordings/alex-52460.wav, digits: "52460"}
  - {play: recordings/alex-41685.wav, digits: "41685"}
  - {play: recordings/alex-72309.wav, digits: "72309"}
