# The settings of a persv site. `persv init` copies this file into the site's folder.
# Every value shown is the default, so a setting may be left out. Restart what is running to apply a change.

time_zone: local      # That of this machine, or a name such as Europe/Stockholm. Schedules and dates follow it.
database: sqlite      # Or a PostgreSQL URL, for several machines. `persv move` takes a site there.

dialogue:
  tries: 3            # Strings that a visitor may say before the visit ends (1 to 3: thresholds allow for three).
  repeats: 3          # Times that one prompt may be asked for again (0 to 5).
  silences: 2         # Time-outs on one prompt before the visit ends (1 to 5).
  retakes: 10         # Items of an enrolment that may be asked again before it is given up (0 to 30).
  wait_seconds: 8     # How long to wait for speech or a key (1 to 30).
  pause_seconds: 2    # The longest pause within an answer, such as between name and digits (0.5 to 5).
  prompts: shipped    # Or a folder with your own texts.yaml and WAV files, relative to the site.

kiosk:
  microphone: default   # Or part of a device's name. `python -m sounddevice` lists them. none: no kiosk here.
  speaker: default      # The same, or none for a kiosk that only shows its prompts.
  speak_digits: false   # Read the digits aloud as well as showing them, for people who cannot see the screen.
  result_seconds: 4     # How long the result stays on the screen (0 to 60).

door:
  name: main            # What rules, commands and the audit trail call it.
  kind: simulated       # It moves no lock. For a real one: gpio, mqtt or http, as below and in docs/doors.md.
  unlock_seconds: 5     # How long the door stays unlocked (1 to 60).
  pin: false            # Ask for the person's PIN as well as their voice.

# other_doors:          # More doors, each with the settings of `door` and a name of its own.
#   - name: yard
#     kind: gpio
#     gpio: 17          # The relay's pin, by its GPIO (BCM) number.
#     active_high: true # false for a relay that switches on when the pin is low.
#   - name: store
#     kind: mqtt
#     broker: mqtt://192.168.1.10
#     topic: store/relay/set
#     unlock_message: ON
#     lock_message: OFF
#   - name: gate
#     kind: http
#     unlock_url: http://192.168.1.20/relay/0?turn=on&timer={seconds}

events:
  broker: none          # Or mqtt://HOST or mqtts://HOST, with username and password if it needs them.
  topic: persv          # Audit records go to persv/events, and alarms also to persv/alarms.

access:
  refuse_heard_audio: true  # Refuse an answer that holds audio which this site has heard before.
  enrolment_code_days: 7    # How long an enrolment code lasts, unless its operator says otherwise (1 to 90).

lockout:
  failures: 5           # In a row, before a person must wait. Those at the door and by phone count apart (1 to 100).
  door_failures: 20     # By anyone, before a door that asks for no PIN pauses for voices (5 to 10000).
  first_seconds: 30     # The first delay. Each further failure doubles it (1 to 3600).
  longest_seconds: 3600 # A person's longest delay (1 to 86400).

retention:                  # In days. 0 sets no limit.
  unused_voice_days: 1095   # Erase a voice that has opened no door for this long.
  expired_voice_days: 30    # Erase the voice of someone whose access ended this long ago.
  audit_days: 1095          # Delete audit records that are this old.

telephone:                      # For `persv serve`: see docs/telephone.md.
  audiosocket: 127.0.0.1:9092   # Where Asterisk connects, or none.
  sip: none                     # Or where to take SIP calls, such as 127.0.0.1:5060. It needs the extra `sip`.
  peers: [127.0.0.1, "::1"]     # The only addresses or networks that may call. Name your PBX here.
  registrations: []             # PBX extensions, each {server: 192.168.1.2, user: "100", password: SECRET}.
  numbers: {}                   # The door of each number, such as {"100": main}. If empty, all reach the first door.
  enrolment_number: "900"       # Reaches the enrolment line, which asks for the operator's code.
  intercoms: []                 # SIP devices at a door, each {address: 192.168.1.30, door: main, pin: true}.
  pin: true                     # Ask callers for a PIN as well. Without it, a cloned voice opens a door from anywhere.
  max_calls: 250                # At once (1 to 2000).
  calls_per_minute: 1200        # New calls from one peer.
  call_seconds: 180             # The longest call to a door.
  enrolment_seconds: 480        # The longest call to the enrolment line.
  shutdown_seconds: 120         # How long calls may go on after the server is told to stop.
  monitor: none                 # Or where to serve /health and /metrics, such as 127.0.0.1:9464.
  monitor_peers: [127.0.0.1, "::1"]   # The only addresses or networks that may read them.

engine:
  bundle: shipped       # The English models, or a bundle from `persv train`, relative to the site.
  system: default       # The recipe, as for `persv evaluate --system`.
  embedding_model: none # Or an ONNX speaker model to join the fusion: a file, a folder or hf:OWNER/REPOSITORY/FILE.
  # After a change to any of these, voiceprints are rebuilt from the stored enrolment audio. Nobody enrols again.
  false_accept_rate: 0.001  # Of impostors' visits (0.000001 to 0.01). `persv accuracy` shows what another would cost.
  refresh: true         # Let attempts that are admitted beyond doubt keep a voiceprint up to date.
