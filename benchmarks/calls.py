"""Load a real `persv serve` with callers who listen and speak in real time, from this same machine.

Each call hears the whole welcome, says a name and the digits that it heard, and keys a PIN; a third key their number
first. As one ends, another begins. It needs Linux.

    python benchmarks/calls.py audiosocket --at-once 200 --calls 5000    # about ten minutes
    python benchmarks/calls.py sip --at-once 100 --calls 600
    python benchmarks/calls.py sip --at-once 100 --calls 400 --loss 0.05 --jitter 0.06
"""

import argparse
import gc
import sys
import time
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
from calls_speech import Talker, talkers
from material import Simulator, np, print_table, takes

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests"))
from callers.asterisk import AudioSocketPhone
from callers.caller import Caller, ticks
from callers.ear import PromptBook
from callers.server import Server
from callers.sip import Network, SipPhone
from persv.access.credentials import Kind
from persv.access.people import Enrolee
from persv.access.records import Topic
from persv.office import Office
from persv.site import Site
from persv.store import AuditFilter
from persv.voices import Voices

# Six people make every call, dozens at a time, with takes that come round again.
SETTINGS = "lockout: {failures: 100, door_failures: 10000}\naccess: {refuse_heard_audio: %s}\ntelephone: {pin: %s}\n"
RAMP_SECONDS = 25  # about one call
KEYED_SHARE = 1 / 3
FAREWELLS = ("admitted", "refused", "timed-out")


def make_site(folder: Path, simulator: Simulator, options: argparse.Namespace) -> list[tuple[Talker, str, str]]:
    """Those who call, with their keypad numbers and PINs. Others are enrolled too, to fill the cohort."""
    folder.mkdir(mode=0o700)
    (folder / "config.yaml").write_text(SETTINGS % (options.refuse_heard_audio, not options.no_pin))
    callers = []
    with Site.create(folder) as site:
        office, voices = Office(site, "benchmark"), Voices(site)
        for number, (speaker, talker) in enumerate(talkers(takes("fsdd") | takes("gsc"), simulator).items(), 1001):
            office.people.add(speaker, speaker, str(number))
            items = [voices.read(samples, digits, named=True) for samples, digits in talker.enrolment()]
            voices.enrol(Enrolee(speaker), items, "public data")
            if speaker.startswith("fsdd"):
                callers.append((talker, str(number), office.credentials.issue(speaker, Kind.PIN)))
    return callers


class Load:
    def __init__(self, options: argparse.Namespace, server: Server, people: list, simulator: Simulator) -> None:
        self.finished: list[Caller] = []
        self.megabytes: list[tuple[int, float]] = []  # by calls finished
        self.late_ticks = self.ticks = 0
        self._options, self._server, self._people, self._simulator = options, server, people, simulator
        self._book = PromptBook(Path(__file__).resolve().parents[1] / "prompts")
        self._dialled = 0
        self._main = psutil.Process(server.process.pid)
        self._processes = [self._main, *self._main.children()]

    def run(self) -> None:
        talking: list[Caller] = []
        began = last = sampled = time.monotonic()
        for now in ticks():
            self.ticks, self.late_ticks, last = self.ticks + 1, self.late_ticks + (now - last > 0.05), now
            room = min((now - began) / RAMP_SECONDS, 1) * self._options.at_once - len(talking)
            if room > 0 and self._dialled < self._options.calls:
                talking.append(self._dial())
            for caller in talking:
                caller.tick(now)
            self.finished += [caller for caller in talking if caller.phone.over]
            talking = [caller for caller in talking if not caller.phone.over]
            if now > sampled + 5:
                sampled = now
                self.megabytes.append((len(self.finished), sum(p.memory_info().rss for p in self._processes) / 1e6))
            if len(self.finished) == self._options.calls:
                return

    def cpu_seconds(self) -> np.ndarray:
        """Of the dialogues, the exchange, and the callers."""
        spent = [sum(process.cpu_times()[:2]) for process in self._processes]
        return np.array([spent[0], sum(spent[1:]), time.process_time()])

    def _dial(self) -> Caller:
        options, rng, address = self._options, self._simulator.rng, self._server.address(self._options.line)
        talker, number, pin = self._people[self._dialled % len(self._people)]
        self._dialled += 1
        if options.line == "sip":
            network = Network(options.loss, options.jitter, self._dialled)
            phone = SipPhone(address, law=rng.choice(["ULAW", "ALAW"]), network=network)
        else:
            phone = AudioSocketPhone(address)
        channel = self._simulator.channel("phone")
        keys = {"key-pin": f"{pin}#"} | ({"welcome": f"{number}#"} if rng.random() < KEYED_SHARE else {})
        return Caller(phone, self._book, lambda digits, named: talker.say(digits, named, channel), keys)


def result(call: Caller) -> str:
    if not call.heard and call.phone.ended_by_server:
        return "turned away"
    return call.heard[-1] if call.phone.ended_by_server and call.heard[-1] in FAREWELLS else "dropped"


def percentiles(seconds: list[float]) -> str:
    if not seconds:
        return ""
    return ", ".join(f"{1000 * each:.0f}" for each in np.percentile(seconds, [50, 95, 98, 99])) + " ms"


def report(load: Load, options: argparse.Namespace, folder: Path, seconds: float, cpu: np.ndarray) -> None:
    calls = load.finished
    results = Counter(map(result, calls))
    delays = [delay for call in calls for delay in call.delays]
    first_try = np.mean([call.heard[-1:] == ["admitted"] and len(call.asked) == 1 for call in calls])
    fifths = [
        max((mb for done, mb in load.megabytes if done <= len(calls) * fifth / 5), default=0) for fifth in range(1, 6)
    ]
    with Site(folder) as site:
        reasons = Counter(record.reason for record in site.store.audit.scan(AuditFilter((Topic.ATTEMPT,))))
    rows = [
        ["Calls", f"{len(calls):,} in {seconds:.0f} s"],
        ["Results", dict(results)],
        ["Admitted at the first try", f"{first_try:.1%}"],
        ["Attempts recorded", dict(reasons)],
        ["Last digit to reply: median, p95, p98, p99", percentiles(delays)],
        ["Replies later than 500 ms", f"{np.mean(np.array(delays) > 0.5):.2%} of {len(delays):,}"],
        ["Replies later than 1.5 s, as after an unclear last digit", f"{np.mean(np.array(delays) > 1.5):.2%}"],
        [
            "End of the PIN to the result",
            percentiles([delay for call in calls for delay in call.key_delays["key-pin"]]),
        ],
        ["Peak memory by each fifth of the calls", ", ".join(f"{mb:.0f}" for mb in fifths) + " MB"],
        ["CPU an answer: dialogues, exchange, callers", "{:.0f}, {:.0f}, {:.0f} ms".format(*1000 * cpu / len(delays))],
        ["Callers' own ticks over 50 ms", f"{load.late_ticks / load.ticks:.2%}"],
    ]
    print_table(f"{options.at_once} calls at once over {options.line}", ["", ""], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("line", choices=["audiosocket", "sip"])
    parser.add_argument("--at-once", type=int, default=200)
    parser.add_argument("--calls", type=int, default=1000)
    parser.add_argument("--loss", type=float, default=0, help="share of the callers' RTP packets")
    parser.add_argument("--jitter", type=float, default=0, help="seconds, at most, by which each is delayed")
    parser.add_argument("--refuse-heard-audio", action="store_true", help="which then refuses most of these callers")
    parser.add_argument("--no-pin", action="store_true", help="so that the reply to the digits is the result")
    parser.add_argument("--seed", type=int, default=7, help="seed 1 was used for tuning")
    options = parser.parse_args()
    simulator = Simulator(options.seed)
    with TemporaryDirectory(prefix="persv-benchmark-") as name:
        folder = Path(name) / "site"
        people = make_site(folder, simulator, options)
        gc.freeze()
        with Server(folder, [options.line]) as server:
            load = Load(options, server, people, simulator)
            began, before = time.monotonic(), load.cpu_seconds()
            load.run()
            report(load, options, folder, time.monotonic() - began, load.cpu_seconds() - before)


if __name__ == "__main__":
    main()
