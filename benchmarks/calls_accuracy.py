"""What ending at the last digit, and losing packets, do to error rates. People enrol at the door and call in.

python benchmarks/calls_accuracy.py    # about three minutes
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial

from calls_speech import RATE, TUNED_ON, Talker, talkers
from material import Simulator, arguments, np, print_table, takes

from persv.engine import Engine, Reading
from persv.models.error_rates import equal_error_rate
from persv.settings import DialogueSettings
from persv.verdict import Channel, Outcome
from persv.visits.listening import listen
from persv.voices import Take

PACKET = RATE // 50
ENROLMENTS, ANSWERS = 10, 20  # of each speaker, in a new room each time; and answers to each
LATE_SECONDS = 0.5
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
        kinds = self.targets, self.impostors
        true, false = (np.mean([each.outcome is Outcome.ACCEPT for each in kind]) for kind in kinds)
        scores = (np.array([-np.inf if each.score is None else each.score for each in kind]) for kind in kinds)
        rates = [f"{1 - true:.1%}", f"{false:.2%}", f"{equal_error_rate(*scores):.2%}"]
        if not self.waits:
            return [*rates, "", "", ""]
        waits = np.array(self.waits)
        shares = np.mean(waits < -CUT_SECONDS), np.mean(waits > LATE_SECONDS)
        return [*rates, f"{1000 * np.median(waits):.0f} ms", *(f"{share:.1%}" for share in shares)]


def hear(engine: Engine, talker: Talker, simulator: Simulator) -> Iterator[tuple[str, Reading, float | None]]:
    """One answer in each condition, and how long after its last digit listening ended."""
    digits, named = "".join(map(str, simulator.rng.permutation(10)[:5])), simulator.rng.random() < 0.5
    samples, end = talker.say(digits, named, simulator.channel("phone"))
    read = partial(Take.read, engine, digits=digits, named=named)
    yield "The whole answer, with its end known", read(samples[: end + RATE // 2]).reading, None
    luck = simulator.rng.random(len(samples) // PACKET)
    for condition, loss in LOSSES.items():
        line = PacketLine(samples, luck < loss)
        take = listen(line, DialogueSettings(), read)
        yield condition, (take if isinstance(take, Take) else read(samples[:0])).reading, (line.sent - end) / RATE


def main() -> None:
    simulator, engine = Simulator(arguments(__doc__).seed), Engine()
    people = talkers(takes("fsdd"), simulator)
    tables: dict[bool, dict[str, Tally]] = {tuned: defaultdict(Tally) for tuned in (False, True)}
    for _ in range(ENROLMENTS):
        prints = {
            speaker: engine.enrol([engine.read(samples, digits, True) for samples, digits in talker.enrolment()])
            for speaker, talker in people.items()
        }
        cohort = engine.cohort(list(prints.values()))
        for speaker in list(people) * ANSWERS:
            for condition, reading, wait in hear(engine, people[speaker], simulator):
                tally = tables[speaker in TUNED_ON][condition]
                tally.waits += [] if wait is None else [wait]
                for claim, voiceprint in prints.items():
                    verdict = engine.verify(voiceprint, reading, Channel.PHONE, cohort)
                    (tally.targets if claim == speaker else tally.impostors).append(verdict)
    header = ["", "False rejects", "False accepts", "EER", "Listening ends after", "Cut off", "Kept waiting"]
    for tuned, tallies in tables.items():
        title = "Speakers used in tuning" if tuned else "Other speakers"
        print_table(title, header, [[condition, *tally.row()] for condition, tally in tallies.items()])


if __name__ == "__main__":
    main()
