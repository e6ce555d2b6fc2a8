"""What ending at the last digit, and losing packets, do to error rates. People enrol at the door and call in.

python benchmarks/calls_accuracy.py    # about three minutes
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial

from calls_speech import RATE, TUNED_ON, talkers
from material import Simulator, arguments, np, print_table, takes

from persv.engine import Engine
from persv.listening import listen
from persv.models.error_rates import equal_error_rate
from persv.settings import DialogueSettings
from persv.verdict import Channel, Outcome
from persv.voices import Take

PACKET = RATE // 50
ANSWERS = 200  # by each speaker, half of them with a name
CUT_SECONDS = 0.25  # of the last digit, before it counts as cut off
LOSSES = {"Listening ends by itself": 0, "and 5% of packets lost": 0.05, "and 10% of packets lost": 0.1}


class PacketLine:
    """The SIP stack leaves a lost packet out, and closes the gap."""

    def __init__(self, samples: np.ndarray, lost: np.ndarray) -> None:
        self.sent = 0
        self._samples, self._lost = samples, lost

    def listen(self) -> Iterator[np.ndarray]:
        for lost in self._lost:
            self.sent += PACKET
            if not lost:
                yield self._samples[self.sent - PACKET : self.sent]


@dataclass
class Tally:
    targets: list = field(default_factory=list)
    impostors: list = field(default_factory=list)
    waits: list[float] = field(default_factory=list)

    def row(self) -> list[object]:
        scores = (np.array([each.score or -99 for each in kind]) for kind in (self.targets, self.impostors))
        admitted = [
            np.mean([each.outcome is Outcome.ACCEPT for each in kind]) for kind in (self.targets, self.impostors)
        ]
        rates = [f"{rate:.2%}" for rate in (1 - admitted[0], admitted[1], equal_error_rate(*scores))]
        if not self.waits:
            return [*rates, "", ""]
        waits = np.array(self.waits)
        return [
            *rates,
            f"{np.mean(waits < -CUT_SECONDS):.1%}",
            "{:.0f}, {:.0f}".format(*1000 * np.percentile(waits, [50, 99])),
        ]


def main() -> None:
    simulator, engine = Simulator(arguments(__doc__).seed), Engine()
    people = talkers(takes("fsdd"), simulator)
    prints = {
        speaker: engine.enrol([engine.read(samples, digits, True) for samples, digits in talker.enrolment()])
        for speaker, talker in people.items()
    }
    cohort = engine.cohort(list(prints.values()))
    for tuned in (False, True):
        tallies = {condition: Tally() for condition in ("The whole answer, with its end known", *LOSSES)}
        for speaker in (speaker for speaker in people if (speaker in TUNED_ON) == tuned):
            for number in range(ANSWERS):
                digits, named = "".join(map(str, simulator.rng.permutation(10)[:5])), number % 2 == 0
                samples, end = people[speaker].say(digits, named, simulator.channel("phone"))
                read, luck = (
                    partial(Take.read, engine, digits=digits, named=named),
                    simulator.rng.random(len(samples) // PACKET),
                )
                for condition, tally in tallies.items():
                    if condition in LOSSES:
                        line = PacketLine(samples, luck < LOSSES[condition])
                        take = listen(line, DialogueSettings(), read)
                        tally.waits.append((line.sent - end) / RATE)
                    else:
                        take = read(samples[: end + RATE // 2])
                    reading = (take if isinstance(take, Take) else read(samples[:0])).reading
                    for claim, voiceprint in prints.items():
                        verdict = engine.verify(voiceprint, reading, Channel.PHONE, cohort)
                        (tally.targets if claim == speaker else tally.impostors).append(verdict)
        header = ["", "False rejects", "False accepts", "EER", "Cut off", "Listening ends after (ms): median, p99"]
        title = "Speakers used in tuning" if tuned else "Other speakers"
        print_table(title, header, [[condition, *tally.row()] for condition, tally in tallies.items()])


if __name__ == "__main__":
    main()
