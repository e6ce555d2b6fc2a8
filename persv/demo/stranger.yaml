# Another voice says Alex's name and the right digits, then keys Alex's number and uses up its tries.
steps:
  - {play: recordings/stranger-71946.wav, digits: "71946"}
  - keys: "1001#"
  - {play: recordings/stranger-30865.wav, digits: "30865"}
  - {play: recordings/stranger-71946.wav, digits: "71946"}
