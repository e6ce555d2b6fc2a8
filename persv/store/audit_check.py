"""Find out whether the audit trail is as persv wrote it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from sqlalchemy import select

from persv.access.records import Record, Topic
from persv.store.audit import BATCH
from persv.store.chain import Head, Link
from persv.store.schema import audit
from persv.store.store import Store

MAX_PROBLEMS = 100


@dataclass
class Findings:
    records: int = 0
    last: Link = field(default_factory=Link)  # kept elsewhere, it lets a later check prove all that came before
    problems: list[str] = field(default_factory=list)
    losses: list[Record] = field(default_factory=list)  # restores that say which records were lost before them


def check_trail(
    store: Store, expected: Link | None = None, advance: Callable[[int], None] = lambda records: None
) -> Findings:
    """`expected` is the `last` of an earlier check. It catches even someone who has the key."""
    marks = [mark for mark in (store.audit.anchor(), expected) if mark]  # first, so that neither is ahead of the head
    with store.transaction(writes=False):
        head = store.audit.head()
        findings = Findings(last=head.pruned if head else Link())
        if head is None:
            findings.problems.append("the sealed note of where the trail begins and ends is missing or altered")
        marks += [head.last] if head else []
        try:
            for problem in _walk(store, head, marks, expected, findings, advance):
                findings.problems.append(problem)
                if len(findings.problems) == MAX_PROBLEMS:
                    return findings
        except (TypeError, ValueError):
            findings.problems.append(f"a record after {findings.last.id} was changed, and cannot be read")
            return findings
    if (end := max((mark.id for mark in marks), default=0)) > findings.last.id:
        findings.problems.append(f"{_records(findings.last.id + 1, end)} cut off the end")
    return findings


def _walk(
    store: Store,
    head: Head | None,
    marks: list[Link],
    expected: Link | None,
    findings: Findings,
    advance: Callable[[int], None],
) -> Iterator[str]:
    chain, marked = store.audit.chain, {mark.id for mark in marks}
    with store.database.transaction() as connection:
        rows = connection.execute(select(audit).order_by(audit.c.id), execution_options={"yield_per": BATCH})
        with rows:
            for row in rows.mappings():
                record, previous = Record(**row), findings.last
                here = Link(record.id, record.seal)
                if record.id <= previous.id or (head and record.id > head.last.id):
                    yield f"record {record.id} was added by something other than persv"
                elif chain.resumes(previous, record):
                    findings.losses.append(record)
                    if expected and previous.id < expected.id < record.id:
                        yield f"record {expected.id} was lost when a backup was restored, as record {record.id} says"
                elif record.id > previous.id + 1:
                    yield f"{_records(previous.id + 1, record.id - 1)} removed"
                elif not chain.follows(previous, record):
                    yield f"record {record.id} was changed"
                elif record.id in marked and any(mark.id == record.id and mark != here for mark in marks):
                    yield f"the trail up to record {record.id} was written anew"
                elif record.kind == Topic.TRAIL_DAMAGED:
                    yield f"record {record.id} says that {record.detail}"
                findings.last = max(previous, here)
                findings.records += 1
                if findings.records % BATCH == 0:
                    advance(BATCH)


def _records(first: int, last: int) -> str:
    return f"record {first} was" if first == last else f"records {first} to {last} were"
