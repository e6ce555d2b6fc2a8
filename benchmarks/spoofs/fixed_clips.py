"""Clips of the true speaker that the site has not heard, made in the hope that one answers many prompts."""

from collections import defaultdict
from collections.abc import Iterator
from string import digits as DIGITS

import numpy as np
from material import Simulator, print_table

from persv.audio import RATE
from spoofs.non_speech import Sounds, faded
from spoofs.speakers import LENGTH, Speaker, carried, join, splice
from spoofs.trial_site import TrialSite, share

MANY = 20  # digits; an answer is cut off after 15 seconds


def report(sites: list[TrialSite], simulator: Simulator, tries: int) -> None:
    """`tries` of each kind on each site, whose speakers must have all ten digits."""
    opened, sounds = defaultdict(list), Sounds(simulator.rng)
    for site in sites:
        for number in range(tries):
            speaker = site.speakers[number % len(site.speakers)]
            for row, samples, digits in _clips(speaker, sounds, simulator.rng):
                opened[row].append(site.trial(speaker.id, carried(simulator, samples, site.channel), digits).opened)
    rows = [[row, len(found), share(sum(found), len(found))] for row, found in opened.items()]
    print_table("One clip for many prompts", ["Input", "Tries", "Opens the door"], rows)


def _clips(speaker: Speaker, sounds: Sounds, rng: np.random.Generator) -> Iterator[tuple[str, np.ndarray, str]]:
    words = [word for said in speaker.attempts for word in said.words(said.samples)]
    ten, many = "".join(rng.permutation(list(DIGITS))), "".join(rng.choice(list(DIGITS), MANY))
    in_order = "".join(ten[place] for place in sorted(rng.permutation(len(ten))[:LENGTH]))
    yield "All ten digits", splice(words, ten, rng), speaker.prompt(rng)
    yield "All ten digits, when the prompt's come in order (1 prompt in 120)", splice(words, ten, rng), in_order
    yield f"{MANY} digits in a row", splice(words, many, rng), speaker.prompt(rng)
    chords = [("", _chord(words, rng)) for _ in range(LENGTH)]
    yield "Five words, each all ten digits at once", join(chords, rng).samples, speaker.prompt(rng)
    for missing in (1, 3):
        digits = speaker.prompt(rng)
        noises = [(digit, faded(sounds.noise(RATE // 3))) for digit in rng.choice(list(digits), missing, replace=False)]
        rest = [word for word in words if word[0] not in dict(noises)]
        yield f"The prompt, with noise in place of {missing} of its digits", splice(rest + noises, digits, rng), digits


def _chord(words: list[tuple[str, np.ndarray]], rng: np.random.Generator) -> np.ndarray:
    takes = {words[place][0]: words[place][1] for place in rng.permutation(len(words))}.values()
    length = max(map(len, takes))
    return sum(np.roll(np.pad(take, (0, length - len(take))), (length - len(take)) // 2) for take in takes)
