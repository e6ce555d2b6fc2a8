"""An audit record in words: in a row of a list, and in full with what to do about it."""

from rich.table import Table
from rich.text import Text

from persv.access.records import Record, Topic
from persv.clock import show_second
from persv.ui.console.look import ACCENT, BAD, GOOD, QUIET, WARN, Words, facts, plain, sentence
from persv.ui.console.session import Session
from persv.verdict import Channel, Reason
from persv.wording import records as reasons
from persv.wording.advice import advise

GAUGE_WIDTH = 31
GAUGE_REACH = 10  # points of score on either side of the threshold


def outcome(record: Record) -> Text:
    words = reasons.outcome(record).replace("-", " ")
    if record.alarm:
        return plain(words.upper(), f"bold {BAD}")
    return plain(words.capitalize(), ACCENT if record.kind != Topic.ATTEMPT else GOOD if record.admitted else WARN)


def who(session: Session, record: Record) -> Text:
    if record.person_id:
        return session.name(record.person_id)
    return plain(
        "unknown" if record.kind == Topic.ATTEMPT else f"by {record.operator}" if record.operator else "", QUIET
    )


def place(record: Record) -> str:
    return (record.door or "") + (" ☎" if record.channel == Channel.PHONE else "")


def headline(session: Session, record: Record) -> str:
    parts = outcome(record).plain, place(record), who(session, record).plain, session.when(record.at)
    return " · ".join(filter(None, parts))


def why(record: Record) -> Text:
    words = "voice matched" if record.reason == Reason.MATCH else reasons.explain(record)
    author = f", by {record.operator}" if record.operator and record.person_id else ""
    return plain(("played call: " if record.played else "") + words + author, QUIET if record.admitted else "")


def score(record: Record) -> str:
    return "" if record.score is None or record.threshold is None else f"{record.score:.1f} / {record.threshold:.1f}"


def explanation(record: Record) -> list[tuple[str, Words | None]]:
    words = reasons.explain(record)
    reason = ("Why", words and sentence(words)) if record.kind == Topic.ATTEMPT else ("Detail", words)
    return [reason, ("Voice score", _gauge(record)), ("What to do", advise(record))]


def in_full(session: Session, record: Record) -> Table:
    person = who(session, record) if record.person_id or record.kind == Topic.ATTEMPT else None
    if person and record.person_id:
        person += plain(f" ({record.person_id})" if record.person_id in session.seen.people else " (removed)", QUIET)
    particulars = [
        ("Who", person),
        ("When", f"{show_second(record.at, session.zone)}, record {record.id:,}"),
        ("Door", record.door and record.door + (", by phone" if record.channel == Channel.PHONE else "")),
        ("How", _how(record) if record.kind == Topic.ATTEMPT else None),
        ("By", record.operator),
    ]
    return facts([*particulars, ("", " "), *explanation(record)])


def _how(record: Record) -> str:
    claim = "Keyed their number" if record.keyed else "Said their name"
    proof = f", and was asked to say {record.digits}" if record.digits else ", and a code in place of the voice"
    return claim + proof + (". This was a played call, which opens no door." if record.played else "")


def _gauge(record: Record) -> Text | None:
    if record.score is None or record.threshold is None:
        return None
    margin, middle = record.score - record.threshold, GAUGE_WIDTH // 2
    colour, side = (GOOD, "over") if margin > 0 else (WARN, "short of")
    steps = min(1 + int(abs(margin) / GAUGE_REACH * middle), middle)
    cells = [("─", QUIET)] * GAUGE_WIDTH
    cells[middle], cells[middle + (steps if margin > 0 else -steps)] = ("┼", ""), ("●", colour)
    return Text.assemble(
        (f"{record.score:.2f}", f"bold {colour}"),
        f", which is {abs(margin):.2f} {side} the threshold of {record.threshold:.2f}\n",
        ("unlike ", QUIET),
        *cells,
        (" alike", QUIET),
    )
