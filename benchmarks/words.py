"""Digit recognition, and spoken names."""

import tempfile
from itertools import cycle
from pathlib import Path

from material import (
    CONDITIONS,
    SPEECH,
    Simulator,
    arabic_bundle,
    arguments,
    corpus,
    np,
    print_table,
    takes,
    trial_folder,
)
from rapidfuzz.distance import Levenshtein
from rebuild_english import LEXICON, write_recordings

from persv.audio.files import read_audio
from persv.engine import Directory, Engine
from persv.lab.corpus import held_back_speakers, read_recordings
from persv.lab.evaluate import read_trials
from persv.lab.lexicon import ENGLISH_WORDS, Lexicon
from persv.lab.progress import silently
from persv.verdict import Outcome

NAME_TAKES = 5  # of ten, to enrol; the others test


def digit_errors(engine, strings):
    heard = [("".join(word.digit for word in engine.transcribe(samples)), text) for samples, text in strings]
    errors, digits = sum(Levenshtein.distance(*pair) for pair in heard), sum(len(text) for _, text in heard)
    return digits, errors, 100 * errors / digits


def held_back_an4():
    """The digit strings of the AN4 speakers whom the shipped bundle's training held back."""
    with tempfile.TemporaryDirectory() as folder:
        recordings = read_recordings(write_recordings(SPEECH, Path(folder)), silently)
    held_back = held_back_speakers(recordings, Lexicon.english(LEXICON, []))
    return [
        (recording.samples, "".join(ENGLISH_WORDS[word] for word in recording.words))
        for recording in recordings
        if recording.speaker in held_back
        and recording.speaker.startswith("an4")
        and set(recording.words) <= set(ENGLISH_WORDS)
    ]


def item(engine, simulator, name, digit_takes, channel, enrolment):
    clips, prompt = simulator.digits(digit_takes, half=int(not enrolment))
    return engine.read(simulator.say([name, *clips], channel), prompt, named=True)


def name_words(speakers):
    return [word for word in next(iter(speakers.values())) if word not in corpus.DIGITS]


def names_found(engine, simulator, condition):
    """Thirty people each have one Arabic word for a name. English digits follow it, in another voice."""
    speakers, prints, tests = takes("arabic"), {}, []
    for (speaker, own), word, digits in zip(speakers.items(), name_words(speakers), cycle(takes("fsdd").values())):
        channel = simulator.channel(condition, enrolment=True)
        prints[speaker] = engine.name_print(
            [item(engine, simulator, c, digits, channel, True) for c in own[word][:NAME_TAKES]]
        )
        tests += [
            (speaker, item(engine, simulator, clip, digits, simulator.channel(condition), False))
            for clip in own[word][NAME_TAKES:] * 2
        ]
    directory = Directory.of(prints)
    return 100 * float(np.mean([directory.find(reading) == speaker for speaker, reading in tests]))


def with_names(engine, simulator, condition):
    """Impostors who say the claimed name before their digits: does a shared word let them in?"""
    everyone = takes("arabic")
    speakers, accepted = dict(list(everyone.items())[::2]), {True: [], False: []}  # those of fold a
    names, prints = dict(zip(speakers, name_words(everyone), strict=False)), {}
    for speaker, own in speakers.items():
        channel = simulator.channel(condition, enrolment=True)
        prints[speaker] = engine.enrol(
            [item(engine, simulator, c, own, channel, True) for c in own[names[speaker]][:NAME_TAKES] * 2]
        )
    for site in (list(speakers)[::2], list(speakers)[1::2]):
        cohort = engine.cohort([prints[claim] for claim in site])
        for claim, speaker in ((c, s) for c in site for s in speakers if s == c or s not in site):
            for clip in speakers[speaker][names[claim]][NAME_TAKES:] * (3 if speaker == claim else 2):
                reading = item(engine, simulator, clip, speakers[speaker], simulator.channel(condition), False)
                verdict = engine.verify(prints[claim], reading, CONDITIONS[condition], cohort)
                accepted[speaker == claim].append(verdict.outcome is Outcome.ACCEPT)
    return len(accepted[False]), sum(accepted[False]), 100 - 100 * float(np.mean(accepted[True]))


def main():
    args = arguments(__doc__)
    engine, simulator = Engine(), Simulator(args.seed)
    rows = [["AN4, speakers held back from training", *digit_errors(engine, held_back_an4())]]
    for name, condition in ((name, condition) for name in ("fsdd", "gsc") for condition in ("clean", "door", "phone")):
        trials = [
            row for row in read_trials(trial_folder(args.work, name, condition, args.seed)) if row["label"] == "target"
        ]
        rows.append(
            [f"{name}, {condition}", *digit_errors(engine, ((read_audio(r.path("file")), r["prompt"]) for r in trials))]
        )
    print_table("Free recognition of digits", ["Speech", "Digits", "Errors", "%"], rows)
    print_table("Names found among 30, %", list(CONDITIONS), [[names_found(engine, simulator, c) for c in CONDITIONS]])
    arabic = Engine(arabic_bundle(args.work, "arabic-a", args.seed))
    rows = [[condition, *with_names(arabic, simulator, condition)] for condition in ("door", "phone")]
    print_table(
        "Name and digits, in Arabic", ["Condition", "Impostor tries", "Accepted", "True speakers refused, %"], rows
    )


if __name__ == "__main__":
    main()
