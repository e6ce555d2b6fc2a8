"""False accepts among voices unlike the training data, at the default threshold.

Only the voice is scored, since these people do not say English digits. Impostors are never enrolled.
"""

import subprocess
import sys
from dataclasses import replace
from pathlib import Path

from material import CONDITIONS, SPEECH, Simulator, arguments, np, print_table, takes

from persv.engine import Engine
from persv.models.error_rates import equal_error_rate
from persv.verdict import Reason

TESTS = 8
SIZES = (1, 2, 5, 15)


def heard(engine, samples):
    """A reading in which each step has the unit that fits it best, whatever was said.

    Its problem spares the word gate, which has nothing to say here, and leaves the voice score as it is.
    """
    reading = engine.read(samples, "01234")
    units = engine.bundle.segmenter.listen(reading.speech.spectrum).argmax(axis=1)
    return replace(reading, speech=replace(reading.speech, units=units), problem=Reason.NOISY)


def arabic(simulator):
    """For each speaker: ten strings to enrol, and others to test."""
    return [
        ([simulator.digits(own, 0)[0] for _ in range(10)], [simulator.digits(own, 1)[0] for _ in range(TESTS)])
        for own in takes("arabic").values()
    ]


def mandarin_accent(sex):
    """The same from read sentences, for thirty people of one sex."""
    speakers = ([clips[:1] for clips in own.values()] for own in takes("speechocean", "train").values())
    return [(own[:10], own[10 : 10 + TESTS]) for own in speakers if own[0][0].sex == sex][:30]


def bundle_without_speechocean(work):
    """Trained as the shipped bundle is, which takes as long."""
    bundle = work / "without-speechocean.npz"
    if not bundle.exists():
        work.mkdir(parents=True, exist_ok=True)
        rebuild = Path(__file__).parent.parent / "tools/rebuild_english.py"
        subprocess.run(
            [sys.executable, rebuild, SPEECH, "--without", "speechocean", "--out", bundle],
            check=True,
            stdout=sys.stderr,
        )
    return bundle


def record(engine, simulator, people, condition, one_channel):
    shared = simulator.channel(condition)
    voiceprints, tests = [], []
    for enrolment, strings in people:
        channel = shared if one_channel else simulator.channel(condition, enrolment=True)
        voiceprints.append(engine.enrol([heard(engine, simulator.say(clips, channel)) for clips in enrolment]))
        channels = [shared if one_channel else simulator.channel(condition) for _ in strings]
        tests.append([heard(engine, simulator.say(*pair)) for pair in zip(strings, channels, strict=True)])
    return voiceprints, tests


def measure(engine, voiceprints, tests, channel, size):
    """Everyone is enrolled once, at a site of `size` people, and tried by everyone who is not at it."""
    margins = {True: [], False: []}
    everyone = np.arange(len(voiceprints))
    for site in np.array_split(everyone, len(everyone) // size):
        cohort = engine.cohort([voiceprints[person] for person in site])
        for claim in site:
            for speaker in [claim, *np.setdiff1d(everyone, site)]:
                verdicts = [engine.verify(voiceprints[claim], test, channel, cohort) for test in tests[speaker]]
                margins[speaker == claim] += [verdict.score - verdict.threshold for verdict in verdicts]
    targets, impostors = np.array(margins[True]), np.array(margins[False])
    return 100 * (impostors > 0).mean(), 100 * (targets <= 0).mean(), 100 * equal_error_rate(targets, impostors)


def main():
    args = arguments(__doc__, accent="also leave a corpus of accented English out of training, and test on it")
    simulator, rows = Simulator(args.seed), []
    groups = {"Arabic": (Engine(), arabic(simulator))}
    if args.accent:
        engine = Engine(bundle_without_speechocean(args.work))
        groups |= {"Accented women": (engine, mandarin_accent("f")), "Accented men": (engine, mandarin_accent("m"))}
    for group, (engine, people) in groups.items():
        for condition, one_channel in (("door", False), ("phone", False), ("phone", True)):
            recorded = record(engine, simulator, people, condition, one_channel)
            cells = (measure(engine, *recorded, CONDITIONS[condition], size) for size in SIZES)
            rows.append(
                [group, condition + ", one line" * one_channel, *("{:.2f} / {:.0f} / {:.1f}".format(*c) for c in cells)]
            )
    header = ["Voices", "Condition", *(f"{size} enrolled" for size in SIZES)]
    print_table("Impostors accepted / true speakers refused / equal error rate, %", header, rows)


if __name__ == "__main__":
    main()
