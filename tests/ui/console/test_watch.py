from persv.store import Prints
from persv.store.people import FEW
from persv.ui.console.watch import Watch


def test_a_watch_that_follows_changes_knows_what_a_new_one_does(site, office, tmp_path):
    sheet = tmp_path / "many.csv"
    sheet.write_text("id,name\n" + "".join(f"p{number},Made Up\n" for number in range(FEW + 1)))
    site.store.enrolments.add("bob", [], Prints("any", b"voice", None), "signed a form", replace=False)
    watch = Watch(site)
    for change in (
        lambda: office.people.change("bob", name="Aaron Renamed"),
        lambda: office.people.erase_voice("bob"),
        lambda: office.people.remove("0042"),
        lambda: office.roster.apply(office.roster.plan(sheet)),
        lambda: office.people.change("p7", suspended=True),
        lambda: office.doors.set_lockdown(True),
    ):
        change()
        watch.seen, anew = watch.look(), Watch(site).seen
        assert watch.seen == anew
        assert list(watch.seen.people) == list(anew.people)
