"""How often recordings, synthetic voices, noises and strangers open the door of a site with default settings.

It makes its own throw-away sites, and prints the tables of docs/security.md. It needs espeak-ng.
"""

from contextlib import ExitStack

import material
from spoofs import fixed_clips, fresh_takes, non_speech, replays, strangers, synthetic
from spoofs.speakers import TUNED_ON, speakers
from spoofs.trial_site import TrialSite

from persv.engine import Engine
from persv.verdict import Channel

PARTS = {
    "replays": "recordings of the true speaker, whole and spliced",
    "fresh": "true speakers against a full memory, and its cost",
    "clips": "one clip for many prompts",
    "synthetic": "synthetic voices",
    "noises": "noise, tones, hums and babble",
    "strangers": "strangers who try every name",
}


def main() -> None:
    options = material.arguments(__doc__, quick="a tenth of the tries", **{k: f"only {v}" for k, v in PARTS.items()})
    for part in [part for part in PARTS if getattr(options, part)] or PARTS:
        with ExitStack() as stack:
            measure(part, options, stack)


def measure(part, options, stack: ExitStack) -> None:
    """Each part starts from the seed, so it gives the same figures alone as with the others."""
    simulator, scale = material.Simulator(options.seed), 10 if options.quick else 1
    fsdd, gsc, arabic = (speakers(name, simulator.rng) for name in ("fsdd", "gsc", "arabic-b"))
    tuned, held_out = ([each for each in fsdd if (each.id in TUNED_ON) == wanted] for wanted in (True, False))

    def sites(people, bundle=None, channels=Channel):
        return [stack.enter_context(TrialSite(people, channel, simulator, bundle)) for channel in channels]

    def arabic_bundle():
        return material.arabic_bundle(options.work, "arabic-b", options.seed)

    match part:
        case "replays":
            replays.report(sites(held_out) + sites(gsc) + sites(arabic, arabic_bundle()), simulator, 75 // scale)
        case "fresh":
            groups = {
                "FSDD": (Engine(), held_out),
                "Arabic": (Engine(arabic_bundle()), arabic),
                "FSDD, those tuned on": (Engine(), tuned),
            }
            fresh_takes.report(groups, simulator)
            fresh_takes.report_cost(*sites(held_out, channels=[Channel.DOOR]), simulator)
        case "clips":
            fixed_clips.report(sites(fsdd), simulator, 60 // scale)
        case "synthetic":
            synthetic.report(sites(fsdd + gsc), simulator, 150 // scale)
        case "noises":
            non_speech.report(sites(fsdd + gsc), simulator, 10_000 // scale)
        case "strangers":
            [site] = sites(fsdd + gsc[:19], channels=[Channel.DOOR])
            strangers.report(site, gsc[19::scale], simulator)


if __name__ == "__main__":
    main()
