"""Commands that read the audit trail."""

import re
import sys
import time
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import tzinfo
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from persv import clock
from persv.access.records import Record
from persv.cli.audit_filters import chosen_filter, filter_options
from persv.cli.inputs import RECORD_NUMBER, file_or_stdout, output_argument
from persv.cli.output import progress, remark, say
from persv.cli.site import columns, json_option, open_office, open_site
from persv.errors import PersvError
from persv.formats.json_text import to_json, write_json_list
from persv.formats.text import counted, one_line
from persv.wording.records import explain, outcome, record_as_json

if TYPE_CHECKING:
    from persv.site import Site
    from persv.store import AuditFilter

POLL_SECONDS = 0.5
MAX_LAST = 100_000
_ROW = "{:>7}  {:19}  {:10}  {:10}  {:8}  {}".format  # fixed, since rows are printed as they are read


@click.group()
def audit() -> None:
    """Read, export and check the audit trail."""


@audit.command("list")
@filter_options
@click.option("--last", "-n", type=click.IntRange(0, MAX_LAST), default=50, show_default=True, help="The newest N.")
@click.option("--all", "everything", is_flag=True, help="Not only the newest.")
@click.option("--follow", "-f", is_flag=True, help="Go on printing records as they come. JSON is then one to a line.")
@json_option
def list_records(last: int, everything: bool, follow: bool, as_json: bool, **filters: Any) -> None:
    """List the newest records, in the order that they happened."""
    site = open_site()
    wanted, trail = chosen_filter(site, **filters), site.store.audit
    end = trail.last_id()
    so_far = replace(wanted, before_id=end + 1)
    newest = [] if everything else trail.latest(so_far, last + 1)
    records: Iterable[Record] = trail.scan(so_far) if everything else reversed(newest[:last])
    if follow:
        _print_lines(_followed(site, wanted, records, end), as_json, site.settings.zone, flush=True)
    elif as_json:
        write_json_list(sys.stdout, map(record_as_json, records))
    elif not _print_lines(records, as_json, site.settings.zone) and not newest:
        remark("No records match.")
    if newest[last:]:
        remark(f"These are the newest {last}. For more, add --last N or --all.")


@audit.command()
@click.argument("number", type=RECORD_NUMBER)
@json_option
def show(number: int, as_json: bool) -> None:
    """Show one record in full, with what to do about it."""
    from persv.store import AuditFilter
    from persv.wording.advice import advise

    found = open_site().store.audit.latest(AuditFilter(after_id=number - 1, before_id=number + 1))
    if not found:
        raise PersvError(f"there is no record {number}")
    fields = record_as_json(found[0]) | {"advice": advise(found[0])}
    rows = [(name, str(value)) for name, value in fields.items() if value not in (None, "")]
    say(to_json(fields, indent=2) if as_json else columns(rows))


@audit.command()
@output_argument
@filter_options
@click.option("--json/--csv", "as_json", default=None, help="Default: JSON if FILE ends in .json, and otherwise CSV.")
def export(path: Path, as_json: bool | None, **filters: Any) -> None:
    """Write the trail, or part of it, as CSV or JSON.

    FILE may be - for standard output.
    """
    office = open_office()
    wanted = chosen_filter(office.site, **filters)
    if file_or_stdout(path) is None:
        office.exports.audit(None, wanted, as_json)
        return
    with progress("Writing") as advance:
        count = office.exports.audit(path, wanted, as_json, advance)
    say(f"Wrote {counted(count, 'record')} to {path}.")


@audit.command()
@click.option("--expect", metavar="LINK", help="The last link of an earlier check. The trail must still hold it.")
@json_option
def check(expect: str | None, as_json: bool) -> None:
    """Find out whether any record was changed, removed or cut off.

    Exits 1 if so. Keep the last link away from this machine: with --expect, it catches even someone who has the key.
    """
    from persv.store.audit_check import check_trail
    from persv.store.chain import Link

    if expect is not None and not re.fullmatch(r"0:|[0-9]{1,18}:[0-9a-f]{32}", expect := expect.strip().lower()):
        raise click.BadParameter("give a last link whole, as `persv audit check` prints it", param_hint="--expect")
    store, expected = open_site().store, Link.parse(expect) if expect else None
    with progress("Checking") as advance:
        found = check_trail(store, expected, advance)
    # No pass, since someone with the key could make a deletion look like retention.
    if not found.problems and expected and (head := store.audit.head()) and 0 < expected.id <= head.pruned.id:
        advice = "Unless it is older than retention.audit_days, the trail has been altered"
        raise PersvError(f"that link cannot be checked, since record {expected.id} is deleted as too old. {advice}")
    if as_json:
        written = {"last": str(found.last), "losses": [record_as_json(each) for each in found.losses]}
        say(to_json({"intact": not found.problems} | vars(found) | written))
    elif found.problems:
        say("\n  ".join(["The audit trail has been altered:", *found.problems]))
    else:
        say(f"The audit trail is intact: {counted(found.records, 'record')}.\nLast link: {found.last}")
    for restore in [] if as_json else found.losses:
        say(f"Record {restore.id} notes a gap: {restore.detail}.")
    if found.problems:
        raise SystemExit(1)


def _followed(site: "Site", wanted: "AuditFilter", earlier: Iterable[Record], seen: int) -> Iterator[Record]:
    yield from earlier
    while True:
        time.sleep(POLL_SECONDS)
        if (end := site.store.audit.last_id()) > seen:
            yield from site.store.audit.scan(replace(wanted, after_id=seen, before_id=end + 1))
        seen = end


def _print_lines(records: Iterable[Record], as_json: bool, zone: tzinfo | None, flush: bool = False) -> int:
    count = 0
    for count, record in enumerate(records, start=1):
        if count == 1 and not as_json:
            print(_ROW("RECORD", "TIME", "WHAT", "PERSON", "DOOR", "DETAIL"))
        print(to_json(record_as_json(record)) if as_json else _line(record, zone), flush=flush)
    return count


def _line(record: Record, zone: tzinfo | None) -> str:
    how = "played call" if record.played else "by phone" if record.channel == "phone" else None
    asides = ", ".join(filter(None, [how, record.operator and f"by {record.operator}"]))
    detail = f"{explain(record)} ({asides})" if asides else explain(record)
    when = clock.show_second(record.at, zone)
    return one_line(_ROW(record.id, when, outcome(record), record.person_id or "-", record.door or "-", detail))
