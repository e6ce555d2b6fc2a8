# Someone plays a recording of Alex's last call, but the site has heard it, and each try asks for other digits.
steps:
  - {play: recordings/alex-58203.wav, digits: "21403"}
  - {play: recordings/alex-58203.wav, digits: "20785"}
  - {play: recordings/alex-58203.wav, digits: "51639"}
