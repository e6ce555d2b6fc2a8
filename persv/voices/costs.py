"""What another false-accept rate would have done to a site's own people, by replaying their recent entries."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import timedelta

from persv import clock
from persv.access.records import Record, Topic
from persv.site import Site
from persv.store import AuditFilter
from persv.verdict import Channel, Reason

RECENT = timedelta(days=90)
MAX_ATTEMPTS = 20_000
LONGEST_GAP = timedelta(minutes=1)  # between the tries of one visit
MIN_ENTRIES, MIN_NEAR_MISSES = 100, 20  # for a share of them to be worth stating

Tries = Sequence[Record]  # of one entry: a visit whose last try was admitted by voice
Threshold = Callable[[bool, Sequence[float]], float]  # by whether it is a retry, and the scores that join it


@dataclass(frozen=True)
class Share:
    count: int
    of: int
    share: float | None  # None if there are too few to tell


def recent_entries(site: Site, channel: Channel) -> list[Tries]:
    wanted = AuditFilter([Topic.ATTEMPT], played=False, since=clock.now() - RECENT)
    attempts = (each for each in reversed(site.store.audit.latest(wanted, MAX_ATTEMPTS)) if each.channel == channel)
    return list(_entries(attempts, site.settings.dialogue.tries))


def refused(entries: Sequence[Tries], threshold: Threshold) -> Share:
    """The entries whose last try would not have been enough."""
    return _share([not _passes(tries, len(tries) - 1, threshold) for tries in entries], MIN_ENTRIES)


def spared(entries: Sequence[Tries], threshold: Threshold) -> Share:
    """The near misses that would have passed. The entry that followed shows that each was the right person."""
    misses = [(tries, turn) for tries in entries for turn, each in enumerate(tries) if _voice_fell_short(each)]
    return _share([_passes(tries, turn, threshold) for tries, turn in misses], MIN_NEAR_MISSES)


def _entries(attempts: Iterable[Record], most_tries: int) -> Iterator[Tries]:
    """The trail does not mark visits, so tries by one person at one door, close in time, are taken as one."""
    visits: dict[tuple[str, str | None], list[Record]] = {}
    for attempt in attempts:
        if attempt.person_id is None:
            continue
        tries = visits.setdefault((attempt.person_id, attempt.door), [])
        if tries and (tries[-1].admitted or len(tries) == most_tries or attempt.at - tries[-1].at > LONGEST_GAP):
            tries.clear()
        tries.append(attempt)
        if attempt.admitted and attempt.score is not None:
            yield tuple(tries)


def _passes(tries: Tries, turn: int, threshold: Threshold) -> bool:
    joined = [each.score for each in tries[:turn] if _voice_fell_short(each) and each.score is not None]
    score = tries[turn].score
    return score is not None and score > threshold(turn > 0, joined)


def _voice_fell_short(attempt: Record) -> bool:
    return attempt.reason == Reason.OTHER_VOICE and attempt.score is not None


def _share(outcomes: Sequence[bool], fewest: int) -> Share:
    count = sum(outcomes)
    return Share(count, len(outcomes), count / len(outcomes) if len(outcomes) >= fewest else None)
