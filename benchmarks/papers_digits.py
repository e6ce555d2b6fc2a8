"""On prompted digits: Melin's comparisons, the phoneme systems, and whether AP would help the default fusion."""

from collections import defaultdict

from material import CONDITIONS, arabic_bundle, np, print_table, trial_folder
from papers_trials import Trials

from persv.audio.files import read_audio
from persv.engine import Engine
from persv.formats.tables import read_table
from persv.lab.corpus import read_recordings
from persv.lab.evaluate import read_trials
from persv.lab.progress import silently
from persv.lab.sexes import sexes
from persv.models.error_rates import false_rejects_at

SETS = {"fsdd": ("English", 30), "gsc": ("English", 8), "arabic-a": ("Arabic", 12), "arabic-b": ("Arabic", 12)}
SYSTEMS = ("default", "per", "pi", "pd", "ap")
AP_SHARES = (0.1, 0.25)  # the spread of AP's impostor scores, against the default system's
BY_ENROLMENT = "per-hmm, background by enrolment"


def score(folder, bundle, channel, tests):
    """As in accuracy.py, each half of the speakers is a site and the other half are its impostors."""
    engines = {system: Engine(bundle, system) for system in SYSTEMS}
    default, per, takes, tried = engines["default"], engines["per"], defaultdict(list), defaultdict(int)
    for row in read_table(folder / "enrol.tsv", ("file", "speaker", "text")):
        takes[row["speaker"]].append(default.read(read_audio(row.path("file")), row["text"]))
    prints = {system: {s: engine.enrol(own) for s, own in takes.items()} for system, engine in engines.items()}
    half = {speaker: place % 2 for place, speaker in enumerate(takes)}
    cohorts = [default.cohort(list(prints["default"].values())[side::2]) for side in (0, 1)]
    ap_weight = default.calibration(channel).impostors.spread / engines["ap"].calibration(channel).impostors.spread
    for row in (row for row in read_trials(folder) if row["label"] == "target"):
        tried[speaker := row["claim"]] += 1
        if tried[speaker] > tests:
            continue
        reading = default.read(read_audio(row.path("file")), row["prompt"])
        words, frames = per.bundle.per_hmm.observe(reading.speech), per.bundle.per_gmm.observe(reading.speech)
        for claim in (claim for claim in takes if claim == speaker or half[claim] != half[speaker]):
            scores = {s: engines[s].subsystem_scores(prints[s][claim], reading)[0] for s in ("pi", "pd", "ap")}
            own = prints["per"][claim].models
            scores["per-hmm"], scores[BY_ENROLMENT] = per.bundle.per_hmm.scores(own["per-hmm"], words)
            scores["per-gmm"] = per.bundle.per_gmm.score(own["per-gmm"], frames)
            scores["per"] = per.calibration(channel).fuse(np.array([scores["per-hmm"], scores["per-gmm"]]))
            parts = default.subsystem_scores(prints["default"][claim], reading, cohorts[half[claim]])
            scores["default"] = default.calibration(channel).fuse(parts)
            scores |= {share: scores["default"] + share * ap_weight * scores["ap"] for share in AP_SHARES}
            yield speaker, claim, scores


def guess_sexes(work, name, seed):
    """By pitch, since these corpora have no labels. FSDD's speakers are known to be men."""
    recordings = read_recordings(trial_folder(work, name, "clean", seed) / "enrol.tsv", silently)
    return {recording.speaker: "male" for recording in recordings} if name == "fsdd" else sexes(recordings)


def run(work, seed):
    rows, sex = defaultdict(list), {}
    for name, (language, tests) in SETS.items():
        bundle = arabic_bundle(work, name, seed) if language == "Arabic" else None
        sex |= guess_sexes(work, name, seed)
        for condition in ("door", "phone"):
            folder = trial_folder(work, name, condition, seed)
            rows[language, condition] += score(folder, bundle, CONDITIONS[condition], tests)
    report({key: Trials.of(own) for key, own in rows.items()}, sex)


def report(trials, sex):
    def table(title, header, cells):
        print_table(title, ["Speech", *header], [[", ".join(key), *cells(own)] for key, own in trials.items()])

    def figure(own):
        same = np.array([sex[speaker] == sex[claim] for speaker, claim in zip(own.speakers, own.claims, strict=True)])
        for part in (own.with_impostors(same), own.with_impostors(~same)):
            yield from (part.eer(BY_ENROLMENT), part.eer("per-hmm"), part.difference("per-hmm", BY_ENROLMENT))

    def with_ap(own):
        for system in ("default", *AP_SHARES):
            yield f"{own.eer(system):.2f} / {100 * false_rejects_at(*own.split(system), 0.001):.1f}"
        yield own.difference(AP_SHARES[0], "default")

    table("Trials", ["Counts"], lambda own: [own.counts])
    table(
        "Melin's subsystems",
        ["HMM", "GMM", "Fused", "Fused less the better"],
        lambda t: [
            *map(t.eer, ("per-hmm", "per-gmm", "per")),
            t.difference("per", min("per-hmm", "per-gmm", key=t.eer)),
        ],
    )
    table(
        "The HMM's background, chosen on enrolment or on test data",
        [h for kind in ("Same sex", "Other sex") for h in (f"{kind}: enrolment", "test", "difference")],
        figure,
    )
    table(
        "The phoneme systems on digits",
        ["PI", "PD", "AP", "AP less PI"],
        lambda own: [*map(own.eer, ("pi", "pd", "ap")), own.difference("ap", "pi")],
    )
    table(
        "AP in the default fusion: equal error rate / false rejects at 0.1% false accepts",
        ["Default", *(f"With {share} of AP" for share in AP_SHARES), f"With {AP_SHARES[0]}, less default"],
        with_ap,
    )
