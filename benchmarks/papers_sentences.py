"""Bistritz and Gutman's experiments, on LibriSpeech: enrolled on one chapter, and tested on another."""

from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import product

from material import SPEECH, Simulator, channels, corpus, np, print_table
from papers_trials import Trials
from rebuild_english import LEXICON

from persv.audio.features import FRAMES_PER_SECOND, HOP, FrontEnd, loud_frames
from persv.engine.phoneme_models import Labelled, sentence_frames
from persv.engine.phoneme_systems import Adapted, Direct, Independent
from persv.lab.lexicon import Lexicon
from persv.lab.progress import silently
from persv.lab.train_phonemes import FEATURES, Transcribed, find_states, phoneme_models

CONDITIONS, SECONDS = ("clean", "phone"), (5, 10, 20)
ONE_CHAPTER = "clean, one chapter"
CHAPTER_SECONDS, HEAD_SECONDS = 48, 26
TEST_FRAMES, MARGIN = range(200, 301), 800  # of speech; samples of quiet around it
PARTS = ("w", "m", "v", "wm", "wv", "mv", "wmv")
SUBSETS = {
    "All": "",
    "Vowels": "vowels",
    "Vowels and nasals": "vowels M N NG",
    "Consonants": "consonants",
    "Nasals": "M N NG",
    "Liquids and glides": "L R W Y",
    "Fricatives": "CH DH F HH JH S SH TH V Z ZH",
    "Stops": "B D G K P T",
}
SUBSET_PARTS = ("wmv", "m", "v")
PAPER = {  # equal error rates of PI, PD and AP, on TIMIT and NTIMIT
    ("clean", 5): (4.28, 8.57, 4.14),
    ("clean", 10): (2.28, 4.42, 2.57),
    ("clean", 20): (1.71, 1.71, 1.71),
    ("phone", 5): (25.28, 30.42, 20.71),
    ("phone", 10): (19.0, 25.71, 14.85),
    ("phone", 20): (13.0, 20.14, 9.71),
}
PAPER_PARTS = (11.28, 9.71, 8.71, 8.85, 10.28, 9.85, 9.71)
spectrum = FrontEnd().spectrum


@dataclass(frozen=True)
class Said:
    samples: np.ndarray
    words: list[str]


@dataclass(frozen=True)
class Reader:
    name: str
    sex: str
    chapters: list[list[Said]]  # one or two


def read_readers():
    rows = [row for row in corpus.read_table(SPEECH / "clips.tsv") if row["corpus"] == "librispeech"]
    lexicon = Lexicon.english(LEXICON, {word for row in rows for word in row["text"].split()})
    chapters = defaultdict(lambda: defaultdict(list))
    for row in rows:
        said, words = chapters[row["speaker"], row["sex"]][row["session"]], row["text"].split()
        if sum(len(s.samples) for s in said) < CHAPTER_SECONDS * corpus.RATE and all(w in lexicon for w in words):
            clip = corpus.Clip(row["speaker"], "", "", SPEECH / row["file"], int(row["start"]), int(row["end"]))
            said.append(Said(clip.samples.astype(np.float32), words))
    return [Reader(*who, list(own.values())[:2]) for who, own in chapters.items()], lexicon


def train_models(readers, lexicon, rng):
    """For each condition, with noises that no trial has."""
    said = [each for reader in readers for chapter in reader.chapters for each in chapter]
    noises, frames = corpus.sounds(SPEECH / "noise/train"), {}
    for condition in CONDITIONS:
        heard = (spectrum(channels.draw(condition, noises, [], rng)(each.samples, rng)) for each in said)
        frames[condition] = [sentence_frames(FEATURES, each) for each in heard]
    loud = (loud_frames(FEATURES.bank.energies(spectrum(each.samples)), 30) for each in said)
    states = find_states(
        list(map(Transcribed, frames["clean"], (each.words for each in said), loud)), lexicon, silently
    )
    return {condition: phoneme_models(frames[condition], states, lexicon) for condition in CONDITIONS}


def cut_tests(chapter, models, lexicon):
    """Runs of whole words that hold 2 to 3 s of speech."""
    for said in chapter:
        owners, first = models.boundaries(spectrum(said.samples), spell(said, lexicon)).words, 0
        for last in range(len(said.words)):
            frames = np.flatnonzero((owners >= first) & (owners <= last))
            if len(frames) in TEST_FRAMES:
                yield Said(
                    np.pad(said.samples[frames[0] * HOP : frames[-1] * HOP], MARGIN), said.words[first : last + 1]
                )
            if len(frames) >= TEST_FRAMES.start:
                first = last + 1


def spell(said, lexicon):
    return [lexicon.spellings(word) for word in said.words]


def enrol_all(models, heard, condition):
    """Every system's model of one speaker, by (name, seconds). Those that adapt share one PI mixture."""
    enrolled = {}
    for seconds in SECONDS:
        own = Labelled(*(rows[: seconds * FRAMES_PER_SECOND] for rows in vars(heard).values()))
        mixture, adapted = Independent(models).enrol([own]), {"ap:wmv:": Adapted(models)}
        if seconds == SECONDS[-1] and condition in CONDITIONS:
            subsets = [(parts, "") for parts in PARTS]
            subsets += [(p, names) for p in SUBSET_PARTS for names in SUBSETS.values() if condition == "phone"]
            adapted = {f"ap:{p}:{names}": Adapted(models).subset(p, names.split()) for p, names in subsets}
        enrolled["pi", seconds] = Independent(models), mixture
        enrolled["pd", seconds] = Direct(models), Direct(models).enrol([own])
        enrolled |= {(name, seconds): (ap, ap.adapt(mixture, own)) for name, ap in adapted.items()}
    return enrolled


def hear(readers, models, condition, lexicon, simulator):
    """By reader and chapter: an enrolment over one line, and tests over a line each."""

    def label(said, channel):
        return models[condition].label_words(spectrum(channel(said.samples, simulator.rng)), spell(said, lexicon))

    heard = {}
    for reader in readers:
        for number, chapter in enumerate(reader.chapters):
            line = simulator.channel(condition)
            heard[reader.name, number] = (
                Labelled.join([label(said, line) for said in chapter]),
                [label(said, simulator.channel(condition)) for said in cut_tests(chapter, models["clean"], lexicon)],
            )
    return heard


def score(heard, models, condition, sizes):
    """Each chapter's models against everybody's other chapter. The tests are joined, and so scored at once."""
    for number in (0, 1):
        tests = [(name, test) for (name, chapter), (_, own) in heard.items() if chapter != number for test in own]
        joined = Labelled.join([test for _, test in tests])
        starts = np.cumsum([0, *(len(test.frames) for _, test in tests[:-1])])
        for (claim, chapter), (enrolment, _) in heard.items():
            if chapter != number or len(enrolment.frames) < SECONDS[-1] * FRAMES_PER_SECOND:
                continue
            scores = {}
            for key, (system, parameters) in enrol_all(models, enrolment, condition).items():
                ratios = system.log_likelihoods(parameters, joined) - joined.background
                scores[key] = np.add.reduceat(np.nan_to_num(ratios), starts) / np.add.reduceat(
                    ~np.isnan(ratios), starts
                )
                sizes[condition, *key].append(sum(array.size for array in parameters.values()))
            for place, (speaker, _) in enumerate(tests):
                yield speaker, claim, {key: own[place] for key, own in scores.items()}


def in_one_chapter(reader):
    """The start and the end of one chapter, as if they were two: TIMIT's speakers have one sitting each."""
    chapter = max(reader.chapters, key=len)
    cut = 1 + np.searchsorted(np.cumsum([len(said.samples) for said in chapter]), HEAD_SECONDS * corpus.RATE)
    cut = min(cut, len(chapter) - 1)
    return replace(reader, chapters=[chapter[:cut], chapter[cut:]])


def run(seed):
    """Readers with two chapters are tested in two folds. All other readers train a fold's models."""
    (readers, lexicon), simulator = read_readers(), Simulator(seed)
    rows, sizes = defaultdict(list), defaultdict(list)
    by_sex = [[reader for reader in readers if reader.sex == sex and len(reader.chapters) == 2] for sex in "mf"]
    for fold in (0, 1):
        groups = [own[fold::2] for own in by_sex]
        tested = {reader.name for group in groups for reader in group}
        models = train_models([reader for reader in readers if reader.name not in tested], lexicon, simulator.rng)
        for group in groups:
            for name, own in (("clean", group), ("phone", group), (ONE_CHAPTER, list(map(in_one_chapter, group)))):
                condition = "phone" if name == "phone" else "clean"
                heard = hear(own, models, condition, lexicon, simulator)
                rows[name] += score(heard, models[condition], name, sizes)
    report({name: Trials.of(own) for name, own in rows.items()}, sizes)


def report(trials, sizes):
    rows = []
    for condition, seconds in product(trials, SECONDS):
        paper = PAPER.get((condition, seconds), [""] * 3)
        own, (pi, pd, ap) = trials[condition], ((name, seconds) for name in ("pi", "pd", "ap:wmv:"))
        ours = *map(own.eer, (pi, pd, ap)), own.difference(pd, pi), own.difference(ap, pi)
        rows.append([condition, f"{seconds} s", *paper, *ours])
    header = ["Speech", "Enrolment", "Paper: PI", "PD", "AP", "Here: PI", "PD", "AP", "PD less PI", "AP less PI"]
    print_table("Trials", ["Speech", "Counts"], [[name, own.counts] for name, own in trials.items()])
    print_table("Three systems", header, rows)

    pi, rows = ("pi", 20), []
    for parts, paper in zip(PARTS, PAPER_PARTS, strict=True):
        ap = f"ap:{parts}:", 20
        rows.append(
            [parts, paper, *(cell for c in CONDITIONS for cell in (trials[c].eer(ap), trials[c].difference(ap, pi)))]
        )
    print_table(
        "Subsets of parameters", ["Adapted", "Paper: phone", "Here: clean", "less PI", "phone", "less PI"], rows
    )

    def cells(key):
        return trials["phone"].eer(key), f"{np.mean(sizes['phone', *key]):,.0f}"

    rows = [["None (PI)", *cells(pi) * len(SUBSET_PARTS)]]
    rows += [[name, *(c for p in SUBSET_PARTS for c in cells((f"ap:{p}:{s}", 20)))] for name, s in SUBSETS.items()]
    print_table("Subsets of phonemes", ["Adapted", *(h for parts in SUBSET_PARTS for h in (parts, "size"))], rows)
