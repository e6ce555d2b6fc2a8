"""Error rates and CPU time beside CAM++, on the same trials in one run.

Other people's voiceprints serve as a cohort, so each half of the speakers is a site of its own, and only the other
half are its impostors.
"""

import time
from collections import defaultdict
from dataclasses import dataclass, field

from material import CONDITIONS, arabic_bundle, arguments, corpus, np, print_table, trial_folder

import peer  # isort: skip
from persv.audio.files import read_audio
from persv.engine import Engine
from persv.lab.evaluate import enrol, read_trials
from persv.lab.resampling import Resampler
from persv.models.error_rates import equal_error_rate, false_rejects_at
from persv.verdict import Outcome

ENGLISH, ARABIC = ("fsdd", "gsc"), ("arabic-a", "arabic-b")
PARTS = {name: (name, True) for name in ("default", "hmm", "gmm", "per")} | {"no cohort": ("default", False)}
RESAMPLES, TIMED_FILES, TRIES = 300, 60, 3


@dataclass
class Tally:
    scores: dict = field(default_factory=lambda: defaultdict(list))  # by system: (speaker, claim, score)
    passed: dict = field(default_factory=lambda: defaultdict(list))  # by (check, label)

    def split(self, system):
        scores, target = (
            np.array(column) for column in zip(*((s, a == b) for a, b, s in self.scores[system]), strict=True)
        )
        return scores[target], scores[~target]

    def eer(self, system):
        return 100 * equal_error_rate(*self.split(system))

    def percent(self, check, label, passed=True):
        return 100 * float(np.mean(np.array(self.passed[check, label]) == passed))

    def with_interval(self, system):
        """95% of the equal error rates on speakers drawn with replacement, as claimants and as claims."""
        speakers, claims, scores = map(np.array, zip(*self.scores[system], strict=True))
        [rate] = Resampler(claims, speakers, resamples=RESAMPLES).ranked(
            scores, speakers == claims, speakers != claims, lambda ranking: [100 * ranking.equal_error_rate()]
        )
        return "{:.2f} ({:.2f} to {:.2f})".format(rate.value, *rate.interval)


class Sites:
    """The two halves of a folder's speakers, enrolled with one engine."""

    def __init__(self, engine, folder, cohorts):
        self.engine, self.prints = engine, enrol(engine, folder)
        self.half = {speaker: place % 2 for place, speaker in enumerate(self.prints)}
        self.cohorts = [engine.cohort(list(self.prints.values())[half::2]) if cohorts else None for half in (0, 1)]

    def verify(self, claim, reading, channel, earlier=()):
        return self.engine.verify(self.prints[claim], reading, channel, self.cohorts[self.half[claim]], earlier)


def run(tally, folder, channel, bundle, parts):
    if not (folder / "campplus.tsv").exists():
        peer.score(peer.CamPlusPlus(), folder)
    peer_scores = {(r["claim"], r["file"]): float(r["score"]) for r in corpus.read_table(folder / "campplus.tsv")}
    systems = {name: Sites(Engine(bundle, system), folder, cohorts) for name, (system, cohorts) in parts.items()}
    site, visits = systems["default"], defaultdict(list)
    for row in read_trials(folder):
        if row["label"] == "impostor":
            continue
        speaker, reading = row["claim"], site.engine.read(read_audio(row.path("file")), row["prompt"])
        usable = not reading.problem or reading.problem.outcome is not Outcome.UNUSABLE
        tally.passed["gate", row["label"]].append(
            usable and site.engine.bundle.gate.passes(site.prints[speaker].words, reading)
        )
        if row["label"] == "replay":
            tally.passed["string", "replay"].append(site.verify(speaker, reading, channel).outcome is Outcome.ACCEPT)
            continue
        for claim in (claim for claim in site.prints if claim == speaker or site.half[claim] != site.half[speaker]):
            label = "target" if claim == speaker else "impostor"
            verdicts = {name: system.verify(claim, reading, channel) for name, system in systems.items()}
            for name, verdict in verdicts.items():
                tally.scores[name].append((speaker, claim, -1e9 if verdict.score is None else verdict.score))
            tally.scores["CAM++"].append((speaker, claim, peer_scores[claim, row["file"]]))
            tally.passed["string", label].append(verdicts["default"].outcome is Outcome.ACCEPT)
            tries = visits[speaker, claim]
            tries.append(site.verify(claim, reading, channel, tries))
            if len(tries) == TRIES:
                tally.passed["visit", label].append(
                    any(v.outcome is Outcome.ACCEPT for v in visits.pop((speaker, claim)))
                )


def cpu_milliseconds(folder, channel, model):
    """Of a true speaker's attempt from WAV to decision, and of CAM++ on the same file, turn about."""
    engine = Engine()
    prints = enrol(engine, folder)
    cohort, spent = engine.cohort(list(prints.values())), np.zeros(2)
    rows = [row for row in read_trials(folder) if row["label"] == "target"][:TIMED_FILES]
    for block in np.array_split(np.arange(len(rows)), 6):
        times = [time.process_time()]
        for row in (rows[index] for index in block):
            engine.verify(
                prints[row["claim"]], engine.read(read_audio(row.path("file")), row["prompt"]), channel, cohort
            )
        times.append(time.process_time())
        for index in block:
            model.embed(rows[index].path("file"))
        spent += np.diff([*times, time.process_time()])
    return 1000 * spent / len(rows)


def report(tallies, parts):
    def table(title, columns):
        rows = [[*key, *(cell(tally) for cell in columns.values())] for key, tally in tallies.items()]
        print_table(title, ["Speech", "Condition", *columns], rows)

    table(
        "Equal error rate, % (95% interval), and false rejects at 0.1% false accepts",
        {
            "persv": lambda t: t.with_interval("default"),
            "CAM++": lambda t: t.with_interval("CAM++"),
            "Ratio": lambda t: f"{t.eer('CAM++') / t.eer('default'):.1f}" if t.eer("default") else "-",
            "Rejects, persv": lambda t: 100 * false_rejects_at(*t.split("default"), 0.001),
            "Rejects, CAM++": lambda t: 100 * false_rejects_at(*t.split("CAM++"), 0.001),
        },
    )
    table(
        "At the default threshold, %",
        {
            "True speakers refused": lambda t: t.percent("string", "target", False),
            "Impostors accepted": lambda t: t.percent("string", "impostor"),
            "Replays accepted": lambda t: t.percent("string", "replay"),
            "Refused in three tries": lambda t: t.percent("visit", "target", False),
            "Impostors in three tries": lambda t: t.percent("visit", "impostor"),
            "Gate: right strings failed": lambda t: t.percent("gate", "target", False),
            "Gate: replays passed": lambda t: t.percent("gate", "replay"),
        },
    )
    table("Equal error rate of each part, %", {name: lambda t, name=name: t.eer(name) for name in parts})


def main():
    args = arguments(__doc__, english="only English", arabic="only Arabic", quick="only the default system")
    parts, tallies = {"default": PARTS["default"]} if args.quick else PARTS, defaultdict(Tally)
    for language, names in {
        "English": () if args.arabic else ENGLISH,
        "Arabic": () if args.english else ARABIC,
    }.items():
        for condition, channel in CONDITIONS.items():
            for name in names:
                bundle = arabic_bundle(args.work, name, args.seed) if name in ARABIC else None
                folder = trial_folder(args.work, name, condition, args.seed)
                run(tallies[language, condition], folder, channel, bundle, parts)
    report(tallies, parts)
    model = peer.CamPlusPlus()
    times = {
        name: cpu_milliseconds(trial_folder(args.work, name, "door", args.seed), CONDITIONS["door"], model)
        for name in ENGLISH
    }
    print_table(
        "CPU for one attempt, ms",
        ["Set", "persv", "CAM++", "Ratio"],
        [[name, *t, t[1] / t[0]] for name, t in times.items()],
    )


if __name__ == "__main__":
    main()
